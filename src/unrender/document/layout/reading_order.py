"""Put the regions of each column in order, and join those that are one line or one display."""

from dataclasses import replace

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, boxes_of
from unrender.document.layout.column_order import ordered_columns
from unrender.document.layout.network.answers import PROSE
from unrender.document.layout.network.judge import Judgement

# Lengths are in ems.
_NUMBER_REACH = 1.5  # above or below its display
_SET_OFF = 2.6  # from the column's edge; a paragraph's indent is less
_TALL = 2.4  # as no line of text is
_CLOSE_ROWS, _FAR_ROWS = 0.7, 1.6  # nearer rows are one display whatever the finder says, and further ones never
_SHORT = 5  # pieces
_SAME_LINE, _LOOK_BACK = 0.4, 4  # the most between the baselines of its parts; and regions among which they are sought
_LOWEST_LETTER, _SHORTEST_WORD = 0.35, 0.6
_CAUTION = {"code": 0.2, "algorithm": 0.5, "caption": 0.5}  # against the kinds that do most harm where they are wrong
_MOSTLY = 0.6  # the share of a line's pieces that are maths
_RIGHT_EDGE = 92  # the percentile of where a column's lines end


def in_reading_order(
    page: LabelledInk, judged: Judgement, regions: list[Region], from_right: bool = False
) -> list[Region]:
    columns = _with_wide_numbers(ordered_columns(page, judged, regions, from_right))
    return [_labelled(judged, placed) for column in columns for placed in _placed(page, column)]


def _labelled(judged: Judgement, region: Region) -> Region:
    """Give a line its kind and its paragraph."""
    if region.role not in ("text", "heading") or not (roles := judged.chances(region.pieces)):
        return region
    kind = max(PROSE, key=lambda kind: roles[kind] * _CAUTION.get(kind, 1))
    return replace(region, kind=kind, block=judged.block_of(region.pieces))


def _with_wide_numbers(columns: list[list[Region]]) -> list[list[Region]]:
    """Move the number of a display that spans the columns to it, from the column that it stands above."""
    homes = {region: index for index, column in enumerate(columns) for region in column}
    for number in (one for one in homes if one.role == "number" and not _display_of(one, columns[homes[one]])):
        level = (row for row in homes if row.box[2] < number.box[0] and row.box[1] < number.baseline < row.box[3])
        if (nearest := max(level, key=lambda row: row.box[2], default=number)).role == "display":
            homes[number] = homes[nearest]
    moved: list[list[Region]] = [[] for _ in columns]
    for region, index in homes.items():
        moved[index].append(region)
    return moved


def _placed(page: LabelledInk, regions: list[Region]) -> list[Region]:
    numbers = sorted((region for region in regions if region.role == "number"), key=lambda region: region.baseline)
    column = _joined_across(page, [region for region in regions if region.role not in ("rule", "number")])
    if not (column or numbers):
        return []
    edges = _edges(column + numbers)
    for index, line in enumerate(column):
        column[index] = _with_role(page, line, column[index - 1] if index else None, edges, numbers)
    column = _joined_down(page, column)
    owners = {number: _display_of(number, column) for number in numbers}
    column = _joined_across(page, column + [page.region("text", tag.pieces) for tag in numbers if not owners[tag]])
    return [
        replace(
            region,
            column=edges,
            starts_column=region is column[0],
            numbers=tuple(number for number in numbers if owners[number] is region),
        )
        for region in column
    ]


def _joined_across(page: LabelledInk, column: list[Region]) -> list[Region]:
    """Sort a column from the top, and join the parts of each line that stand side by side."""
    found: list[Region] = []
    for region in sorted(column, key=lambda region: region.box[1] + region.box[3]):
        for other in [other for other in found[-_LOOK_BACK:] if _is_beside(region, other)]:
            found.remove(other)
            region = page.joined(max(region, other, key=lambda part: len(part.pieces)).role, [other, region])
        found.append(region)
    return found


def _is_beside(one: Region, other: Region) -> bool:
    if not {one.role, other.role} <= {"text", "heading", "display"}:
        return False
    lower, taller = sorted((one, other), key=lambda region: region.box[3] - region.box[1])
    is_level = abs(one.baseline - other.baseline) < _SAME_LINE * min(one.size, other.size)
    if taller.role == "display" and taller.box[1] < (lower.box[1] + lower.box[3]) / 2 < taller.box[3]:
        return is_level or lower.role == "display" or lower.box[0] > taller.box[0] or lower.box[2] < taller.box[0]
    return is_level


def _with_role(
    page: LabelledInk, line: Region, above: Region | None, edges: tuple[int, int], numbers: list[Region]
) -> Region:
    """A line that is set off or numbered, and mostly maths, is a display. One that begins with a word is text."""
    if line.role not in ("text", "display"):
        return line
    stretches = page.stretches(line)
    has_words = [not is_maths and _is_word(page, pieces, line.size) for is_maths, pieces in stretches]
    if line.role == "display":
        return page.region("text", line.pieces) if has_words[0] or len(line.pieces) == 1 else line
    hangs = above is not None and above.role == "text" and line.box[0] < above.box[0] + _SET_OFF * line.size
    is_set_off = line.box[0] > edges[0] + _SET_OFF * line.size and not hangs
    is_set_off |= any(tag.box[0] > line.box[2] and line.box[1] < tag.baseline <= line.box[3] for tag in numbers)
    if above and above.role == "text" and not any(has_words) and len(line.pieces) > _SHORT:
        is_set_off |= (
            above.box[2] < edges[1] - _SET_OFF * line.size and line.box[1] - above.box[3] > _CLOSE_ROWS * line.size
        )
    maths = sum(len(pieces) for is_maths, pieces in stretches if is_maths) / len(line.pieces)
    is_likely = maths > _MOSTLY or line.box[3] - line.box[1] > _TALL * line.size
    is_display = is_set_off and is_likely and not has_words[0] and len(line.pieces) > 1
    return page.region("display", line.pieces) if is_display else line


def _is_word(page: LabelledInk, pieces: Indices, em: float) -> bool:
    """Whether some pieces are more than dots and commas."""
    widths, heights = (page.ink.boxes[pieces, 2:] - page.ink.boxes[pieces, :2]).T
    return bool(widths[heights > _LOWEST_LETTER * em].sum() > _SHORTEST_WORD * em)


def _joined_down(page: LabelledInk, column: list[Region]) -> list[Region]:
    """Join the rows of each display."""
    found: list[Region] = []
    for region in column:
        while found and region.role == found[-1].role == "display" and _is_next_row(page, found[-1], region):
            region = page.joined("display", [found.pop(), region])
        found.append(region)
    return found


def _is_next_row(page: LabelledInk, above: Region, row: Region) -> bool:
    gap, links = (row.box[1] - above.box[3]) / page.em, page.formula_links(above.pieces, row.pieces)
    return gap < _CLOSE_ROWS or (gap < _FAR_ROWS and 2 * links.sum() > len(links))


def _display_of(number: Region, column: list[Region]) -> Region | None:
    def distance(display: Region) -> float:
        return max(display.box[1] - number.baseline, number.box[1] - display.box[3])

    nearest = min((region for region in column if region.role == "display"), key=distance, default=None)
    return nearest if nearest and distance(nearest) < _NUMBER_REACH * number.size else None


def _edges(column: list[Region]) -> tuple[int, int]:
    """Find where a column's lines begin and end. A few may run over."""
    boxes = boxes_of([region for region in column if region.role == "text"] or column)
    return int(boxes[:, 0].min()), int(np.percentile(boxes[:, 2], _RIGHT_EDGE, method="higher"))
