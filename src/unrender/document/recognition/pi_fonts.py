"""Give their true names to the signs of a publisher's pi font, which may name `±` as `6` and `β` as `b`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from unrender.document.recognition.glyphs.names import may_be_pi_font
from unrender.document.recognition.misspelt import characters_seen
from unrender.inputs.page import Glyph, Page

_MOST_NAMES, _MOST_SUSPECTS = 6, 12  # that such a font shows on a page; and of all such fonts
_CONTEXT, _REACH, _SLACK = 4, 4.0, 0.1  # glyphs and ems on either side that OCR is shown; ems beside a glyph's box
_SURE = 0.8
_SIGNS = frozenset("±×÷=<>≤≥≈+−–-*°†‡αβγδεθλμπστφχωΔΩ")


def with_signs_named(page: Page) -> Page:
    places: dict[str, dict[str, int]] = defaultdict(dict)  # by font and name, a glyph
    for index, glyph in enumerate(page.glyphs):
        if glyph.upright and not glyph.hidden and may_be_pi_font(glyph.font):
            places[glyph.font].setdefault(glyph.text, index)
    sparse = (own for own in places.values() if len(own) <= _MOST_NAMES)
    suspects = [index for own in sparse for name, index in own.items() if name.isascii() and name.isalnum()]
    names = {
        (page.glyphs[index].font, page.glyphs[index].text): sign
        for index in suspects[:_MOST_SUSPECTS]
        if (sign := _sign_seen(page, index))
    }
    glyphs = (glyph._replace(text=names.get((glyph.font, glyph.text), glyph.text)) for glyph in page.glyphs)
    return replace(page, glyphs=tuple(glyphs)) if names else page


def _sign_seen(page: Page, index: int) -> str | None:
    glyph = page.glyphs[index]
    near = _beside(glyph, page.glyphs[max(index - _CONTEXT, 0) : index + _CONTEXT + 1])
    left, right = glyph.box[0] - _SLACK * glyph.size, glyph.box[2] + _SLACK * glyph.size
    seen = [
        read for read in characters_seen(page, near, max(near, key=lambda other: other.size)) if left < read.x < right
    ]
    return seen[0].text if len(seen) == 1 and seen[0].text in _SIGNS and seen[0].probability > _SURE else None


def _beside(glyph: Glyph, others: Sequence[Glyph]) -> list[Glyph]:
    return [
        other
        for other in others
        if other is glyph
        or (
            other.size
            and abs(other.baseline - glyph.baseline) < other.size / 2
            and abs(other.x - glyph.x) < _REACH * other.size
        )
    ]
