"""Compare two typeset formulas, or one with an image."""
