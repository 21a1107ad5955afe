"""Lists of formulas, label files and data sets."""
