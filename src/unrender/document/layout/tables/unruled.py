"""Find a page's tables, and cut a plain one into its cells. Lengths are in ems."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, pairwise
from operator import itemgetter

import numpy as np

from unrender.document.geometry.boxes import Indices, Marks, gather, phrases, within
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region, TableCell, boxes_of
from unrender.document.layout.tables.cells import SHORTEST_RULE, lines_of
from unrender.document.model.box import PixelBox, around
from unrender.preprocess.ops import runs

_CELL_GAP = 0.7  # the least blank between two cells
_HEAD_ROWS = 2  # in which a cell may span columns
_REACH = (30.0, 2.5)  # across and down, between its parts
_LIKELY = 0.12  # the finder's mean chance for what lies between rules to be a table
_MANY_CELLS = 3  # in a row, which make a table of what lies between rules, whatever the finder says
_NARROWEST = 4  # of a table between rules
_ROWS_TO_RUNNING = 4  # a doubtful table has more rows than so many to each line of running text
_CLEARANCE = 0.2  # the least from a cell's bottom to the next row's baseline
_FULLER = 60  # the percentile of the rows' numbers of cells from which a row shows the columns


def with_tables(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Make one region of the cells and the rules of each table. What has one row or column is text."""
    boxes, is_running = boxes_of(lines), page.running_text(lines)
    roles = np.array([line.role for line in lines], str)
    seeds = np.array([*boxes[roles == "table"], *_ruled(page, lines, is_running)], np.intp).reshape(-1, 4)
    groups = []
    for box in gather(seeds, page.em, _REACH, boxes[is_running & (roles != "table")]):
        inside = within(box, boxes, page.em) & (roles != "figure") & (roles != "code")
        rows = _rows(page, page.joined("table", list(compress(lines, inside)))) if inside.any() else []
        if sum(len(row) > 1 for row in rows) > 1 and len(_columns(page, rows)) > 1:
            groups.append(inside)
    return page.merged("table", lines, groups, "text")


def _ruled(page: LabelledInk, lines: list[Region], is_running: Marks) -> Iterator[PixelBox]:
    """Yield each grid, and each stretch between two rules of one length, that seems to hold a table."""
    boxes = boxes_of(lines)
    rules = sorted(
        (line.box for line in lines if line.role == "rule" and line.box[2] - line.box[0] > _NARROWEST * page.em),
        key=itemgetter(1),
    )
    for index, rule in enumerate(rules):
        below = [other for other in rules[index + 1 :] if abs(other[0] - rule[0]) + abs(other[2] - rule[2]) < page.em]
        box = rule if rule[3] - rule[1] > page.em else around([rule, *below[:1]])
        inside = within(box, boxes, page.em)
        region = page.joined("table", list(compress(lines, inside)))
        chance, running = page.labels.in_table[region.pieces].mean(), is_running[inside].sum()
        rows = _rows(page, region) if box[3] - box[1] > page.em else []
        is_grid = len(rows) > 1 and np.median([len(row) for row in rows]) >= _MANY_CELLS
        if rows and (chance > 0.5 or (_ROWS_TO_RUNNING * running < len(rows) and (chance > _LIKELY or is_grid))):
            yield box


def with_cells(page: LabelledInk, table: Region) -> Region:
    """Cut a table into its cells. One that is not a plain grid becomes a figure."""
    if not (rows := _cells(page, table)):
        return replace(table, role="figure", reason="the table is not a plain grid")
    return replace(table, cells=tuple(tuple(TableCell(tuple(lines)) for lines in row) for row in rows))


def _cells(page: LabelledInk, table: Region) -> list[list[list[Region]]] | None:
    """List the rows, each with the line of text in each column, if it has one."""
    rows = _rows(page, table)
    columns = _columns(page, rows)
    if np.median([len(row) for row in rows]) > len(columns) + 1:  # as when several tables lie one above another
        return None
    found = []
    for index, row in enumerate(rows):
        cells: list[list[Indices]] = [[] for _ in columns]
        for phrase in row:
            left, _, right, _ = page.ink.box(phrase)
            overlaps = np.minimum(columns[:, 1], right) - np.maximum(columns[:, 0], left)
            if (overlaps > 0).sum() > 1 and index >= _HEAD_ROWS and len(row) > 1:
                return None
            cells[(overlaps > 0).argmax() if overlaps.max() > 0 else overlaps.argmax()].append(phrase)
        found.append([[page.region("text", np.concatenate(cell))] if cell else [] for cell in cells])
    return None if _rows_collide(found) else found


def _rows_collide(rows: list[list[list[Region]]]) -> bool:
    """Whether a cell reaches down to the next row's baseline, as when tight rows were taken for one formula."""
    inked = [[line for cell in row for line in cell] for row in rows]
    return any(
        max(cell.box[3] for cell in upper) > np.median([cell.baseline for cell in lower]) - _CLEARANCE * lower[0].size
        for upper, lower in pairwise(inked)
    )


def _rows(page: LabelledInk, table: Region) -> list[list[Indices]]:
    """List the phrases of each row, without the table's rules."""
    boxes = page.ink.boxes
    is_long = (boxes[table.pieces, 2:] - boxes[table.pieces, :2]).max(1) > SHORTEST_RULE * page.em
    pieces = table.pieces[~(is_long & np.isin(page.labels.kinds[table.pieces], (Kind.RULE, Kind.FIGURE)))]
    return [phrases(boxes, line, _CELL_GAP * table.size) for line in lines_of(page, pieces, table.size)]


def _columns(page: LabelledInk, rows: list[list[Indices]]) -> Indices:
    """Find the left and right edge of each column, by the fuller rows, in which no cell spans two."""
    usual = np.percentile([len(row) for row in rows], _FULLER, method="higher")
    covered = np.zeros(page.ink.owners.shape[1], np.bool_)
    for phrase in (phrase for row in rows if len(row) >= usual for phrase in row):
        left, _, right, _ = page.ink.box(phrase)
        covered[left:right] = True
    return np.array(runs(covered))
