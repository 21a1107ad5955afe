"""Word files. Lengths are in twentieths of a point, and sizes of type in halves."""
