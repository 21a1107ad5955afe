"""Prose with maths as other readers give it: plain text, with each formula between delimiters."""

from collections.abc import Callable, Iterable
from typing import assert_never

from unrender.document.model.blocks import (
    Caption,
    Code,
    Display,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Paragraph,
    Table,
    spans_of,
)
from unrender.document.model.page import FlatBlock
from unrender.document.model.spans import Formula, Span, Text
from unrender.writers.inline import latex_of, printed_runs

Delimiters = tuple[str, str]
FormulaWriter = Callable[[Formula], str]


def delimited(inline: Delimiters, display: Delimiters, tagged: bool) -> FormulaWriter:
    return lambda formula: latex_of(formula, tagged).join(display if formula.display else inline)


def lines_of(block: FlatBlock, maths: FormulaWriter, prose: Callable[[str], str] = str) -> list[str]:
    """A line for a block, or for each row of a table."""
    match leaf := block.leaf:
        case Table():
            return [" ".join(plain_text(cell.spans, maths, prose) for cell in row) for row in leaf.rows]
        case Heading() | Paragraph() | Caption() | Footnote() | Display() | Code():
            return [plain_text(marked(block), maths, prose)]
        case Figure() | Furniture() | Failure():
            return []
        case _:
            assert_never(leaf)


def marked(block: FlatBlock) -> list[Span]:
    """A block's spans, after its marker if it begins an item."""
    return [*[Text(f"{block.marker or '-'} ")] * (block.marker is not None), *spans_of(block.leaf)]


def plain_text(spans: Iterable[Span], maths: FormulaWriter, prose: Callable[[str], str] = str) -> str:
    """Pictures have no text. A space that a delimiter brings along is not doubled."""
    text = ""
    for run in printed_runs(spans):
        part = prose(run.text) if isinstance(run, Text) else maths(run) if isinstance(run, Formula) else ""
        text += part.lstrip(" ") if text[-1:] in ("", " ") else part
    return text.rstrip(" ")
