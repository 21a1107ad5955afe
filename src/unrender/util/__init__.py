"""Plumbing that knows nothing of formulas."""
