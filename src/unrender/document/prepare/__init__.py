"""The first stage: a page becomes upright and level, and its ink is labelled."""
