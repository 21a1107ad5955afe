"""The third stage: regions are read as words and formulas."""
