"""Prose with maths as other readers give it: plain text, with each formula between delimiters."""

from collections.abc import Callable, Iterable
from typing import assert_never

from msgspec import Struct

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
    width_of,
)
from unrender.document.model.page import FlatBlock
from unrender.document.model.spans import Formula, Span, Text
from unrender.writers.inline import latex_of, printed_runs

Delimiters = tuple[str, str]
FormulaWriter = Callable[[Formula], str]


class TextCell(Struct, frozen=True):
    """A cell of a table. Rows and columns count from 0, and a merged cell has those of its first place."""

    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool
    text: str


def delimited(inline: Delimiters, display: Delimiters, tagged: bool) -> FormulaWriter:
    return lambda formula: latex_of(formula, tagged).join(display if formula.display else inline)


_IN_DOLLARS = delimited(("$", "$"), ("$$", "$$"), tagged=True)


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


def text_of(block: FlatBlock) -> str:
    """Without markup, but for dollars around maths. A table has a line for each row, with tabs between its cells."""
    match leaf := block.leaf:
        case Table():
            return "\n".join("\t".join(row) for row in rows_of(leaf))
        case Code():
            return leaf.text
        case _:
            return plain_text(marked(block), _IN_DOLLARS)


def cells_of(table: Table) -> list[TextCell]:
    """Each cell once, row by row."""
    found = []
    for index, row in enumerate(slots := table.slots()):
        column = 0
        for cell, is_continued in row:
            if not is_continued:
                text, down = plain_text(cell.spans, _IN_DOLLARS), min(cell.row_span, len(slots) - index)
                found.append(TextCell(index, column, down, cell.column_span, cell.is_header, text))
            column += cell.column_span
    return found


def rows_of(table: Table) -> list[list[str]]:
    """Rows of one length. A merged cell's text is in the first of its places, and the others are empty."""
    rows = [[""] * width_of(row) for row in table.slots()]
    for cell in cells_of(table):
        rows[cell.row][cell.column] = cell.text
    return rows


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
