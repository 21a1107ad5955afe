"""Nest a page's leaves in lists, by their markers and their indents. Lengths are in ems."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from unrender.document.model.blocks import Block, Display, Environment, Item, Leaf, List, Paragraph
from unrender.document.model.content import text_of
from unrender.document.model.page import FlatBlock
from unrender.document.model.patterns import MARKER
from unrender.document.model.spans import split_at
from unrender.document.structure.algorithms import PREAMBLE, STEP_NUMBER

_NESTED = 0.8  # by which an item's text, or an item within it, is indented further than its marker
_NESTED_STEP = 0.5
_ALIGNED = 0.25  # the most between where an item's text begins, and where a further paragraph of it does


class Indented(NamedTuple):
    """A leaf, and where it begins from its column's edge."""

    leaf: Leaf
    indent: float = 0.0  # of its first line
    after_marker: float = 0.0  # of that line's second word
    least: float = 0.0  # of all its lines
    is_step: bool = False  # of an algorithm


def with_lists(leaves: Sequence[Indented]) -> list[Block]:
    found: list[Block] = []
    for are_steps, run in groupby(leaves, lambda leaf: leaf.is_step):
        if are_steps:
            found.append(Environment("algorithm", tuple(_nested(_steps(run), 0))))
        else:
            found += _nested(_with_depths(list(run)), 0)
    return found


def _steps(leaves: Iterable[Indented]) -> Iterator[FlatBlock]:
    """A step is nested by where its words begin. Its number counts through all levels, so it stays in its text."""
    indents: list[float] = []
    for leaf, indent, after_marker, *_ in leaves:
        if not isinstance(leaf, Paragraph) or (not indents and PREAMBLE.match(text_of(leaf.spans))):
            yield FlatBlock(leaf, len(indents))
            continue
        start = after_marker if STEP_NUMBER.match(text_of(leaf.spans)) else indent
        indents = [*(outer for outer in indents if outer < start - _NESTED_STEP), start]
        yield FlatBlock(leaf, len(indents), "")


def _with_depths(leaves: Sequence[Indented]) -> Iterator[FlatBlock]:
    opened: list[Indented] = []  # the items that are open
    for index, here in enumerate(leaves):
        outer = [item for item in opened if item.indent < here.indent - _NESTED]
        if item := _as_item(here.leaf):
            opened = [*outer, here]
            yield FlatBlock(item[1], len(opened), item[0])
            continue
        if opened and isinstance(here.leaf, Paragraph):
            follows_display = isinstance(leaves[index - 1].leaf, Display)
            is_aligned = any(abs(item.after_marker - here.least) < _ALIGNED for item in outer)
            opened = [item for item in outer if item.indent < here.least - _NESTED and (follows_display or is_aligned)]
        elif not (opened and _is_items_display(leaves, index, opened[-1])):
            opened = []
        yield FlatBlock(here.leaf, len(opened))


def _as_item(leaf: Leaf) -> tuple[str, Paragraph] | None:
    """Take the marker off a paragraph that has one: as printed, or empty for a bullet."""
    if not (isinstance(leaf, Paragraph) and (marker := MARKER.match(text_of(leaf.spans)))):
        return None
    return marker["printed"] or "", Paragraph(split_at(leaf.spans, marker.end())[1], places=leaf.places)


def _is_items_display(leaves: Sequence[Indented], index: int, item: Indented) -> bool:
    """Whether a leaf after an item is a display that goes on with its sentence, or after which the list goes on."""
    before = leaves[index - 1].leaf
    has_ended = isinstance(before, Paragraph) and text_of(before.spans).rstrip().endswith((".", "。"))
    after = next((after for after in leaves[index + 1 :] if not isinstance(after.leaf, Display)), None)
    goes_on = after is not None and (_as_item(after.leaf) or abs(after.least - item.after_marker) < _ALIGNED)
    return isinstance(leaves[index].leaf, Display) and bool(goes_on or not has_ended)


def _nested(blocks: Iterable[FlatBlock], depth: int) -> Iterator[Block]:
    for is_deeper, group in groupby(blocks, lambda block: block.depth > depth):
        run = list(group)
        if not is_deeper:
            yield from (block.leaf for block in run)
            continue
        starts = [index for index, block in enumerate(run) if block.depth == depth + 1 and block.marker is not None]
        items = (run[start:end] for start, end in pairwise([*starts, len(run)]))
        yield List(tuple(Item(item[0].marker or "", tuple(_nested(item, depth + 1))) for item in items))
