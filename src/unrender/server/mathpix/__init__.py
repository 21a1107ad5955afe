"""Mathpix's interface, for programs that were written for it."""
