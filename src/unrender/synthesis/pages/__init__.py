"""Whole pages for the finder to learn from, with a label for each piece of ink."""
