"""Build a page's tree of blocks from what it holds."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import pairwise
from math import dist
from statistics import median, mode
from typing import assert_never

from unrender.document.model.blocks import (
    Caption,
    Cell,
    Code,
    Display,
    Figure,
    Furniture,
    Heading,
    Leaf,
    Paragraph,
    Place,
    Table,
)
from unrender.document.model.box import around
from unrender.document.model.content import (
    Drawing,
    Element,
    Equation,
    Grid,
    GridCell,
    Line,
    Listing,
    Marginal,
    PageContent,
    Remark,
    text_of,
)
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Spans, Text, split_at
from unrender.document.structure.algorithms import with_steps_marked
from unrender.document.structure.captions import with_captions_joined
from unrender.document.structure.footnotes import as_footnote, with_marks_linked
from unrender.document.structure.headings import heading_level, is_heading
from unrender.document.structure.hyphens import vocabulary_of
from unrender.document.structure.lists import Indented, with_lists
from unrender.document.structure.paragraphs import Lines, Unit, find_paragraphs, is_caption
from unrender.document.structure.runs import formula_from, spans_from
from unrender.document.structure.theorems import with_theorems

_DECIMALS = 5
_LEADER = re.compile(r"(?<=[^.\s])(?: ?\.){4,}$")


def build_blocks(page: PageContent) -> PageResult:
    vocabulary = vocabulary_of(word for line in page.body if isinstance(line, Line) for word in line.text.split())
    units = [
        unit
        for unit in map(_of_one_kind, find_paragraphs(_settled(page)))
        if not isinstance(unit, list) or _is_inked(unit)
    ]
    leaves = with_marks_linked([_leaf(unit, page, vocabulary, index) for index, unit in enumerate(units)])
    indented = [_indented(leaf, unit, page.em) for leaf, unit in zip(leaves, units, strict=True)]
    body = with_theorems(with_captions_joined(with_lists(indented)))
    top = min((element.place[1] for element in page.body), default=page.size[1])
    head = [_furniture(marginal, page) for marginal in page.furniture if marginal.place[3] <= top]
    foot = [_furniture(marginal, page) for marginal in page.furniture if marginal.place[3] > top]
    return PageResult(number=page.number, size=page.size, tree=(*head, *body, *foot), warnings=page.warnings)


def _settled(page: PageContent) -> list[Element]:
    """Let what the lines say correct what the layout took them for."""
    return [
        replace(element, is_heading=is_heading(element, page.em)) if isinstance(element, Line) else element
        for element in with_steps_marked(page.body)
    ]


def _of_one_kind(unit: Unit) -> Unit:
    """Give a paragraph's lines the kind that most of them have."""
    if not isinstance(unit, list):
        return unit
    kind, are_headings = mode(line.kind for line in unit), mode(line.is_heading for line in unit)
    return [replace(line, kind=kind, is_heading=are_headings) for line in unit]


def _indented(leaf: Leaf, unit: Unit, em: float) -> Indented:
    if not isinstance(unit, list):
        return Indented(leaf)
    indents = [(line.box[0] - line.column[0]) / em for line in unit]
    after_marker = (unit[0].after_marker - unit[0].column[0]) / em
    is_step = unit[0].kind == "algorithm" and not isinstance(leaf, Caption)
    return Indented(leaf, indents[0], after_marker, min(indents), is_step)


def _is_inked(lines: Lines) -> bool:
    return any(line.parts for line in lines)


def _leaf(unit: Unit, page: PageContent, vocabulary: Container[str], index: int) -> Leaf:
    if isinstance(unit, list):
        return _prose(unit, page, vocabulary, index)
    places = (Place(page.number, unit.place),)
    match unit:
        case Equation():
            return Display(formula_from(unit.maths, page.number, display=True), places=places)
        case Remark():
            return Paragraph(spans_from([unit.parts], page.number), places=places)
        case Listing():
            return Code(unit.text, places=places)
        case Grid():
            return Table(tuple(_rows(unit, page.number)), unit.confidence, unit.picture, places=places)
        case Drawing():
            return Figure(unit.picture, unit.digest, places=places)
        case _:
            assert_never(unit)


def _prose(lines: Lines, page: PageContent, vocabulary: Container[str], index: int) -> Leaf:
    spans = spans_from((line.parts for line in lines), page.number, vocabulary)
    starts = [
        at for at, line in enumerate(lines) if not at or line.starts_column or line.column != lines[at - 1].column
    ]
    parts = (lines[start:end] for start, end in pairwise([*starts, len(lines)]))
    places = tuple(Place(page.number, around(line.place for line in part)) for part in parts)
    if is_caption(lines):
        return Caption(spans, places=places)
    if lines[0].is_heading:
        return Heading(spans, heading_level(lines[0], page.em), _size(lines[0], page), places=places)
    paragraph = Paragraph(spans, places=places)
    if lines[0].kind == "algorithm":
        return paragraph
    if lines[1:] and lines[0].kind == "code" and all(isinstance(span, Text) for span in spans):
        return Code(_as_typed(lines), places=places)
    return as_footnote(paragraph, lines, page, f"{page.number}-{index}") or paragraph


def _size(line: Line, page: PageContent) -> float:
    """That of its type, against the page's shorter side."""
    scale = dist(line.place[:2], line.place[2:]) / max(dist(line.box[:2], line.box[2:]), 1)
    return round(float(line.size * scale / max(min(page.size), 1)), _DECIMALS)


def _as_typed(lines: Lines) -> str:
    """Indent each line of code by as many characters as fit before it."""
    left = min(line.box[0] for line in lines)
    pitch = max(median((line.box[2] - line.box[0]) / max(len(line.text), 1) for line in lines), 1)
    return "\n".join(" " * round((line.box[0] - left) / pitch) + line.text for line in lines)


def _rows(grid: Grid, page: int) -> Iterator[tuple[Cell, ...]]:
    """Unless some cells are known to be headers, those of the first row are, with the rows that they reach or span."""
    is_known = any(cell.is_header for row in grid.rows for cell in row)
    heading = (
        0 if is_known else max((max(cell.row_span, 1 + (cell.column_span > 1)) for cell in grid.rows[0]), default=1)
    )
    for index, row in enumerate(grid.rows):
        yield tuple(
            Cell(_cell_spans(cell, page), cell.row_span, cell.column_span, cell.is_header or index < heading)
            for cell in row
        )


def _cell_spans(cell: GridCell, page: int) -> Spans:
    """Leave out the dots that lead from its words to the next column."""
    spans = spans_from(cell.lines, page)
    leader = _LEADER.search(text_of(spans))
    return split_at(spans, leader.start())[0] if leader else spans


def _furniture(marginal: Marginal, page: PageContent) -> Furniture:
    return Furniture(marginal.text, places=(Place(page.number, marginal.place),))
