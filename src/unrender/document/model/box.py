"""A box on a page."""

from collections.abc import Iterable
from typing import TypeVar

Box = tuple[float, float, float, float]  # left, top, right, bottom: in a picture's pixels or a PDF's points
PixelBox = tuple[int, int, int, int]  # the same in the pixels of the page as it is read: upright and level

_Edge = TypeVar("_Edge", int, float)


def around(boxes: Iterable[tuple[_Edge, _Edge, _Edge, _Edge]]) -> tuple[_Edge, _Edge, _Edge, _Edge]:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
