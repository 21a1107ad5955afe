"""Put the spaces between a line's words and formulas. Lengths are in ems."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unrender.document.model.content import Part
from unrender.document.model.spans import Text
from unrender.document.recognition.bars import BAR

BLANK, DOTS = "____", "…"  # a line to fill in; and a dotted one, which may also lead to a number
# The least gap in the ink that is a space: between a formula and a word, its punctuation, or anything else.
_BESIDE_WORD, _BESIDE_PUNCTUATION, _SPACE = 0.08, 0.45, 0.17
_CLOSING, _OPENING = tuple(",.;:!?)]}’”-–%，。；：、）"), tuple("([{‘“-–（，。；：、")
_SUFFIXES = ("s", "th")


class Placed(NamedTuple):
    """A part of a line, between two columns of pixels."""

    left: float
    right: float
    part: Part
    spaced: bool = True  # from a word before it
    spelt: Text | None = None  # what a formula is written as


def with_spaces(line: Sequence[Placed], em: float) -> Iterator[Part]:
    for before, placed in zip([None, *line], line, strict=False):
        if before and _is_spaced(before, placed, em):
            yield Text(" ")
        yield placed.spelt or placed.part


def _is_spaced(before: Placed, after: Placed, em: float) -> bool:
    texts = [placed.part.text for placed in (before, after) if isinstance(placed.part, Text)]
    if len(texts) > 1 and not {BLANK, DOTS, BAR} & set(texts):
        return after.spaced
    closes = isinstance(after.part, Text) and after.part.text.startswith(_CLOSING)
    opens = isinstance(before.part, Text) and before.part.text.endswith(_OPENING)
    is_word = any(text not in _SUFFIXES for text in texts)
    least = _BESIDE_PUNCTUATION if closes or opens else _BESIDE_WORD if is_word else _SPACE
    gap = (after.left - before.right) / em
    return gap > least or (least == _BESIDE_WORD and gap < -least)  # a speck beside the formula went with the word
