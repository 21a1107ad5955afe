"""Turn a picture of a formula back into LaTeX."""

from unrender.errors import UnrenderError
from unrender.formats import convert
from unrender.reader import Reader, Result, read, read_document

__version__ = "0.1.0"
__all__ = ["Reader", "Result", "UnrenderError", "convert", "read", "read_document"]
