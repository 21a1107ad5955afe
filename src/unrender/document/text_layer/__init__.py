"""What a PDF says about its glyphs."""
