"""A table as LaTeX, with the rules of booktabs, and no wider than the page. Lengths are in ems."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from unrender.document.model.blocks import Cell, Slot, Table, width_of
from unrender.document.model.spans import Formula, Picture, Spans, Text
from unrender.util.text import is_full_width
from unrender.writers.tables import heading_rows

_LINE = 45  # the width of the page's text
_SURELY_FITS = 25
_PADDING = 1.2  # of a column
_NARROWEST = 8  # to which a column of words is wrapped
_MOST_LINES = 42  # of a table that is kept on one page
_PICTURE = 10
_RAGGED = r">{\raggedright\arraybackslash}"

_Content = Callable[[Spans], str]


def tabular(table: Table, content: _Content) -> str:
    """One that may be too wide even when its words are wrapped is scaled down, if it is."""
    columns = _Columns(table)
    head, body = _lines(table, columns, content)
    text = "\n".join([rf"\begin{{tabular}}{{{columns.types}}}", *head, *body, r"\end{tabular}"])
    if columns.width <= _SURELY_FITS:
        return text
    return f"\\begin{{adjustbox}}{{max width=\\linewidth}}\n{text}\n\\end{{adjustbox}}"


def longtable(table: Table, content: _Content, caption: str) -> str:
    """It goes over pages and repeats its heading. It cannot be scaled, so a wide one gets smaller type."""
    columns = _Columns(table)
    head, body = _lines(table, columns, content)
    first = [caption + r" \\", *head, r"\endfirsthead"] if caption else []
    lines = [rf"\begin{{longtable}}{{{columns.types}}}", *first, *head, r"\endhead", *body, r"\end{longtable}"]
    text = "\n".join(lines + [r"\addtocounter{table}{-1}"] * (not caption))  # it counts itself even so
    if columns.width <= _LINE:
        return text
    ratio = _LINE / columns.width
    size = 10 * ratio * max(ratio**0.7, 0.7)  # small type is drawn wider
    type = rf"\fontsize{{{size:.1f}}}{{{1.2 * size:.1f}}}\selectfont\setlength{{\tabcolsep}}{{{_PADDING / 2}em}}"
    return f"{{{type}\n{text}}}"


def is_long(table: Table) -> bool:
    widths = _Columns(table).widths
    heights = (
        max(math.ceil(_width(cell) / sum(widths[start:end]) - 0.01) for start, end, cell in _placed(row))
        for row in table.slots()
    )
    return sum(max(height, 1) for height in heights) > _MOST_LINES


class _Columns:
    """If the table is too wide, its widest columns of words are wrapped, all to the same width."""

    def __init__(self, table: Table) -> None:
        placed = [found for row in table.slots() for found in _placed(row)]
        count = max((end for _, end, _ in placed), default=0)
        natural, least = [1.0] * count, [1.0] * count
        for start, end, cell in placed:
            for column in range(start, end):
                natural[column] = max(natural[column], _width(cell) / (end - start))
                least[column] = max(least[column], max(_word_widths(cell), default=0) / (end - start))
        for most in range(_LINE, _NARROWEST - 1, -1):
            self.widths = [min(own, max(most, word)) for own, word in zip(natural, least, strict=True)]
            self.width = sum(self.widths) + _PADDING * count
            if self.width <= _LINE:
                break
        self._wrapped = [own < whole for own, whole in zip(self.widths, natural, strict=True)]
        self.types = "".join(map(self.type, range(count)))

    def type(self, start: int, span: int = 1) -> str:
        if any(self._wrapped[start : start + span]):
            return f"{_RAGGED}p{{{sum(self.widths[start : start + span]) + _PADDING * (span - 1):.1f}em}}"
        return "l" if span == 1 else "c"


def _lines(table: Table, columns: _Columns, content: _Content) -> tuple[list[str], list[str]]:
    """The rows with their rules: those of the heading, and the others."""
    slots, heading, lines = table.slots(), heading_rows(table), [r"\toprule"]
    for index, row in enumerate(slots):
        lines.append(row_of(row, ["" if slot.is_continued else content(slot.cell.spans) for slot in row], columns.type))
        wide = ((start, end) for start, end, cell in _placed(row) if cell.column_span > 1 == cell.row_span)
        lines[-1] += "".join(rf" \cmidrule(lr){{{start + 1}-{end}}}" for start, end in wide) * (index + 1 < heading)
    return lines[: heading + 1] + [r"\midrule"] * bool(heading), [*lines[heading + 1 :], r"\bottomrule"]


def row_of(row: list[Slot], texts: list[str], column: Callable[[int, int], str]) -> str:
    """Write a row with its merged cells. `column` gives the type for a start and a span."""
    cells = []
    for index, (slot, text) in enumerate(zip(row, texts, strict=True)):
        type = column(width_of(row[:index]), slot.cell.column_span)
        if slot.cell.row_span > 1 and not slot.is_continued:
            width = "=" if type.endswith("}") else "*"
            text = rf"\multirow{{{slot.cell.row_span}}}{{{width}}}{{{text}}}"
        if (span := slot.cell.column_span) > 1:
            text = rf"\multicolumn{{{span}}}{{{type}}}{{{text}}}"
        cells.append(text)
    return re.sub(r"^(?=\s*[*\[])", "{}", " & ".join(cells)) + r" \\"


def _placed(row: Sequence[Slot]) -> Iterator[tuple[int, int, Cell]]:
    """Yield each cell with its first column and the one after its last."""
    for end, (cell, _) in zip(accumulate(slot.cell.column_span for slot in row), row, strict=True):
        yield end - cell.column_span, end, cell


def _width(cell: Cell) -> float:
    words = list(_word_widths(cell))
    return sum(words) + max(len(words) - 1, 0) / 3


def _word_widths(cell: Cell) -> Iterator[float]:
    """Guess the width of each thing that a line cannot break within."""
    for span in cell.spans:
        if isinstance(span, Text):
            for word in "".join(f" {sign} " if is_full_width(sign) else sign for sign in span.text).split():
                width = sum(1 if is_full_width(sign) else 0.75 if sign.isupper() else 0.5 for sign in word)
                yield width * (1.15 if span.bold else 1)
        elif isinstance(span, Formula):
            yield 0.7 * len(re.sub(r"[{}^_ ]", "", re.sub(r"\\[A-Za-z]+", "x", span.latex)))
        else:
            yield _PICTURE if isinstance(span, Picture) else 0.5
