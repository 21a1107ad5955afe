"""A document as its author would have it: names, numbers and references apart from the words, across all pages."""
