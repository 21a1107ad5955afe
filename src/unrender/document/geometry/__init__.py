"""Boxes on a page: groups of them, and columns."""
