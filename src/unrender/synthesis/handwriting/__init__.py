"""Training pictures of handwriting: real formulas varied, and printed ones set in handwritten symbols."""
