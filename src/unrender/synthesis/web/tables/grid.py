"""A table's content and structure, apart from its look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

# Stubs, text and prose may wrap. Words, numbers and marks stay on one line.
Kind = Literal["stub", "text", "prose", "word", "number", "mark"]
LEAST_WRAPPED_EM = {"stub": 8.0, "text": 6.5, "prose": 11.0}
MOST_COLUMNS = 16
CHARACTER_EM = 0.57
TURNED_EM = 1.5
BREAK = re.compile(r"<br>|</div>")
UNPRINTED = re.compile(r"<[^>]*>|&\w+(?=;)|\\[a-zA-Z]+(?=[a-zA-Z])|[{}^_]")


def printed_lines(html: str) -> list[str]:
    """Roughly the characters that a cell shows, line by line."""
    return [UNPRINTED.sub("", line) for line in BREAK.split(html)] if "<" in html else [html]


@dataclass(slots=True)
class Cell:
    """`role` is a class of the style sheet: indent, turned, left, center, right, sum, total or trimmed."""

    html: str = ""
    rows: int = 1
    columns: int = 1
    role: str = ""
    css: str = ""


@dataclass(slots=True)
class Row:
    """The cells that start in a row. `role` holds any of: section, group (the first row of one), follows, last."""

    cells: list[Cell]
    role: str = ""


@dataclass
class Grid:
    """`look` names the rules that this kind of table usually has; with `own`, its cells carry them."""

    kinds: list[Kind]
    head: list[Row]
    body: list[Row]
    look: str = ""
    aligns: list[str] = field(default_factory=list)
    ruled: bool = False  # its own rules part all rows

    def placed(self) -> Iterator[tuple[int, int, Cell]]:
        """Each cell with its row and column."""
        free_from = [0] * len(self.kinds)
        for top, row in enumerate(self.head + self.body):
            left = 0
            for cell in row.cells:
                while free_from[left] > top:
                    left += 1
                yield top, left, cell
                if cell.rows > 1:
                    free_from[left : left + cell.columns] = [top + cell.rows] * cell.columns
                left += cell.columns

    @cached_property
    def widths(self) -> tuple[list[float], list[float]]:
        """Each column's estimated width in em, when wrapped as far as is readable and when not wrapped."""
        least, most = [1.0] * len(self.kinds), [1.0] * len(self.kinds)
        for top, left, cell in self.placed():
            lines = printed_lines(cell.html)
            wide = narrow = TURNED_EM if cell.role == "turned" else max(map(len, lines)) * CHARACTER_EM
            if wide <= least[left] and cell.columns == 1:
                continue
            in_head = top < len(self.head)
            if in_head or cell.columns > 1 or self.kinds[left] in LEAST_WRAPPED_EM:
                word = max(map(len, " ".join(lines).split()), default=0) * CHARACTER_EM
                narrow = min(wide, max(word, 0 if in_head else LEAST_WRAPPED_EM.get(self.kinds[left], 0)))
            for column in range(left, left + cell.columns):
                least[column] = max(least[column], narrow / cell.columns)
                most[column] = max(most[column], (wide if cell.columns == 1 else narrow) / cell.columns)
        return least, most

    @cached_property
    def has_stacked_cells(self) -> bool:
        """Whether a cell of the body has lines of its own, which could be taken for rows."""
        return any(BREAK.search(cell.html) for row in self.body for cell in row.cells)
