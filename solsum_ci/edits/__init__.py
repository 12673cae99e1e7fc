"""Byte edits, the proof that they change only comments, and their way to disk."""
