"""Declarations, comments, imports and inheritance, read with no compiler."""
