"""Tell slides from other pages."""

from collections.abc import Sequence
from statistics import median

from unrender.document.model.blocks import Heading, spans_of
from unrender.document.model.content import text_of
from unrender.document.model.page import PageResult

_SHAPES = ((4, 3), (16, 9), (16, 10), (3, 2), (5, 4))  # of screens; no sheet of paper on its side has one
_TOLERANCE = 0.01
_MOST_TEXT = 1200  # characters on a typical slide


def shape_of_slides(pages: Sequence[PageResult]) -> tuple[int, int] | None:
    """Slides all have the shape of one screen and little text, and at least half of them have a heading."""
    read = [page for page in pages if not page.errors]
    if not read or median(map(_length, read)) > _MOST_TEXT:
        return None
    if 2 * sum(any(isinstance(block, Heading) for block in page.tree) for page in read) < len(read):
        return None
    return next((shape for shape in _SHAPES if all(_has_shape(page, *shape) for page in read)), None)


def _length(page: PageResult) -> int:
    return sum(len(text_of(spans_of(block.leaf))) for block in page.blocks)


def _has_shape(page: PageResult, across: int, down: int) -> bool:
    width, height = page.size
    return abs(width * down - height * across) < _TOLERANCE * height * across
