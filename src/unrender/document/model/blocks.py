"""What a document is read as: pages of blocks, which hold prose, formulas and pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Box = tuple[float, float, float, float]  # left, top, right, bottom: in a picture's pixels or a PDF's points


@dataclass(frozen=True)
class Text:
    """A run of prose, with the spaces around it. Nothing in it is markup."""

    text: str
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True, kw_only=True)
class Formula:
    latex: str  # without delimiters or number
    display: bool = False
    number: str | None = None  # without its parentheses; those of several rows are joined by commas
    page: int  # from 1
    box: Box  # around all its parts, if it breaks across lines
    confidence: float
    verified: bool | None = None  # whether it has the glyphs of the PDF's text layer; None if they are not known


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A part of a page that is kept as a picture: a drawing, or what could not be read."""

    name: str  # of a file for it, such as `page-3-1.png`; no two in a document are the same
    page: int
    box: Box
    png: bytes = field(repr=False)
    reason: str | None = None  # why it was not read; None for a drawing or a photograph


Span = Text | Formula | Figure
Cell = tuple[Span, ...]
BlockKind = Literal["heading", "paragraph", "item", "display", "code", "table", "figure", "error"]


@dataclass(frozen=True, kw_only=True)
class Block:
    """A `display` has one span, a formula, and a `figure` has one, a figure.

    The one span of a `code` block is a text of several lines. An `error` stands for a failed page.
    """

    page: int
    kind: BlockKind
    box: Box  # a paragraph that goes on in the next column has the box around both parts
    spans: tuple[Span, ...] = ()
    level: int = 0  # of a heading, from 1; and how deep an item is nested, from 0
    marker: str = ""  # of an item, as printed, such as `2.` or `(a)`; empty for a bullet
    rows: tuple[tuple[Cell, ...], ...] = ()  # of a table, which has no spans; all are equally long
    error: str | None = None

    def all_spans(self) -> Iterator[Span]:
        """Yield its spans, or those of its cells."""
        yield from self.spans
        yield from (span for row in self.rows for cell in row for span in cell)

    @property
    def formulas(self) -> list[Formula]:
        return [span for span in self.all_spans() if isinstance(span, Formula)]

    @property
    def figures(self) -> list[Figure]:
        return [span for span in self.all_spans() if isinstance(span, Figure)]


@dataclass(frozen=True, kw_only=True)
class PageResult:
    number: int  # from 1
    total: int  # the pages that were asked for
    size: tuple[float, float]  # width and height, in the units of a box; zeros for a page that could not be opened
    blocks: tuple[Block, ...]  # in reading order; none on a blank page
    warnings: tuple[str, ...] = ()  # for the user, such as how to install what reads the prose
