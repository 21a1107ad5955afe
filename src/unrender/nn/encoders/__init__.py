"""Encoders: from ink to the grid V."""
