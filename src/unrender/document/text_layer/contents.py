"""A PDF's rows of dots, as in a table of contents. The finder takes them for drawings, maths or columns."""

import re
from collections.abc import Iterator, Sequence

from unrender.inputs.page import Glyph

_LEADER = re.compile(r"\.{4,}(?=(?:\d{1,4}|[ivx]{1,4})$)")
_DOTS = re.compile(r"\.{5,}")


def find_dots(glyphs: Sequence[Glyph]) -> list[int]:
    """List the places of the full stops that are more in a row than an ellipsis has."""
    runs = _DOTS.finditer("".join(glyph.text[:1] or " " for glyph in glyphs))
    return [place for run in runs for place in range(*run.span())]


def find_entries(glyphs: Sequence[Glyph], rows: Sequence[list[int]]) -> Iterator[tuple[range, list[int]]]:
    """Yield the places of each entry's glyphs, and those of the dots that lead to its page's number."""
    for row in rows:
        if dots := _leader([glyphs[index] for index in row]):
            yield range(row[0], row[-1] + 1), row[dots]


def with_leader_shortened(row: list[Glyph]) -> list[Glyph]:
    dots = _leader(row)
    return [*row[: dots.start], row[dots.start + 1]._replace(text="…"), *row[dots.stop :]] if dots else row


def _leader(row: Sequence[Glyph]) -> slice | None:
    found = _LEADER.search("".join(glyph.text[:1] for glyph in row))
    return slice(*found.span()) if found and found.start() else None
