"""A page of a document: its pixels and, where it has a text layer, its glyphs."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Box = tuple[float, float, float, float]  # left, top, right, bottom
UNKNOWN = "\ufffd"  # the text of a glyph that the PDF does not name
NAMELESS = "#"  # begins the name of a font that has none, as TeX's bitmap fonts do; its alphabet is not known
RULE = "─"  # that of a level line, such as a fraction's bar; it has no font and no size


class Tag(NamedTuple):
    """What a tagged PDF says of some text. The numbers tell what belongs together on a page, and -1 is unknown."""

    kind: str  # such as "P", "H1" or "TD"; or "Artifact" or "Pagination" for what is no part of the text
    block: int = -1
    row: int = -1
    table: int = -1


class Glyph(NamedTuple):
    """One drawn character of a text layer. All lengths are in the page's pixels."""

    text: str  # several letters for a ligature
    box: Box  # of its ink
    x: float  # where the pen stood before it
    baseline: float
    advance: float  # how far the pen moved
    size: float  # the font's em
    font: str  # without the prefix of a subset, as in "CMMI10"
    bold: bool = False
    italic: bool = False
    upright: bool = True  # its baseline runs from left to right
    hidden: bool = False  # it cannot be seen: covered, clipped, white on white, or the OCR behind a scan
    spaced: bool = False  # the text layer has a space or a line break before it
    drawn_by: int = -1  # the place of its text object in the order of drawing
    monospaced: bool = False  # as the font of code is
    link: str | None = None  # the address of a link that lies on it
    struck: bool = False  # a line runs through it
    turns: int = 0  # the quarter turns by which it lies anticlockwise; none if it is aslant
    tag: Tag | None = None


@dataclass(frozen=True, eq=False)
class Page:
    number: int  # from 1
    image: Image.Image = field(repr=False)  # upright and opaque, in mode `L` or `RGB`
    scale: float = 1.0  # pixels for each unit of `--region`: a point in a PDF, a pixel in a picture
    dpi: float | None = None  # unknown for a picture
    glyphs: tuple[Glyph, ...] = field(default=(), repr=False)  # in the order that they are drawn
    turns: int = 0  # the quarter turns by which it lies clockwise from the page as it came

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        """The grey levels, with 255 for white."""
        return np.asarray(self.image.convert("L"))

    def region(self, box: Box) -> Box:
        """Convert a box from the page's pixels to the units of `--region`."""
        left, top, right, bottom = (
            round(float(edge) / self.scale, 1) for edge in _turned(box, self.image.size, -self.turns)
        )
        return left, top, right, bottom

    def pixels_of(self, region: Box) -> Box:
        """The reverse of `region`."""
        left, top, right, bottom = (edge * self.scale for edge in region)
        width, height = self.image.size
        return _turned((left, top, right, bottom), (height, width) if self.turns % 2 else (width, height), self.turns)

    def turned(self, turns: int) -> "Page":
        """Turn it clockwise, with its glyphs. Its rules are level no longer, and go."""

        def moved(glyph: Glyph) -> Glyph:
            x, baseline, _, _ = _turned((glyph.x, glyph.baseline) * 2, self.image.size, turns)
            own = (glyph.turns - turns) % 4 if glyph.turns or glyph.upright else 0
            box, upright = _turned(glyph.box, self.image.size, turns), glyph.turns == turns
            return glyph._replace(box=box, x=x, baseline=baseline, upright=upright, turns=own, struck=False)

        glyphs = tuple(moved(glyph) for glyph in self.glyphs if glyph.text != RULE)
        return replace(self, image=self.image.rotate(-90 * turns, expand=True), glyphs=glyphs, turns=self.turns + turns)


def _turned(box: Box, size: tuple[int, int], turns: int) -> Box:
    """Where a box comes to lie when its page, of this size, is turned clockwise."""
    for _ in range(turns % 4):
        box, size = (size[1] - box[3], box[0], size[1] - box[1], box[2]), (size[1], size[0])
    return box
