"""A manuscript as the source that its author would have written. It compiles with pdfLaTeX, whatever it holds."""
