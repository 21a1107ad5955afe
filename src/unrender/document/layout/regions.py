"""From labelled pieces of ink to what a page is laid out in: lines, displays, equation numbers, tables and figures."""

from collections.abc import Collection

import numpy as np

from unrender.document.geometry.boxes import Indices, members, phrases, within
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import FEW_PIECES, Region, Role, boxes_of
from unrender.document.layout.blanks import with_blanks_adopted
from unrender.document.layout.figures import is_drawing, large_pieces, paper_edges, pieces_inside, with_figures
from unrender.document.layout.furniture import split_furniture
from unrender.document.layout.tables.ruled import find_grids
from unrender.document.layout.tables.unruled import with_tables
from unrender.preprocess.components import merge

_VOTES: dict[Role, list[Kind]] = {
    "text": [Kind.PROSE, Kind.INLINE, Kind.HEADING],
    "display": [Kind.DISPLAY, Kind.NUMBER],
    "figure": [Kind.FIGURE],
    "furniture": [Kind.FURNITURE],
    "rule": [Kind.RULE],
    "speck": [Kind.SPECK],
}

# Lengths are in ems.
_NUMBER_GAP, _SPACE = 0.6, 0.6
_SAME_BASELINE = 0.25
_SHORTEST_RULE, _FLAT = 4.0, 0.3
_ENDS = 0.6  # how far from a display its bracket may stand
_ROOM = 5.0  # in a box, beside what it holds
_SURE = 0.9
_SENTENCE = 20  # pieces


def find_regions(page: LabelledInk, known: Collection[Region] = ()) -> tuple[list[Region], list[Region]]:
    """Sort a page's ink into the regions of its body and of its furniture, in no order. Specks are left out.

    Some may be `known` from the text layer.
    """
    large = large_pieces(page)
    drawings = [piece for piece in large if is_drawing(page, piece)]
    frames = [piece for piece in large if piece not in drawings and not _is_maths(page, piece)]
    taken = [*drawings, *frames, *paper_edges(page), *(piece for region in known for piece in region.pieces)]
    sideways = [piece for region in known if region.text and region.role != "code" for piece in region.pieces]
    grids = [
        grid for grid in find_grids(page, frames) if np.isin(grid.pieces, np.setdiff1d(taken, sideways)).sum() == 1
    ]
    known = [region for region in known if not any(region.pieces[0] in grid.pieces for grid in grids)]
    frames = [piece for piece in frames if not any(piece in grid.pieces for grid in grids)]
    rest = np.setdiff1d(np.arange(len(page.ink)), np.concatenate([taken, *(grid.pieces for grid in grids)]))
    lines = [page.region(_role(page, line), line) for line in members(rest, page.lines[rest])]
    lines += [page.region("figure" if piece in drawings else "rule", np.array([piece])) for piece in drawings + frames]
    marginal = [region for region in known if region.role == "furniture"]
    lines = [*_with_strays_adopted(page, lines), *(region for region in known if region not in marginal), *grids]
    lines, furniture = split_furniture(page, lines)
    tables, lines = [line for line in lines if line.cells], [line for line in lines if not line.cells]
    lines = with_blanks_adopted(page, with_tables(page, with_figures(page, lines))) + tables
    regions = [
        part for line in _mended(page, lines) for part in ([line] if line in known else _without_number(page, line))
    ]
    return [region for region in regions if _counts(page, region)], furniture + marginal


def _is_maths(page: LabelledInk, piece: int) -> bool:
    """Whether a large piece is a radical or a formula's box. A theorem's box holds prose, or has room to spare."""
    left, _, right, _ = page.ink.boxes[piece].tolist()
    inside = pieces_inside(page, piece)
    is_filled = not len(inside) or right - left - np.ptp(page.ink.boxes[inside, ::2]) < _ROOM * page.em
    has_prose = page.labels.chances[inside, Kind.PROSE].sum() > _SENTENCE
    return bool(page.labels.chances[piece, MATHS].sum() >= 0.5 and is_filled and not has_prose)


def _role(page: LabelledInk, line: Indices) -> Role:
    chances = page.labels.chances[line].mean(0)
    role = max(_VOTES, key=lambda role: chances[_VOTES[role]].sum())
    if role in ("text", "display") and page.labels.in_table[line].mean() > 0.5:
        return "table"
    return "heading" if role == "text" and chances[Kind.HEADING] > chances[Kind.PROSE] else role


def _with_strays_adopted(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Give each line the few pieces in its box, or at a display's ends, that were linked to none."""
    strays = [
        line for line in lines if len(line.pieces) <= FEW_PIECES and page.chance(line.pieces, [Kind.SPECK]) < _SURE
    ]
    boxes, is_free = boxes_of(strays), np.ones(len(strays), np.bool_)
    found = []
    for line in (line for line in lines if line not in strays):
        ends = np.add(line.box, np.multiply((-1, 0, 1, 0), _ENDS * page.em * (line.role == "display")))
        if (
            line.role in ("text", "heading", "display")
            and (inside := within(ends.tolist(), boxes, page.em) & is_free).any()
        ):
            line = page.joined(line.role, [line, *(strays[index] for index in np.flatnonzero(inside))])
            is_free &= ~inside
        found.append(line)
    return found + [strays[index] for index in np.flatnonzero(is_free)]


def _mended(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Join the parts of a line of text that are no more than a space apart, before the gap is taken for a gutter."""
    texts = [line for line in lines if line.role == "text"]
    boxes, baselines = boxes_of(texts), np.array([line.baseline for line in texts])
    is_next = np.abs(boxes[:, 0] - boxes[:, 2, None]) < _SPACE * page.em
    is_next &= np.abs(baselines - baselines[:, None]) < _SAME_BASELINE * page.em
    groups = members(np.arange(len(texts)), merge(len(texts), *is_next.nonzero()))
    joined = [
        page.joined("text", [texts[index] for index in group]) if group[1:].size else texts[group[0]]
        for group in groups
    ]
    return joined + [line for line in lines if line.role != "text"]


def _without_number(page: LabelledInk, row: Region) -> list[Region]:
    """Cut an equation's number off its row."""
    if row.role not in ("display", "text"):
        return [row]
    parts, numbers = phrases(page.ink.boxes, row.pieces, _NUMBER_GAP * row.size), []
    for end in (0, -1):
        while parts and page.chance(parts[end], [Kind.NUMBER]) > 0.5:
            numbers.append(page.region("number", parts.pop(end)))
    return [page.region(row.role, np.concatenate(parts)), *numbers] if parts else numbers


def _counts(page: LabelledInk, region: Region) -> bool:
    """Whether it is content, or a rule that parts some."""
    width, height = (region.box[2] - region.box[0]) / page.em, (region.box[3] - region.box[1]) / page.em
    if region.role == "display":
        return width < _SHORTEST_RULE or height > _FLAT or len(region.pieces) > FEW_PIECES  # or it is a broken rule
    return region.role != "rule" or (width > _SHORTEST_RULE and height < 1)
