"""A file, bytes, an array, a PDF or InkML → one opaque image."""
