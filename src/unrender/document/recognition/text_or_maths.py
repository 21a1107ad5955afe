"""Tell prose that the finder took for maths: an initial, a page range, a word in capitals."""

import re
from collections.abc import Sequence

from unrender.latex import symbols
from unrender.latex.tokens import CLOSE, is_spacing, symbol_of

_UPRIGHT, _BOLD = (r"\mathrm", r"\text", r"\mathsf", r"\textsf"), (r"\mathbf", r"\textbf")
_MARKS = (*symbols.ACCENTS, r"\underline")
_AS_TEXT = re.compile(r"(?!-[^A-Za-z]*$)(?:[^\W_]|[-.,;:'()\[\] ]|\\[%&])+")
_TUPLE = re.compile(r"[(\[][-\d.]+(?:,[-\d.]+)+[)\]]")
_BOLD_WORD = 3  # letters; fewer may be vectors or matrices


def is_only_text(tokens: Sequence[str]) -> bool:
    """Whether a formula would look the same as text, since it has only upright letters, digits and punctuation."""
    shown = [symbol_of(own) for own in tokens if not (is_spacing(own) or own == CLOSE or own[:-1] in _MARKS)]
    fonts = [symbol.font for symbol in shown if symbol.name.isalpha()]
    has_words = sum(font in _BOLD for font in fonts) >= _BOLD_WORD
    if any(font not in _UPRIGHT + _BOLD * has_words for font in fonts) or (CLOSE in tokens and len(fonts) < _BOLD_WORD):
        return False
    text = "".join(symbol.name for symbol in shown)
    return bool(_AS_TEXT.fullmatch(text.replace("C++", "C"))) and not _TUPLE.fullmatch(text)
