"""Put a page's regions in the order in which they are read: column by column, and down each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unrender.document.grouping import Indices
from unrender.document.regions import LabelledInk, Region, boxes_of

# Lengths are in ems.
_NARROWEST = 5.0  # of a line that speaks for a column; a list's marks and equation numbers are narrower
_LEAST_BESIDE = 1.3  # the height over which two columns have text side by side: more than one line
_OVERHANG = (2.0, 1.0)  # by which what belongs to the right and to the left column may reach over the other's edge
_BREAK = 1.0
_NUMBER_REACH = 1.5  # above or below its display


@dataclass(frozen=True)
class Placed:
    region: Region
    column: tuple[int, int]  # its left and right edge
    starts_column: bool
    numbers: tuple[Region, ...] = ()  # of a display, from the top


def reading_order(page: LabelledInk, regions: list[Region]) -> list[Placed]:
    placed = []
    for column in _columns(regions, page.em):
        column = _joined_across(page, [region for region in column if region.role != "rule"])
        owners = {region: _display_of(region, column) for region in column if region.role == "number"}
        if column := _joined_across(page, [_as_text(page, own) for own in column if not owners.get(own)]):
            edges = _edges(column)
            placed += [
                Placed(own, edges, own is column[0], tuple(number for number in owners if owners[number] is own))
                for own in column
            ]
    return placed


def _columns(regions: list[Region], em: float) -> list[list[Region]]:
    """Cut at the gutter that has the most text on both sides, into what lies above, left, right and below it."""
    parts = _best_cut(regions, em) if len(regions) > 1 else None
    if parts is None:
        return [regions] if regions else []
    return [column for part in range(4) for column in _columns([regions[i] for i in np.flatnonzero(parts == part)], em)]


def _best_cut(regions: list[Region], em: float) -> Indices | None:
    """Say for each region whether it is above (0), left (1), right (2) or below (3). None if there is no gutter."""
    left, top, right, bottom = boxes_of(regions).T
    is_display = np.array([region.role == "display" for region in regions])
    speaks = (right - left > _NARROWEST * em) & np.array([region.role != "rule" for region in regions])
    beside = (np.minimum(bottom[:, None], bottom) - np.maximum(top[:, None], top)).clip(0) * (right[:, None] <= left)
    beside *= speaks[:, None] & speaks & ~(is_display[:, None] & is_display)
    first, second = np.nonzero(beside)
    middles, best, most = (top + bottom) / 2, None, _LEAST_BESIDE * em
    for edge in np.unique(left[second] // (em / 2)) * (em / 2):
        crosses = (left < edge - _OVERHANG[0] * em) & (right > edge + _OVERHANG[1] * em)
        is_left, stretch = left + right < 2 * edge, np.searchsorted(np.sort(middles[crosses]), middles)
        across = is_left[first] & ~is_left[second] & ~crosses[first] & ~crosses[second]
        across &= stretch[first] == stretch[second]
        heights = np.bincount(stretch[first][across], beside[first, second][across], 1)
        if heights.max() > most:
            best, most = ((stretch == heights.argmax()) & ~crosses, is_left), heights.max()
    if best is None:
        return None
    within, is_left = best
    is_above = middles <= middles[within].min()
    if (~within & ~is_above).any():
        within &= ~_lead_in(top, bottom, within & is_left, bottom[within & ~is_left].max(), em)
    return np.where(within, np.where(is_left, 1, 2), np.where(is_above, 0, 3))


def _lead_in(top: Indices, bottom: Indices, is_left: NDArray[np.bool_], end: int, em: float) -> NDArray[np.bool_]:
    """Mark what follows a break beneath both columns, such as the heading of the wide text after them."""
    for start in np.sort(top[is_left & (top > end)]):
        if (before := is_left & (top < start)).any() and start - bottom[before].max() > _BREAK * em:
            return top >= start
    return np.zeros_like(is_left)


def _joined_across(page: LabelledInk, column: list[Region]) -> list[Region]:
    """Sort a column from the top, and join the parts of each line or display that stand side by side."""
    found: list[Region] = []
    for region in sorted(column, key=lambda region: region.box[1] + region.box[3]):
        if beside := next((other for other in found[:-4:-1] if _is_beside(region, other)), None):
            larger = max(region, beside, key=lambda own: len(own.pieces))
            role = "text" if "display" in {region.role, beside.role} and region.role != beside.role else larger.role
            found[found.index(beside)] = page.joined(role, [beside, region])
        else:
            found.append(region)
    return found


def _is_beside(one: Region, other: Region) -> bool:
    if not {one.role, other.role} <= {"text", "heading", "display"}:
        return False
    if one.role == other.role == "display":
        overlap = min(one.box[3], other.box[3]) - max(one.box[1], other.box[1])
        return overlap > 0.5 * min(own.box[3] - own.box[1] for own in (one, other))
    return abs(one.baseline - other.baseline) < 0.4 * min(one.size, other.size)


def _display_of(number: Region, column: list[Region]) -> Region | None:
    def distance(display: Region) -> float:
        return max(display.box[1] - number.baseline, number.box[1] - display.box[3])

    nearest = min((region for region in column if region.role == "display"), key=distance, default=None)
    return nearest if nearest and distance(nearest) < _NUMBER_REACH * number.size else None


def _as_text(page: LabelledInk, region: Region) -> Region:
    """A number without a display is text."""
    return page.region("text", region.pieces) if region.role == "number" else region


def _edges(column: list[Region]) -> tuple[int, int]:
    """Find where a column's lines begin and end. A few may run over."""
    boxes = boxes_of([region for region in column if region.role == "text"] or column)
    return int(boxes[:, 0].min()), int(np.percentile(boxes[:, 2], 92, method="higher"))
