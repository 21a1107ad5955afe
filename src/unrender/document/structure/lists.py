"""Nest a page's leaves in lists, by their markers and their indents. Lengths are in ems."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from unrender.document.model.blocks import Block, Display, Item, Leaf, List, Paragraph
from unrender.document.model.content import text_of
from unrender.document.model.page import FlatBlock
from unrender.document.model.patterns import MARKER
from unrender.document.model.spans import split_at

_NESTED = 0.8  # by which an item's text, or an item within it, is indented further than its marker


class Indented(NamedTuple):
    leaf: Leaf
    indent: float = 0.0  # of its first line, from its column's edge


def with_lists(leaves: Sequence[Indented]) -> list[Block]:
    return list(_nested(_with_depths(leaves), 0))


def _with_depths(leaves: Sequence[Indented]) -> Iterator[FlatBlock]:
    indents: list[float] = []  # of the items that are open
    for index, (leaf, indent) in enumerate(leaves):
        outer = [marker_at for marker_at in indents if marker_at < indent - _NESTED]
        if item := _as_item(leaf):
            indents = [*outer, indent]
            yield FlatBlock(item[1], len(indents), item[0])
            continue
        if indents and isinstance(leaf, Paragraph) and isinstance(leaves[index - 1].leaf, Display):
            indents = outer
        elif not (indents and _is_items_display(leaves, index)):
            indents = []
        yield FlatBlock(leaf, len(indents))


def _as_item(leaf: Leaf) -> tuple[str, Paragraph] | None:
    """Take the marker off a paragraph that has one: as printed, or empty for a bullet."""
    if not (isinstance(leaf, Paragraph) and (marker := MARKER.match(text_of(leaf.spans)))):
        return None
    return marker["printed"] or "", Paragraph(split_at(leaf.spans, marker.end())[1], places=leaf.places)


def _is_items_display(leaves: Sequence[Indented], index: int) -> bool:
    """Whether a leaf after an item is a display that goes on with its sentence, or stands between two items."""
    before = leaves[index - 1].leaf
    has_ended = isinstance(before, Paragraph) and text_of(before.spans).rstrip().endswith((".", "。"))
    is_between = any(_as_item(after.leaf) for after in leaves[index + 1 : index + 2])
    return isinstance(leaves[index].leaf, Display) and (is_between or not has_ended)


def _nested(blocks: Iterable[FlatBlock], depth: int) -> Iterator[Block]:
    for is_deeper, group in groupby(blocks, lambda block: block.depth > depth):
        run = list(group)
        if not is_deeper:
            yield from (block.leaf for block in run)
            continue
        starts = [index for index, block in enumerate(run) if block.depth == depth + 1 and block.marker is not None]
        items = (run[start:end] for start, end in pairwise([*starts, len(run)]))
        yield List(tuple(Item(item[0].marker or "", tuple(_nested(item, depth + 1))) for item in items))
