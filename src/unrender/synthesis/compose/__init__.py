"""Set formulas glyph by glyph, in any typeface and as other compositors than TeX would, and wear the print."""
