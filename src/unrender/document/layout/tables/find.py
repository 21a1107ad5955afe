"""Make tables of the phrases that the layout network takes for their cells."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, centred_in, members
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, TableCell
from unrender.document.layout.leaders import before_leader
from unrender.document.layout.network.answers import ROLES, Relation, Trait
from unrender.document.layout.network.judge import Judgement
from unrender.document.layout.scraps import is_scrap
from unrender.document.layout.tables.grid import Axis, Slot, find_grid
from unrender.document.layout.tables.group_headings import hold_group_headings, with_group_headings_apart
from unrender.document.layout.tables.walls import cut_at_walls, hold_apart, walls_of
from unrender.document.model.box import around
from unrender.document.text_layer.layer import TextLayer
from unrender.preprocess.components import merge

_LEVEL = 0.45  # the least share of the lower of two phrases in one line that lies beside the other
_TYPED_RULE = 0.17  # ems; a dash, a bar or a dot is thinner, and the figure 1 is not
_WORST = 4  # one in so many cells, the least sure, give the table its confidence


def find_tables(page: LabelledInk, layer: TextLayer | None, judged: Judgement) -> Iterator[Region]:
    """What lies among a table's cells is a cell too. What has only one row or column is no table."""
    chances, is_free = judged.roles[:, ROLES.index("table")], np.ones(len(judged.phrases), np.bool_)
    for group in sorted(judged.groups(np.flatnonzero(chances > 0.5), Relation.TABLE), key=len, reverse=True):
        if not len(group := group[is_free[group]]):
            continue
        is_inside = centred_in(around(judged.boxes[group].tolist()), judged.boxes) & is_free
        is_like = judged.relations[Relation.TABLE][:, group].mean(1) > 0
        inside = np.union1d(group, np.flatnonzero(is_inside & ((chances <= 0.5) | is_like)))
        if table := _table(page, layer, judged, inside):
            is_free[inside] = False
            yield replace(table, confidence=table.confidence * float(chances[inside].mean()))


def _table(page: LabelledInk, layer: TextLayer | None, judged: Judgement, phrases: Indices) -> Region | None:
    is_filled = [_is_content(page, layer, judged, phrase) for phrase in phrases]
    if sum(is_filled) < 2:
        return None
    cells = judged.cells(phrases[is_filled])
    is_header = np.array([judged.traits[cell, Trait.HEADER].mean() > 0 for cell in cells])
    walls, cells = walls_of(page), list(with_group_headings_apart(cells, is_header, judged.boxes, page.em))
    parts = [cut_at_walls(page, cell, judged.boxes, walls) for cell in cells]
    cells, origins = list(chain(*parts)), np.repeat(range(len(parts)), list(map(len, parts)))
    boxes = np.array([around(judged.boxes[cell].tolist()) for cell in cells], np.float32)
    middles, traits = boxes.reshape(-1, 2, 2).mean(1), np.array([judged.traits[cell].mean(0) for cell in cells])
    down = Axis(middles[:, 1], judged.between(cells, Relation.ROW), traits[:, Trait.SPANS_ROWS])
    across = Axis(middles[:, 0], judged.between(cells, Relation.COLUMN), traits[:, Trait.SPANS_COLUMNS])
    hold_group_headings(down, across, traits[:, Trait.HEADER] > 0, boxes, page.em)
    if len(cells) > len(parts):
        hold_apart((across, down), origins, boxes)
    rows, chances = find_grid(down, across)
    if len(rows) < 2 or sum(slot.column_span for slot in rows[0]) < 2:
        return None
    table = page.region("table", np.concatenate([judged.phrases[phrase] for phrase in phrases]))
    heading = _heading_rows(rows, traits[:, Trait.HEADER])
    rows[heading:] = _with_labels_in_stub(rows[heading:], boxes)

    def filled(slot: Slot, is_header: bool) -> TableCell:
        parts = [judged.phrases[phrase] for cell in slot.cells for phrase in cells[cell]]
        return TableCell(tuple(_lines(page, parts)), slot.row_span, slot.column_span, is_header)

    return replace(
        table,
        cells=tuple(tuple(filled(slot, index < heading) for slot in row) for index, row in enumerate(rows)),
        confidence=float(np.sort(chances)[: len(chances) // _WORST + 1].mean()),
    )


def _is_content(page: LabelledInk, layer: TextLayer | None, judged: Judgement, phrase: int) -> bool:
    """A typewriter's rules are not, where the network knows them and they hold nothing as stout as a letter."""
    pieces = judged.phrases[phrase]
    thickness = (page.ink.boxes[pieces, 2:] - page.ink.boxes[pieces, :2]).min(1).max()
    if judged.roles[phrase, ROLES.index("decoration")] > 0.5 and thickness < _TYPED_RULE * page.em:
        return False
    return not is_scrap(page, layer, pieces) and len(before_leader(page, page.region("text", pieces))) > 0


def _with_labels_in_stub(rows: list[list[Slot]], boxes: Floats) -> Iterator[list[Slot]]:
    """A label that has a row to itself spans it only if it reaches past the first column, so that pipes may suffice."""
    second = min((boxes[slot.cells, 0].min(initial=np.inf) for row in rows for slot in row[1:]), default=0)
    for row in rows:
        if len(row) == 1 and row[0].row_span == 1 and boxes[row[0].cells, 2].max(initial=0) < second:
            yield [Slot(row[0].cells), *[Slot(row[0].cells[:0])] * (row[0].column_span - 1)]
        else:
            yield row


def _heading_rows(rows: list[list[Slot]], odds: Floats) -> int:
    """Count the first rows, as many as are likeliest to be the heading. It ends within no cell."""
    totals = np.cumsum([0, *(sum(odds[slot.cells].sum() for slot in row) for row in rows[:-1])])
    count = int(totals.argmax())
    for index, row in enumerate(rows):
        count = max([count, *(index + slot.row_span for slot in row if index < count)])
    return count


def _lines(page: LabelledInk, phrases: list[Indices]) -> Iterator[Region]:
    """Sort a cell's phrases into lines, from the top. All that lies beside a tall bracket is one."""
    top, bottom = np.array([page.ink.box(phrase) for phrase in phrases]).reshape(-1, 4).T[1::2]
    shared = np.minimum(bottom, bottom[:, None]) - np.maximum(top, top[:, None])
    is_level = shared > _LEVEL * np.minimum(bottom - top, (bottom - top)[:, None])
    lines = members(np.arange(len(phrases)), merge(len(phrases), *is_level.nonzero()))
    for line in sorted(lines, key=lambda line: top[line].min()):
        if len(kept := before_leader(page, page.region("text", np.concatenate([phrases[index] for index in line])))):
            yield page.region("text", kept)
