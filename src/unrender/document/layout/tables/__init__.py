"""Find a page's tables, and their cells."""
