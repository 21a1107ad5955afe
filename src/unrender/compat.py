"""Stand in for pix2tex: `from unrender.compat import LatexOCR` in place of `from pix2tex.cli import LatexOCR`."""

from unrender.inputs.image import Picture
from unrender.reader import Reader

__all__ = ["LatexOCR"]


class LatexOCR:
    """`arguments` and `resize` are accepted and ignored. Unlike pix2tex, a call leaves the clipboard alone."""

    def __init__(self, arguments: object = None) -> None:
        self._reader = Reader()
        self._last = ""

    def __call__(self, img: Picture | bool | None = None, resize: bool = True) -> str:
        """The LaTeX of a picture or, without one, of the last. Raises `UnrenderError` if it cannot be read."""
        if img is None or isinstance(img, bool):
            return self._last
        self._last = latex = self._reader.read(img).latex or ""
        return latex
