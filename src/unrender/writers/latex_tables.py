"""A table as LaTeX."""

import re
from collections.abc import Callable, Iterator

from unrender.document.model.blocks import Slot, Table, width_of
from unrender.document.model.spans import Spans

_WIDEST = 100  # characters of a row, with its padding; wider ones wrap in their cells
_PADDING = 6

_Content = Callable[[Spans], str]


def longtable(table: Table, content: _Content) -> str:
    """One that is too wide for the page shares its width among the columns, as they need it."""
    if not (slots := table.slots()):
        return ""
    texts = [["" if slot.is_continued else content(slot.cell.spans) for slot in row] for row in slots]
    lengths = [list(_lengths(row, written)) for row, written in zip(slots, texts, strict=True)]
    widths = [min(max(column), _WIDEST // 2) + _PADDING for column in zip(*lengths, strict=True)]
    is_wide = sum(widths) > _WIDEST or max(widths) > _WIDEST // 2

    def column(start: int, span: int = 1) -> str:
        share = sum(widths[start : start + span]) / sum(widths)
        return rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}" if is_wide else "l"

    lines = [row_of(row, written, column, "=" if is_wide else "*") for row, written in zip(slots, texts, strict=True)]
    head = max(sum(row[0].cell.is_header for row in slots), 1)
    begin = rf"\begin{{longtable}}{{{''.join(map(column, range(len(widths))))}}}"
    return "\n".join(
        [
            begin,
            r"\hline",
            *lines[:head],
            *[r"\hline"] * (head < len(lines)),
            *lines[head:],
            r"\hline",
            r"\end{longtable}",
        ]
    )


def row_of(row: list[Slot], texts: list[str], column: Callable[[int, int], str], width: str = "*") -> str:
    """Write a row with its merged cells. `column` gives the type for a start and a span; `width` is multirow's."""
    cells = []
    for index, (slot, text) in enumerate(zip(row, texts, strict=True)):
        if slot.cell.row_span > 1 and not slot.is_continued:
            text = rf"\multirow{{{slot.cell.row_span}}}{{{width}}}{{{text}}}"
        if (span := slot.cell.column_span) > 1:
            text = rf"\multicolumn{{{span}}}{{{column(width_of(row[:index]), span)}}}{{{text}}}"
        cells.append(text)
    return re.sub(r"^(?=\s*[*\[])", "{}", " & ".join(cells)) + r" \\"


def _lengths(row: list[Slot], texts: list[str]) -> Iterator[int]:
    """Yield the characters that a row needs in each column."""
    for slot, text in zip(row, texts, strict=True):
        yield from [len(text) // slot.cell.column_span] * slot.cell.column_span
