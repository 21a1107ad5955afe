"""From labelled pieces of ink to what a page is laid out in: lines, displays, equation numbers, tables and figures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices, members, phrases, within
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import FEW_PIECES, Region, Role, boxes_of
from unrender.document.layout.blanks import with_blanks_adopted
from unrender.document.layout.drop_caps import without_drop_caps
from unrender.document.layout.figures import FEWEST_OF_DISPLAY, with_figures
from unrender.document.layout.from_text_layer import known_regions
from unrender.document.layout.furniture import split_furniture
from unrender.document.layout.network.answers import Relation
from unrender.document.layout.network.judge import Judgement
from unrender.document.layout.shapes import is_drawing, large_pieces, paper_edges, pieces_inside
from unrender.document.layout.tables.find import find_tables
from unrender.document.text_layer.layer import TextLayer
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
_NUMBER_GAP, _SPACE, _STRETCHED = 0.6, 0.6, 1.6
_SAME_BASELINE = 0.25
_SHORTEST_RULE, _FLAT = 4.0, 0.3
_ENDS = 0.6  # how far from a display its bracket may stand
_ROOM = 5.0  # in a box, beside what it holds
_SURE = 0.9
_LETTER_INK = 0.2  # the least share of its box that one inks, and no frame does
_APART = -2.0  # the log-odds under which two phrases of a line are not of one block
_SENTENCE = 20  # pieces


class Regions(NamedTuple):
    body: list[Region]
    furniture: list[Region]
    drop_caps: list[Region]


def find_regions(page: LabelledInk, layer: TextLayer | None, judged: Judgement) -> Regions:
    """Sort a page's ink into regions, in no order. Specks are left out."""
    known = known_regions(page, layer) if layer else []
    entries = [piece for region in known if region.role == "text" for piece in region.pieces]  # of the contents
    tables = [table for table in find_tables(page, layer, judged) if np.isin(table.pieces, entries).mean() < _SURE]
    is_free = np.ones(len(page.ink), np.bool_)
    for table in tables:
        is_free[table.pieces] = False
    known = [region for region in known if is_free[region.pieces].mean() > 0.5]
    known = [replace(region, pieces=region.pieces[is_free[region.pieces]]) for region in known]
    large = [piece for piece in large_pieces(page) if is_free[piece]]
    drawings = [piece for piece in large if is_drawing(page, piece)]
    frames = [piece for piece in large if piece not in drawings and not _is_type(page, piece)]
    is_free[[*drawings, *frames, *paper_edges(page), *(piece for region in known for piece in region.pieces)]] = False
    lines = [page.region(_role(page, judged, line), line) for line in _lines(page, judged, np.flatnonzero(is_free))]
    lines += [page.region(_role_of_drawing(judged, piece), np.array([piece])) for piece in drawings]
    lines += [page.region("rule", np.array([piece])) for piece in frames]
    lines, drop_caps = without_drop_caps(page, lines)
    marginal = [region for region in known if region.role == "furniture"]
    lines = [*_with_strays_adopted(page, lines), *(region for region in known if region not in marginal), *tables]
    lines, furniture = split_furniture(page, lines)
    lines = with_blanks_adopted(page, with_figures(page, judged, lines))
    regions = [
        part
        for line in _mended(page, judged, _mended(page, judged, lines, "text"), "heading")
        for part in ([line] if line in known else _without_number(page, line))
    ]
    return Regions([region for region in regions if _counts(page, region)], furniture + marginal, drop_caps)


def _lines(page: LabelledInk, judged: Judgement, pieces: Indices) -> Iterator[Indices]:
    """Yield the finder's lines, cut where they reach from one block of prose into another."""
    for line in members(pieces, page.lines[pieces]):
        parts = judged.phrases_in(line)
        if len(parts) < 2 or judged.chances(line)["display"] > 0.5:
            yield line
            continue
        groups = merge(len(parts), *(judged.relations[Relation.BLOCK][parts][:, parts] > _APART).nonzero())
        middles, boxes = page.ink.boxes[line].reshape(-1, 1, 2, 2).mean(2), judged.boxes[parts]
        nearest = np.maximum(boxes[:, :2] - middles, middles - boxes[:, 2:]).max(2).argmin(1)
        owners = judged.owners[line]
        yield from members(line, groups[np.where(owners < 0, nearest, np.searchsorted(parts, owners))])


