"""Write blocks as HTML. The caller says how a formula is written."""

from collections.abc import Callable
from html import escape
from typing import assert_never
from urllib.parse import quote

from unrender.document.model.blocks import (
    Caption,
    Cell,
    Code,
    Display,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Paragraph,
    Table,
)
from unrender.document.model.page import FlatBlock
from unrender.document.model.spans import Formula, Picture, Spans, Text
from unrender.writers.inline import Run, address_of
from unrender.writers.pictures import Link, description_of
from unrender.writers.text import FormulaWriter, marked, plain_text


def plain_block(block: FlatBlock, maths: FormulaWriter) -> str:
    """One element, without styles or pictures."""
    match leaf := block.leaf:
        case Table():
            return table_of(leaf, lambda spans: plain_text(spans, maths, escape)) + "\n"
        case Heading() | Paragraph() | Caption() | Footnote() | Display() | Code():
            tag, text = "h2" if isinstance(leaf, Heading) else "div", plain_text(marked(block), maths, escape)
            return text and f"<{tag}>{text}</{tag}>\n"
        case Figure() | Furniture() | Failure():
            return ""
        case _:
            assert_never(leaf)


def table_of(table: Table, content: Callable[[Spans], str], between_rows: str = "") -> str:
    def element(cell: Cell) -> str:
        tag, spans = "th" if cell.is_header else "td", {"rowspan": cell.row_span, "colspan": cell.column_span}
        attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
        return f"<{tag}{attributes}>{content(cell.spans)}</{tag}>"

    rows = ("".join(element(slot.cell) for slot in row if not slot.is_continued) for row in table.slots())
    return between_rows.join(["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"])


def element_of(run: Run, maths: FormulaWriter, link: Link, prose: Callable[[str], str] = escape) -> str:
    match run:
        case Text():
            text = prose(run.text)
            for tag in ["i"] * run.italic + ["b"] * run.bold + ["del"] * run.struck:
                text = f"<{tag}>{text}</{tag}>"
            return f'<a href="{escape(address)}">{text}</a>' if (address := address_of(run)) else text
        case Formula():
            return maths(run)
        case Picture():
            return f'<img src="{quote(link(run), "/:;,+=")}" alt="{description_of(run)}">'
        case _:
            assert_never(run)
