"""Pages → blocks of prose, formulas and figures, in reading order."""
