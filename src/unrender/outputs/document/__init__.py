"""A document that has been read, as Markdown, LaTeX, Word or JSON Lines, with its figures."""
