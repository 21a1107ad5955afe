"""The parts of a manuscript. A `label` names one that the prose may refer to, and is empty if it has no number."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unrender.document.model.blocks import Code, Failure, Figure, Footnote, Paragraph, Table
from unrender.document.model.spans import Formula, Spans
from unrender.writers.manuscript.heads import Head
from unrender.writers.manuscript.numbers import Count

Parts = tuple["Part", ...]


@dataclass(frozen=True)
class Title:
    spans: Spans
    authors: tuple[Spans, ...]  # the lines beneath it, with their addresses
    date: Spans


@dataclass(frozen=True)
class Abstract:
    name: str  # as printed
    parts: Parts


@dataclass(frozen=True)
class Section:
    """Its heading alone."""

    depth: int  # from 1
    head: Head
    label: str


class Row(NamedTuple):
    latex: str
    number: str
    label: str


@dataclass(frozen=True)
class Equation:
    formula: Formula
    name: str  # LaTeX's: `equation` for one row, else `align` or `gather`
    rows: tuple[Row, ...]


class Entry(NamedTuple):
    marker: str  # as printed; in a bibliography without its brackets
    parts: Parts
    label: str = ""
    indent: int = 0  # of a step in an algorithm


@dataclass(frozen=True)
class Items:
    """A list whose markers count on from the `first`, or else are all the same."""

    first: Count | None
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Theorem:
    """Also a proof. The first of its parts is the paragraph that its head was taken from."""

    name: str  # LaTeX's
    head: Head
    label: str
    parts: Parts

    @property
    def opening(self) -> Spans:
        """That paragraph as it is printed."""
        first = self.parts[0]
        assert isinstance(first, Paragraph)
        return self.head.spans + first.spans


@dataclass(frozen=True)
class Float:
    name: str  # `figure`, `table` or `algorithm`
    head: Head  # of its caption
    label: str
    above: Parts
    below: Parts


@dataclass(frozen=True)
class Bibliography:
    title: Spans
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Slide:
    title: Spans
    parts: Parts


# A footnote is a part only if no mark refers to it.
Part = (
    Paragraph
    | Code
    | Table
    | Figure
    | Footnote
    | Failure
    | Title
    | Abstract
    | Section
    | Equation
    | Items
    | Theorem
    | Float
    | Bibliography
    | Slide
)


def every_part(parts: Iterable[Part]) -> Iterator[Part]:
    """Yield each part, and after it those within it."""
    for part in parts:
        yield part
        if isinstance(part, Abstract | Theorem | Slide):
            yield from every_part(part.parts)
        elif isinstance(part, Float):
            yield from every_part(part.above + part.below)
        elif isinstance(part, Items | Bibliography):
            yield from every_part(inner for entry in part.entries for inner in entry.parts)
