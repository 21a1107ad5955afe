"""Commutative diagrams for training: read from xy and tikz-cd, varied, and drawn by TeX or by the compositor."""
