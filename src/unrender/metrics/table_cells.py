"""Find a table's cells in a DVI file, which holds only glyphs: each cell begins with a marker that takes no room."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from matplotlib import dviread

from unrender.latex.symbols import RELATIONS

_MARKER_FONT = b"cmdunh10"  # every TeX has it, and no formula uses it
_MARKER = r"\mathopen{\rlap{\smash{\usefont{OT1}{cmdh}{m}{n}%d,%d,%d;}}}"
_RULES = r"(?:\s*\\hline\b)*"
_STRUCTURE = re.compile(
    rf"""\\begin\s*\{{(?:(?P<array>array)\}}\s*(?:\[\w\])?\s*\{{[^{{}}]*\}}|(?P<name>\w+)\}}){_RULES}
    | (?P<end>\\end\s*\{{\w+\}}) | (?P<row>\\\\)(?:\[[^]]*\])?{_RULES} | \\. | [{{}}&]""",
    re.VERBOSE,
)
_FIRST_TOKEN = re.compile(r"(?:[\s~{}]|\\[,;:! ]|\\q?quad\b)*+(\\[a-zA-Z]+|\\?.)")  # after any spaces and braces
_CELL_ENDS = ("&", r"\\", r"\end")
_RELATIONS = frozenset([*RELATIONS, r"\le", r"\ge", r"\ne"])


class Cell(NamedTuple):
    table: int
    row: int
    column: int


@dataclass
class _Table:
    has_cells: bool
    next_cell: Cell
    depth: int = 0  # of braces inside it
    starts: dict[int, Cell] = field(default_factory=dict)  # by position in the source


def with_markers(formula: str) -> str:
    """Put a marker into each filled cell of a formula's matrices, arrays and cases.

    In `aligned`, and in a table with a column that begins with a relation, `&` only aligns equations.
    """
    starts: dict[int, Cell] = {}
    tables: list[_Table] = []
    for match in _STRUCTURE.finditer(formula):
        if name := match["array"] or match["name"]:
            has_cells = bool(match["array"]) or name.endswith(("matrix", "cases"))
            tables.append(_Table(has_cells, Cell(match.start(), 0, 0)))
        elif tables and match["end"]:
            ended = tables.pop()
            starts |= ended.starts if ended.has_cells else {}
            continue
        elif not tables or not _advance(tables[-1], match):
            continue
        table, position = tables[-1], match.end()
        if (first := _FIRST_TOKEN.match(formula, position)) and first[1] not in _CELL_ENDS:
            table.starts[position] = table.next_cell
            table.has_cells &= not (table.next_cell.column and first[1] in _RELATIONS)
    for position in sorted(starts, reverse=True):
        formula = formula[:position] + _MARKER % starts[position] + formula[position:]
    return formula


def _advance(table: _Table, match: re.Match[str]) -> bool:
    """Follow a table past one token, and say whether a new cell begins there."""
    table.depth += (match[0] == "{") - (match[0] == "}")
    if table.depth or not (match["row"] or match[0] == "&"):
        return False
    number, row, column = table.next_cell
    table.next_cell = Cell(number, row + 1, 0) if match["row"] else Cell(number, row, column + 1)
    return True


def without_markers(text: Sequence[dviread.Text]) -> tuple[list[dviread.Text], dict[int, Cell]]:
    """A page's own glyphs, and the cell that begins at each glyph's index. Of nested cells it is the outermost."""
    glyphs: list[dviread.Text] = []
    cells = {}
    for is_marker, run in groupby(text, lambda glyph: glyph.font.texname == _MARKER_FONT):
        if not is_marker:
            glyphs += run
        elif marker := re.match(r"(\d+),(\d+),(\d+);", "".join(chr(glyph.glyph) for glyph in run)):
            cells[len(glyphs)] = Cell(*map(int, marker.groups()))
    return glyphs, {index: cell for index, cell in cells.items() if index < len(glyphs)}
