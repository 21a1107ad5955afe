"""Divide a list into runs that a program can number, and lay an algorithm's steps in one."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from unrender.document.model.blocks import Item, List, Paragraph
from unrender.writers.manuscript.heads import step_head
from unrender.writers.manuscript.numbers import Count, count_of
from unrender.writers.manuscript.parts import Entry, Items


def counted(entries: Iterable[Entry]) -> list[Items]:
    """A new list begins wherever a marker is not the one that comes next."""
    lists: list[tuple[Count | None, list[Entry]]] = []
    expected: Count | str | None = None
    for entry in entries:
        count = count_of(entry.marker, expected if isinstance(expected, Count) else None)
        if (count or entry.marker) != expected:
            lists.append((count, []))
        lists[-1][1].append(entry)
        expected = count.next if count else entry.marker
    return [Items(first, tuple(run)) for first, run in lists]


def steps_of(items: Iterable[Item], indent: int = 0) -> Iterator[tuple[Item, int]]:
    """Yield each step with how far it is indented. Its marker is its number, or a space, for it has no bullet."""
    for item in items:
        marker, blocks = item.marker, item.blocks
        if not marker and blocks and isinstance(first := blocks[0], Paragraph) and (head := step_head(first.spans)):
            marker, blocks = head.number + head.end, (Paragraph(head.rest, places=first.places), *blocks[1:])
        for is_nested, group in groupby(blocks, lambda block: isinstance(block, List)):
            if is_nested:
                nested = (step for inner in group if isinstance(inner, List) for step in inner.items)
                yield from steps_of(nested, indent + 1)
            else:
                yield Item(marker or " ", tuple(group)), indent
                marker = ""
