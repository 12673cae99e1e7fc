"""Runs the rules over files, and narrows the findings by suppressions, baseline and diff."""
