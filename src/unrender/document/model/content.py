"""What a page holds once its words and formulas are read, and before anything is a paragraph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unrender.document.model.box import Box, PixelBox, around
from unrender.document.model.spans import Picture, Text

OBJECT = "\ufffc"  # stands for a formula or a picture in a line's text


class Maths(NamedTuple):
    """A formula, or the part of one that lies on one line, as it was read."""

    tokens: tuple[str, ...]
    box: Box
    confidence: float
    verified: bool | None = None
    number: str | None = None
    numbers: tuple[str, ...] = ()  # of each row, if several have one

    def continued(self, rest: "Maths") -> "Maths":
        verified = None if None in (self.verified, rest.verified) else self.verified and rest.verified
        confidence = round(self.confidence * rest.confidence, 4)
        return Maths(self.tokens + rest.tokens, around([self.box, rest.box]), confidence, verified)


Part = Text | Maths | Picture
Parts = tuple[Part, ...]


def text_of(parts: Iterable[object]) -> str:
    """The prose of some parts or spans, with one character for each of the others."""
    return "".join(part.text if isinstance(part, Text) else OBJECT for part in parts)


@dataclass(frozen=True, kw_only=True)
class _Element:
    place: Box  # on the page as it came
    starts_column: bool = False


@dataclass(frozen=True)
class Line(_Element):
    """A line of text. Its lengths are in the pixels of the page as it is read, on which it is level."""

    parts: Parts
    box: PixelBox
    size: float  # of its type
    baseline: float
    column: tuple[int, int]  # the left and right edge
    first_word: int  # its width
    is_heading: bool = False
    kind: str | None = None  # what the layout takes it for, if it can tell: see `Region`
    block: int = -1  # the lines of one paragraph share it; negative if the layout cannot tell
    after_marker: int = 0  # where its second word begins

    @property
    def text(self) -> str:
        return text_of(self.parts)


@dataclass(frozen=True)
class Equation(_Element):
    maths: Maths


@dataclass(frozen=True)
class Remark(_Element):
    """Words that are no line of any paragraph, such as those that lie sideways."""

    parts: Parts


@dataclass(frozen=True)
class Listing(_Element):
    text: str


class GridCell(NamedTuple):
    lines: tuple[Parts, ...]
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False


@dataclass(frozen=True)
class Grid(_Element):
    rows: tuple[tuple[GridCell, ...], ...]
    confidence: float = 1.0
    picture: Picture | None = None  # of a doubtful one


@dataclass(frozen=True)
class Drawing(_Element):
    picture: Picture
    floats: bool = True  # as a figure or a table may, into the midst of a paragraph; a display does not
    digest: str = ""  # of its pixels


@dataclass(frozen=True)
class Marginal(_Element):
    """A piece of the page's furniture."""

    text: str


Element = Line | Equation | Remark | Listing | Grid | Drawing


def parts_of(element: Element) -> Iterator[Part]:
    match element:
        case Line() | Remark():
            yield from element.parts
        case Equation():
            yield element.maths
        case Grid():
            yield from (part for row in element.rows for cell in row for line in cell.lines for part in line)


@dataclass(frozen=True, kw_only=True)
class PageContent:
    number: int
    size: tuple[float, float]  # in the units of a place
    em: float  # the size of the body's type, in the units of a line
    body: tuple[Element, ...]  # in reading order
    furniture: tuple[Marginal, ...] = ()
    warnings: tuple[str, ...] = ()
