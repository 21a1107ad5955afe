"""Heading rows of one to three levels."""

from random import Random

from unrender.synthesis.web.tables.columns import Column
from unrender.synthesis.web.tables.grid import LEAST_WRAPPED_EM, Cell, Row
from unrender.synthesis.web.tables.words import Words


def headings(
    rng: Random, words: Words, columns: list[Column], levels: int, stubs: int = 1, period: int = 0
) -> list[Row]:
    """Headings of at most `levels` rows. The columns after the `stubs` are grouped, by `period` if it is given."""
    most = rng.choice([1, 2, 2, 3, 5])
    terse = rng.random() < (0.8 if len(columns) > 7 else 0.15)
    turned = len(columns) > 4 and rng.random() < (0.25 if columns[-1].kind == "mark" else 0.02)
    first_year = rng.randint(1980, 2015) if rng.random() < 0.1 else 0
    names: dict[int, str] = {}

    def leaf(index: int) -> Cell:
        column = columns[index]
        if index >= stubs and turned:
            return Cell(f"<span>{words.phrase(rng, 1, 2)}</span>", role="turned")
        if column.title and rng.random() < 0.6:
            name = column.title
        elif column.kind == "number" and first_year:
            name = str(first_year + index)
        elif terse and column.kind not in LEAST_WRAPPED_EM:
            name = rng.choice([words.acronym(rng), words.term(rng)[:5]])
        else:
            name = words.heading(rng, most)
        return Cell(names.setdefault(stubs + (index - stubs) % period if period and index >= stubs else index, name))

    if levels == 1 or len(columns) - stubs < 2:
        rows = [Row([leaf(index) for index in range(len(columns))])]
    else:
        rows = [Row([]) for _ in range(levels)]

        def fill(level: int, start: int, end: int) -> None:
            """Cover the columns from `start` to `end`, from `level` down. The first group is as deep as can be."""
            left, below = start, levels - level - 1
            while left < end:
                size = period or rng.choice([1, 2, 2, 3, 4, end - start])
                size = min(end - left, max(size, 2 if left == start else 1) * (1 if below < 2 else rng.randint(2, 4)))
                if below and (size > 1 or left == start):
                    rows[level].cells.append(Cell(words.heading(rng, min(size + 1, 5)), columns=size))
                    fill(level + 1, left, left + size)
                    left += size
                else:
                    rows[level].cells.append(leaf(left))
                    rows[level].cells[-1].rows = below + 1
                    left += 1

        single = stubs if period else min(stubs + rng.choice((0, 0, 1, 1, 2, 3)), len(columns) - 2)
        for index in range(single):
            rows[0].cells.append(leaf(index))
            rows[0].cells[-1].rows = levels
        fill(0, single, len(columns))
    if columns[0].kind == "stub" and rng.random() < 0.35:
        rows[0].cells[0].html = ""
    return rows
