"""Make training images: vary a formula, typeset it, and degrade it."""
