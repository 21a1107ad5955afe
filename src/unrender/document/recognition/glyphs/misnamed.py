"""Notice a font of maths whose glyphs bear the names of others.

Programs that save a PDF anew may mix up the names in TeX's fonts: Ghostscript 9.55 calls `|` a club and `.` a triangle.
The network knows every glyph of these fonts, so where it is sure of quite another symbol, the name is what is wrong.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from unrender.document.recognition.glyphs.signs import Shape, Sign
from unrender.inputs.font_encodings import is_italic_font, is_symbol_font
from unrender.inputs.page import UNKNOWN, Glyph, Page

_WIDE = frozenset("♣♢♦♡♠▷◁→←↔↗↘↖↙⇐⇒⇔≃∝∞∈∋ωεϑϖϱφ")
_NARROW, _SAME_PLACE = 0.2, 0.1  # ems: the width of a bar or a dot, and between the pens of two glyphs


def contradicted_font(refuted: Sequence[Sign]) -> str | None:
    """Find a font whose other names cannot be trusted either, now that some signs' are refuted."""
    return next((sign.shape.font for sign in refuted if _may_be_misnamed(sign.shape)), None)


def misnamed_font(glyphs: Sequence[Glyph]) -> str | None:
    """Find a font that gives the name of a wide symbol to a bar or a dot."""
    narrow = (glyph for glyph in glyphs if glyph.box[2] - glyph.box[0] < _NARROW * glyph.size and glyph.upright)
    return next((glyph.font for glyph in narrow if glyph.text in _WIDE and _may_be_misnamed(glyph)), None)


def with_negations(page: Page) -> Page:
    """Name the stroke of `≠`, which Ghostscript calls `±`. No `±` is overprinted by the sign after it."""
    glyphs = list(page.glyphs)
    for index, (glyph, after) in enumerate(pairwise(page.glyphs)):
        if glyph.text == "±" and _is_overprinted(glyph, after) and _may_be_misnamed(glyph):
            glyphs[index] = glyph._replace(text="\u0338", advance=0.0)
    return page if glyphs == list(page.glyphs) else replace(page, glyphs=tuple(glyphs))


def without_names(page: Page, font: str) -> Page:
    glyphs = (
        glyph._replace(text=UNKNOWN) if glyph.font == font and _may_be_misnamed(glyph) else glyph
        for glyph in page.glyphs
    )
    return replace(page, glyphs=tuple(glyphs))


def _is_overprinted(glyph: Glyph, by: Glyph) -> bool:
    return math.dist((glyph.x, glyph.baseline), (by.x, by.baseline)) < _SAME_PLACE * glyph.size


def _may_be_misnamed(glyph: Glyph | Shape) -> bool:
    is_of_tex = is_symbol_font(glyph.font) or is_italic_font(glyph.font)
    return is_of_tex and glyph.text != UNKNOWN and not _is_latin(glyph.text)


def _is_latin(text: str) -> bool:
    return text.isascii() and text.isalnum()
