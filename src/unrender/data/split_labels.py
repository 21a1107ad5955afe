"""Put a label together again that was written without quotes, and so was split at each separator in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from unrender.data.table_rows import JSON, Cells

_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\$")  # as in \, and \; and \|


class Columns(NamedTuple):
    names: int
    labels: int
    width: int  # how many the table should have


def rejoined(rows: Sequence[Cells], separator: str, columns: Columns) -> Iterator[Cells]:
    """Yield each row with its whole label in one cell, or as a fault if there is no telling where the label ends."""
    if separator == JSON:
        yield from rows
        return
    padding = max(min(min(_empty_at_end(row.cells), len(row.cells) - columns.width) for row in rows), 0)
    rows = [row._replace(cells=row.cells[: len(row.cells) - padding]) for row in rows]
    # A final separator is an empty cell, except in a table whose writer plainly quotes no label.
    is_raw = any("".join(row.cells[columns.width :]).strip() and columns.labels not in row.quoted for row in rows)
    for row in rows:
        if (end := _label_end(row, separator, columns, is_raw)) is None:
            yield Cells(
                row.line,
                fault="it has more cells than the table has columns; put the label in quotes, or add a heading",
            )
        else:
            label = separator.join(row.cells[columns.labels : end])
            yield row._replace(cells=[*row.cells[: columns.labels], label, *row.cells[end:]])


def _label_end(row: Cells, separator: str, columns: Columns, is_raw: bool) -> int | None:
    """The column after the label's last piece."""
    names, start, width = columns
    if start >= len(row.cells) or (start in row.quoted and len(row.cells) <= width):
        return start + 1
    if start + 1 == names == width - 1:  # only the name follows
        return max(len(row.cells) - _empty_at_end(row.cells) - 1, start + 1)
    end = start + 1 if separator == "\t" else _whole_until(row, start)
    empty = _empty_at_end(row.cells[end:])
    if start in row.quoted:  # a spreadsheet may have saved the pieces again, each in quotes
        return end if start < width - 1 or end + empty == len(row.cells) else None
    if start == width - 1:
        return len(row.cells) - (0 if is_raw and empty == 1 else empty)
    fits = len(row.cells) - (end - start - 1) <= width or end + empty == len(row.cells)
    return end if fits or separator == "\t" else None


def _whole_until(row: Cells, start: int) -> int:
    """A formula does not end at a backslash, nor within brackets that a later cell closes."""
    depth, ends = 0, []
    for column, cell in enumerate(row.cells[start:], start):
        depth += sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
        if not _ESCAPE.search(cell):
            if depth <= 0:
                return column + 1
            ends.append(column + 1)
    return min(ends, default=start + 1)


def _empty_at_end(cells: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda cell: not cell.strip(), reversed(cells)))
