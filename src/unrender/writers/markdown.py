"""Write blocks as Markdown: CommonMark, with GitHub's tables and maths in a dialect's delimiters. Prose stays text."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from textwrap import indent
from typing import assert_never

from unrender.document.model.blocks import (
    Block,
    Caption,
    Code,
    Display,
    Environment,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Item,
    Leaf,
    List,
    Paragraph,
    Table,
    spans_of,
)
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula, Span, Spans, Text
from unrender.writers import html
from unrender.writers.inline import failure_of, lines_of, printed_runs, title_of
from unrender.writers.markdown_inline import display_of, inline_of, line_of, maths_of, separator
from unrender.writers.options import DEFAULT, Dialect, Options
from unrender.writers.pictures import Link, by_name

_STARTS_A_BLOCK = re.compile(r"^(?=[#>]|[-+](?: |$)|-[- ]+$)|^\d{1,9}(?=[.)](?: |$))")
_NUMBERED = re.compile(r"([1-9][0-9]{0,8}|0)[.)]")
_DEEPEST_HEADING = 6


def write(pages: Iterable[PageResult], link: Link = by_name, options: Options = DEFAULT) -> Iterator[str]:
    """Yield each page's Markdown as it comes. A blank line follows each block, so they can be joined as they are."""
    writer = _Writer(link, options.maths)
    for page in pages:
        marker = [f"<!-- page {page.number} -->"] * (options.page_markers and page.number > 0)
        yield "".join(f"{part}\n\n" for part in [*marker, *writer.parts(options.applied_to(page).tree)])


def text_of(block: FlatBlock, link: Link = by_name, dialect: Dialect = "dollars") -> str:
    """The Markdown of one block alone, also of furniture."""
    leaf = Paragraph(spans_of(block.leaf), places=block.places) if isinstance(block.leaf, Furniture) else block.leaf
    alone = leaf if block.marker is None else List((Item(block.marker, (leaf,)),))
    return "\n\n".join(_Writer(link, dialect).parts([alone])).strip()


class _Writer:
    """Writes the blocks of a document or of an item."""

    def __init__(self, link: Link, dialect: Dialect) -> None:
        self._link, self._dialect = link, dialect
        self._last_number: int | None = None  # of an item that was written last, from which Markdown would count on

    def parts(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case List():
                    yield from map(self._item, block.items)
                case Environment():
                    yield from self.parts(block.blocks)
                case _ if text := self._leaf(block):
                    self._last_number = None
                    yield text

    def _leaf(self, leaf: Leaf) -> str:
        match leaf:
            case Paragraph() | Caption() | Footnote() | Figure():
                return self._paragraph(spans_of(leaf))
            case Heading():
                text = self._line(title_of(leaf))
                return text and "#" * min(max(leaf.level, 1), _DEEPEST_HEADING) + " " + re.sub("#$", r"\\#", text)
            case Display():
                latex = maths_of(leaf.formula)
                return latex and display_of(latex, self._dialect)
            case Code():
                code = "\n".join(lines_of(leaf))
                fence = max(["``", *re.findall("`+", code)], key=len) + "`"
                return f"{fence}\n{code}\n{fence}"
            case Table():
                table = self._html_table(leaf) if leaf.has_merged_cells else self._pipe_table(leaf)
                return table + (f"\n\n{self._paragraph([leaf.picture])}" if leaf.picture else "")
            case Failure():
                return "> " + self._line([Text(failure_of(leaf))])
            case Furniture():
                return ""
            case _:
                assert_never(leaf)

    def _item(self, item: Item) -> str:
        """A marker that Markdown lacks, or a number that it would count otherwise, starts a paragraph as printed."""
        number = int(found[1]) if (found := _NUMBERED.fullmatch(item.marker)) else None
        is_text = item.marker and (number is None or self._last_number not in (None, number - 1))
        writer, self._last_number = _Writer(self._link, self._dialect), None if is_text else number
        if is_text:
            spans, rest = item.opening()
            return "\n\n".join([self._paragraph([Text(item.marker + " "), *spans]), *writer.parts(rest)])
        marker, text = (item.marker or "-") + " ", "\n\n".join(writer.parts(item.blocks))
        return marker + indent(re.sub(r"\A-(?=\n|\Z)", r"\\-", text), " " * len(marker)).lstrip(" ")

    def _paragraph(self, spans: Iterable[Span]) -> str:
        return _STARTS_A_BLOCK.sub(r"\g<0>\\", self._line(spans), count=1)

    def _line(self, spans: Iterable[Span], in_table: bool = False) -> str:
        return line_of(spans, self._link, self._dialect, in_table)

    def _pipe_table(self, table: Table) -> str:
        lines = [[self._line(slot.cell.spans, in_table=True) for slot in row] for row in table.slots()]
        lines[1:1] = [["---"] * len(line) for line in lines[:1]]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _html_table(self, table: Table) -> str:
        """Markdown's escapes do not hold within HTML, so a dollar of prose is written as an entity."""

        def maths(formula: Formula) -> str:
            return inline_of(maths_of(formula, tagged=False), self._dialect)

        def prose(text: str) -> str:
            return escape(text, quote=False).replace("$", "&#36;").replace("\\", "&#92;")

        def content(spans: Spans) -> str:
            if self._dialect == "github" and any(isinstance(span, Formula) for span in spans):
                return f"\n\n{self._paragraph(spans)}\n\n"  # only between blank lines is it Markdown
            written = [html.element_of(run, maths, self._link, prose) for run in printed_runs(spans)]
            return "".join(separator(before, text) + text for before, text in pairwise(["", *written]))

        return html.table_of(table, content, "\n")
