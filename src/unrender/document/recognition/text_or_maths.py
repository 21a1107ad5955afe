"""Settle whether ink is prose or maths, once it has been read: the one place that may overrule the finder's labels.

What the finder took for maths may be an initial, a page range or a word in capitals. What it took for prose may be a
formula's `log` or its bracket, which `formula_ends` tells.
"""

import re
from collections.abc import Sequence

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.region import Region
from unrender.document.model.content import Maths
from unrender.document.model.spans import Picture, Text
from unrender.document.recognition.formula_ends import Item, widened
from unrender.document.recognition.spaces import Placed
from unrender.document.text_layer.layer import TextLayer
from unrender.latex import symbols
from unrender.latex.tokens import CLOSE, is_spacing, symbol_of

_UPRIGHT, _BOLD = (r"\mathrm", r"\text", r"\mathsf", r"\textsf"), (r"\mathbf", r"\textbf")
_MARKS = (*symbols.ACCENTS, r"\underline")
_AS_TEXT = re.compile(r"(?!-[^A-Za-z]*$)(?:[^\W_]|[-.,;:'()\[\] ]|\\[%&])+")
_ABBREVIATION = re.compile(r"C\+\+|(?<=[A-Za-z])/(?=[A-Za-z])")
_TUPLE = re.compile(r"[(\[][-\d.]+(?:,[-\d.]+)+[)\]]")
_BOLD_WORD = 3  # letters; fewer may be vectors or matrices


def is_better_as_prose(part: Maths | Picture, pieces: Indices, line: Region, layer: TextLayer | None) -> bool:
    """Whether what was read as a formula in a line is better read as words."""
    is_text = isinstance(part, Maths) and is_only_text(part.tokens)
    if not (layer and layer.covered[pieces].all()):
        return is_text
    has_maths = (layer.maths_evidence[pieces] > 0).any()
    return not has_maths and (is_text or layer.is_in_prose_font(pieces, line.pieces))


def with_ends_moved(
    page: LabelledInk, line: Region, formulas: list[Indices], read: Sequence[Placed]
) -> list[Indices] | None:
    """Give a line's formulas the words that belong to them. None if there are none."""
    if not (wider := widened([_item(page, line, placed) for placed in read], line.size)):
        return None
    taken = [pieces for ends in wider if len(pieces := page.between(*ends, line.pieces))]
    return [formula for formula in formulas if not any(np.isin(formula, other).any() for other in taken)] + taken


def _item(page: LabelledInk, line: Region, placed: Placed) -> Item:
    left, right, part, *_ = placed
    if not isinstance(part, Text):
        return Item(left, right, tokens=part.tokens if isinstance(part, Maths) else ())
    pieces = page.between(left, right, line.pieces)
    return Item(left, right, part.text, chance=page.chance(pieces, MATHS) if len(pieces) else 0.0)


def is_only_text(tokens: Sequence[str]) -> bool:
    """Whether a formula would look the same as text, since it has only upright letters, digits and punctuation."""
    shown = [symbol_of(token) for token in tokens if not (is_spacing(token) or token == CLOSE or token[:-1] in _MARKS)]
    fonts = [symbol.font for symbol in shown if symbol.name.isalpha()]
    has_words = sum(font in _BOLD for font in fonts) >= _BOLD_WORD
    if any(font not in _UPRIGHT + _BOLD * has_words for font in fonts) or (CLOSE in tokens and len(fonts) < _BOLD_WORD):
        return False
    text = "".join(symbol.name for symbol in shown)
    return bool(_AS_TEXT.fullmatch(_ABBREVIATION.sub("C", text))) and not _TUPLE.fullmatch(text)