def _is_type(page: LabelledInk, piece: int) -> bool:
    """Whether a large piece is a capital, a radical or a formula's box. A theorem's has prose or room to spare."""
    left, _, right, _ = page.ink.boxes[piece].tolist()
    if not len(inside := pieces_inside(page, piece)) and page.ink.mask_of(piece).mean() > _LETTER_INK:
        return True
    is_filled = not len(inside) or right - left - np.ptp(page.ink.boxes[inside, ::2]) < _ROOM * page.em
    has_prose = page.labels.chances[inside, Kind.PROSE].sum() > _SENTENCE
    return bool(page.labels.chances[piece, MATHS].sum() >= 0.5 and is_filled and not has_prose)


def _role(page: LabelledInk, judged: Judgement, line: Indices) -> Role:
    """The layout network says what is content. The finder says what is displayed, and what is dust or a rule."""
    chances, roles = page.labels.chances[line].mean(0), judged.chances(line)
    role = max(_VOTES, key=lambda role: chances[_VOTES[role]].sum())
    if not roles or (roles["decoration"] > 0.5 and role in ("rule", "speck")):
        return role
    if roles["furniture"] > 0.5 and judged.block_chances(line)["furniture"] > 0.5:
        return "furniture"
    if role == "display" and chances[Kind.DISPLAY] > _SURE:  # a figure still takes what lies within it
        return role
    is_maths = page.chance(line, MATHS) > _SURE
    if is_maths and len(line) >= FEWEST_OF_DISPLAY and roles["figure"] > 0.5:
        return role
    is_content = is_maths or (role == "text" and len(line) > _SENTENCE)
    if roles["figure"] > (_SURE if is_content else 0.5) or (
        role == "figure" and roles["figure"] + roles["decoration"] > 0.5
    ):
        return "figure"
    if role == "display" or (role != "text" and roles["display"] > 0.5):
        return "display"
    return "heading" if roles["heading"] + roles["title"] > 0.5 else "text"


def _role_of_drawing(judged: Judgement, piece: int) -> Role:
    """A logo at the head or the foot is furniture."""
    return "furniture" if judged.chances(np.array([piece])).get("furniture", 0) > 0.5 else "figure"


def _with_strays_adopted(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Give each line the few pieces in its box, or at a display's ends, that were linked to none.

    Where lines lie close, they go to the one whose middle is nearest.
    """
    strays = [
        line for line in lines if len(line.pieces) <= FEW_PIECES and page.chance(line.pieces, [Kind.SPECK]) < _SURE
    ]
    boxes, hosts = boxes_of(strays), [line for line in lines if line not in strays]
    distances = np.full((len(hosts) + 1, len(strays)), np.inf)  # the first row is for those that stay alone
    for row, line in zip(distances[1:], hosts, strict=True):
        if line.role in ("text", "heading", "display"):
            ends = np.add(line.box, np.multiply((-1, 0, 1, 0), _ENDS * page.em * (line.role == "display")))
            inside, (top, bottom) = within(ends.tolist(), boxes, page.em), line.box[1::2]
            row[inside] = np.abs(boxes[inside, 1::2].sum(1) - top - bottom) / (bottom - top)
    owners = distances.argmin(0)
    alone, *taken = ([strays[at] for at in np.flatnonzero(owners == index)] for index in range(len(distances)))
    return [
        page.joined(line.role, [line, *own]) if own else line for line, own in zip(hosts, taken, strict=True)
    ] + alone


def _mended(page: LabelledInk, judged: Judgement, lines: list[Region], role: Role) -> list[Region]:
    """Join the parts of a line with this role that are only a space apart, before the gap is taken for a gutter.

    The wide spaces of a justified line count too, where the layout network is sure of one paragraph.
    """
    texts = [line for line in lines if line.role == role]
    boxes, baselines = boxes_of(texts), np.array([line.baseline for line in texts])
    sizes = np.array([max(line.size, page.em) if role == "heading" else page.em for line in texts])
    ems = np.minimum.outer(sizes, sizes)
    gaps = np.abs(boxes[:, 0] - boxes[:, 2, None]) / ems
    is_next = (gaps < _STRETCHED) & (np.abs(baselines - baselines[:, None]) < _SAME_BASELINE * ems)
    for pair in np.argwhere(is_next & (gaps >= _SPACE)).tolist():
        sides = [judged.phrases_in(texts[index].pieces) for index in pair]
        is_next[*pair] = all(map(len, sides)) and judged.between(sides, Relation.BLOCK)[0, 1] > -_APART
    groups = members(np.arange(len(texts)), merge(len(texts), *is_next.nonzero()))
    joined = [
        page.joined(role, [texts[index] for index in group]) if group[1:].size else texts[group[0]] for group in groups
    ]
    return joined + [line for line in lines if line.role != role]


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
