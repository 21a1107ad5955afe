"""Some pieces of a page's ink, and what they are together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.model.box import PixelBox

Role = Literal[
    "text", "heading", "display", "number", "code", "remark", "table", "figure", "rule", "furniture", "speck"
]

FEW_PIECES = 3  # of a stray, such as an accent or a limit that was linked to no line


class TableCell(NamedTuple):
    lines: tuple["Region", ...]
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False


@dataclass(frozen=True, eq=False)
class Region:
    role: Role
    pieces: Indices
    box: PixelBox  # around those
    size: float  # of its type, in pixels to the em
    baseline: float
    column: tuple[int, int] = (0, 0)  # the left and right edge, once the regions are in reading order
    starts_column: bool = False
    numbers: tuple["Region", ...] = ()  # of a display, from the top
    drop_cap: "Region | None" = None  # that begins a line's first word
    text: str = ""  # of a listing, as it was typed, or of a remark that lies sideways
    cells: tuple[tuple[TableCell, ...], ...] = ()  # of a table; a merged cell is listed in its first row
    reason: str | None = None  # why a figure stands for what is no drawing
    confidence: float = 1.0  # in a table's rows and columns
    kind: str | None = None  # of a line: text, title, authors, heading, item, caption, footnote, code or algorithm
    block: int = -1  # the lines of one paragraph share it; negative if that is not known

    @property
    def all_pieces(self) -> tuple[Indices, ...]:
        return (self.drop_cap.pieces, self.pieces) if self.drop_cap else (self.pieces,)


def with_lines_mended(regions: list[Region], mend: Callable[[Region], list[Region]]) -> list[Region]:
    """Put what is made of each line of text in its place, in the cells of tables too."""

    def mended(cell: TableCell) -> TableCell:
        return cell._replace(lines=tuple(part for line in cell.lines for part in mend(line)))

    def parts(region: Region) -> list[Region]:
        if region.cells:
            return [replace(region, cells=tuple(tuple(map(mended, row)) for row in region.cells))]
        return mend(region) if region.role in ("text", "heading") else [region]

    return [part for region in regions for part in parts(region)]


def boxes_of(regions: list[Region]) -> Indices:
    return np.array([region.box for region in regions], np.intp).reshape(-1, 4)
