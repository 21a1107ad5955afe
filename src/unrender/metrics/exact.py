"""Exact: do two formulas set the same glyphs, in the same order, vertical arrangement and table cells?"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, pairwise, takewhile
from pathlib import Path

from matplotlib import dviread

from unrender.metrics.table_cells import Cell, with_markers, without_markers
from unrender.render.tex import typeset

_TOLERANCE = 1.5  # points
_COLUMN_GAP = 3.0  # points: wider than the space beside a plus sign, so that `1&-2` is not `1-2`
_AXIS = 3.0  # points from the baseline to the middle of a line
# Full stop, comma and slash in the maths italic, and their codes in the text fonts.
_PUNCTUATION = {58: ord("."), 59: ord(","), 61: ord("/")}
_TEXT_FAMILY = {"cmmi": "cmr", "cmmib": "cmbx"}


@dataclass(frozen=True)
class Layout:
    """What Exact compares of one compiled formula."""

    glyphs: tuple[tuple[str, float, int], ...]  # font family, size, code
    steps: tuple[float, ...]  # the rise from each glyph to the next
    rules: tuple[int, ...]  # how many glyphs each rule spans
    gaps: tuple[float, ...]  # the horizontal space from each glyph to the next
    cells: dict[int, Cell]  # the cell of a table that begins at a glyph, by the glyph's index


def exact(gold: Layout, predicted: Layout) -> bool:
    """Whether two layouts count as the same formula."""
    return (
        gold.glyphs == predicted.glyphs
        and gold.rules == predicted.rules
        and all(a * b > 0 or abs(a - b) < _TOLERANCE for a, b in zip(gold.steps, predicted.steps, strict=True))
        and _keeps_cells_apart(gold, predicted)
        and _keeps_cells_apart(predicted, gold)
        and _has_same_columns(gold, predicted)
    )


def _keeps_cells_apart(layout: Layout, other: Layout) -> bool:
    """Whether `other` has a new cell, or a space as wide, wherever a row of `layout` passes to its next cell."""
    return all(
        index in other.cells or other.gaps[index - 1] >= _COLUMN_GAP
        for table in _tables(layout)
        for before, index in pairwise(table)
        if layout.cells[before].row == layout.cells[index].row
    )


def _has_same_columns(gold: Layout, predicted: Layout) -> bool:
    """Whether tables that are split into the same cells put them into the same columns, leaving out empty columns."""
    shared = _tables(gold) & _tables(predicted)
    return all(_columns(gold, table) == _columns(predicted, table) for table in shared)


def _tables(layout: Layout) -> set[tuple[int, ...]]:
    """For each table, the indices of the glyphs at which its cells begin."""
    tables = defaultdict(list)
    for index, cell in layout.cells.items():
        tables[cell.table].append(index)
    return set(map(tuple, tables.values()))


def _columns(layout: Layout, table: tuple[int, ...]) -> list[int]:
    columns = [layout.cells[index].column for index in table]
    return list(map(sorted(set(columns)).index, columns))


def layouts(formulas: Sequence[str]) -> list[Layout | None]:
    """Compile each formula to DVI and read its layout; None where it does not compile."""
    marked = list(map(with_markers, formulas))
    found = _compiled(marked)
    # Nothing may precede a command such as \multicolumn in its cell, so such a table goes without markers.
    failed = [index for index, layout in enumerate(found) if not layout and marked[index] != formulas[index]]
    for index, layout in zip(failed, _compiled([formulas[index] for index in failed]), strict=True):
        found[index] = layout
    return found


def _compiled(formulas: Sequence[str]) -> list[Layout | None]:
    found: list[Layout | None] = [None] * len(formulas)
    for document in typeset(formulas, "dvi").documents:
        index_of = {page: index for index, page in document.pages.items()}
        with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
            path = Path(folder, "job.dvi")
            path.write_bytes(document.data)
            with dviread.Dvi(str(path), 72.27) as dvi:
                for number, page in zip(range(max(index_of) + 1), dvi, strict=False):
                    if number in index_of:
                        found[index_of[number]] = _layout(page)
    return found


@cache
def _glyph(font: bytes, size: float, code: int) -> tuple[str, float, int]:
    family = re.sub(r"\d+$", "", font.decode())
    if family in _TEXT_FAMILY and code in _PUNCTUATION:
        family, code = _TEXT_FAMILY[family], _PUNCTUATION[code]
    return family, round(size, 1), code


def _layout(page: dviread.Page) -> Layout:
    text, cells = without_markers(page.text)
    return Layout(
        tuple(_glyph(glyph.font.texname, glyph.font.size, glyph.glyph) for glyph in text),
        tuple(round(after.y - before.y, 2) for before, after in pairwise(text)),
        tuple(_span(rule, text) for rule in page.boxes),
        tuple(round(after.x - before.x - before.width, 2) for before, after in pairwise(text)),
        cells,
    )


def _span(rule: dviread.Box, text: list[dviread.Text]) -> int:
    """How many glyphs in a row lie over or under a rule. Those of other lines do not count."""
    within = [rule.x <= glyph.x + glyph.width / 2 <= rule.x + rule.width for glyph in text]
    nearest = min(compress(range(len(text)), within), key=lambda i: abs(text[i].y + _AXIS - rule.y), default=None)
    if nearest is None:
        return 0
    return sum(takewhile(bool, within[nearest:])) + sum(takewhile(bool, reversed(within[:nearest])))
