"""Boxes of placed glyphs and strokes, and how they are put together. Lengths are in ems; y runs down."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL import Image

Point = tuple[float, float]


class Stamp(NamedTuple):
    """A glyph's mask, scaled into a rectangle."""

    mask: Image.Image
    left: float
    top: float
    width: float
    height: float
    is_anchor: bool  # the first glyph of a token


class Stroke(NamedTuple):
    points: Sequence[Point]
    thickness: float


class Box(NamedTuple):
    """It begins at x = 0, and its baseline is y = 0. Its parts are in the order of their tokens."""

    width: float
    top: float = 0.0
    bottom: float = 0.0
    parts: Sequence["Stamp | Stroke | Placed"] = ()

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Placed(NamedTuple):
    box: Box
    x: float = 0.0
    y: float = 0.0


def group(parts: Sequence[Placed], width: float | None = None) -> Box:
    """Make one box of several. Without a width, it reaches as far as they do."""
    inked = [part for part in parts if part.box.parts]
    return Box(
        max((part.x + part.box.width for part in parts), default=0.0) if width is None else width,
        min((part.y + part.box.top for part in inked), default=0.0),
        max((part.y + part.box.bottom for part in inked), default=0.0),
        inked,
    )


def beside(boxes: Iterable[Box]) -> Box:
    parts, x = [], 0.0
    for box in boxes:
        parts.append(Placed(box, x))
        x += box.width
    return group(parts, x)


def centred(*layers: tuple[Box, float]) -> Box:
    """Centre boxes on each other, each with its baseline at the y beside it."""
    width = max(box.width for box, _ in layers)
    return group([Placed(box, (width - box.width) / 2, y) for box, y in layers], width)


def above(upper: Box, base: Box, gap: float) -> tuple[Box, float]:
    return upper, base.top - gap - upper.bottom


def below(lower: Box, base: Box, gap: float) -> tuple[Box, float]:
    return lower, base.bottom + gap - lower.top


def moved_down(box: Box, by: float) -> Box:
    return group([Placed(box, 0.0, by)], box.width)


def stroked(*strokes: Stroke) -> Box:
    """Make a box around strokes whose x begins at 0."""
    xs, ys = zip(*(point for stroke in strokes for point in stroke.points), strict=True)
    half = strokes[0].thickness / 2
    return Box(max(xs), min(ys) - half, max(ys) + half, strokes)


def anchored(box: Box) -> Box:
    """Give strokes that stand for a token an anchor at their centre."""
    return box._replace(parts=[*box.parts, Stamp(Image.new("L", (1, 1)), box.width / 2, box.middle, 0.0, 0.0, True)])


def bar(width: float, thickness: float) -> Box:
    return stroked(Stroke([(0, 0), (width, 0)], thickness))
