"""Make one glyph of those that are drawn over each other, for a shadow, an outline or want of a bold font."""

import unicodedata
from collections.abc import Sequence
from itertools import product

from unrender.inputs.font_encodings import is_extension
from unrender.inputs.page import RULE, Glyph

_SAME_PLACE, _THICKER = 0.08, 0.01  # ems between two pens; and the least that makes a stroke look bold
_CELL = 8  # pixels on a side of the squares in which glyphs are looked up
_AROUND = tuple(product((0, -1, 1), repeat=2))


def without_repeats(glyphs: Sequence[Glyph]) -> tuple[Glyph, ...]:
    kept: list[Glyph] = []
    places: dict[tuple[str, float, float], int] = {}
    for glyph in glyphs:
        has_mark = any(unicodedata.category(character)[0] == "M" for character in glyph.text)  # which stack in place
        if not (glyph.hidden or glyph.text == RULE or has_mark):
            x, y = glyph.x // _CELL, glyph.baseline // _CELL
            near = next((places[key] for dx, dy in _AROUND if (key := (glyph.text, x + dx, y + dy)) in places), None)
            if near is not None and not is_extension(glyph.font):
                first = kept[near]
                shift = max(abs(first.x - glyph.x), abs(first.baseline - glyph.baseline))
                if shift < _SAME_PLACE * glyph.size:
                    kept[near] = first._replace(bold=first.bold or shift > _THICKER * glyph.size)
                    continue
            places[glyph.text, x, y] = len(kept)
        kept.append(glyph)
    return tuple(kept)
