"""Vary real formulas, so that training sees what papers seldom hold."""
