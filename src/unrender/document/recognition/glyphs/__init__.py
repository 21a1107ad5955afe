"""A formula's glyphs in a PDF → a second reading of it, which checks and mends the network's."""
