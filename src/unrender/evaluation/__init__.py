"""Measure answers against labels. Needs TeX and the `train` extra."""
