"""Measurements: ratios against other tools, taken in one run."""
