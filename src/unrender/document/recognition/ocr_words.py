"""The words of a line of prose, by OCR. Lengths are in ems."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.document.model.content import OBJECT
from unrender.document.recognition.strips import Strip
from unrender.document.recognition.words import Word
from unrender.runtime.backend import Character
from unrender.util.text import is_full_width

_SPACE = 0.2
_SURE, _FEWEST_SURE = 0.9, 4  # OCR's confidence in characters that are kept though unread ink touches them
_WIDE_GAP, _WIDE_GAP_IN_CHINESE = 0.5, 1.2
_OVER_SMALL = 1.17  # the least height of a capital, over that of a small capital
_FEWEST_PIECES, _TALLER_ONES = 4, 75  # of a word in small capitals; and the percentile of their heights that counts


def ocr_words(
    strip: Strip, characters: Sequence[Character], formulas: Sequence[tuple[float, float]] = ()
) -> list[Word]:
    """Make words of what was read on a line, whose formulas lay between these columns. An unread one is `OBJECT`."""
    words = _grouped(_with_unread(strip, characters), strip.inked, strip.em, formulas)
    return [word._replace(text=OBJECT) if OBJECT in word.text else word for word in words]


def _with_unread(strip: Strip, characters: Sequence[Character]) -> Sequence[Character]:
    """Put `OBJECT` on ink that no character accounts for. The rest of its word goes with it, unless that is sure."""
    if not len(unread := strip.unread(characters)):
        return characters
    inked, marks = np.array(strip.inked), list[Character]()
    places, chances = np.array([(read.x, read.probability) for read in characters]).reshape(-1, 2).T
    is_kept = np.ones(len(characters), np.bool_)
    for word in np.split(inked, np.flatnonzero(inked[1:, 0] - inked[:-1, 1] > _SPACE * strip.em) + 1):
        if (is_unread := np.searchsorted(unread, word[:, 0]) < np.searchsorted(unread, word[:, 1])).any():
            is_inside = (places >= word[0, 0]) & (places < word[-1, 1])
            if (chances[is_inside] > _SURE).sum() < _FEWEST_SURE:
                is_kept[is_inside], is_unread[:] = False, True
            marks += [Character(OBJECT, middle, 0.0) for middle in word[is_unread].mean(1).tolist()]
    return sorted([*compress(characters, is_kept), *marks], key=lambda read: read.x)


def _grouped(
    characters: Sequence[Character],
    inked: Sequence[tuple[int, int]],
    em: float,
    formulas: Sequence[tuple[float, float]],
) -> list[Word]:
    """Cut characters into words: at a space that was read, at a formula, and at a gap too wide for anything else."""
    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    shown = [(index, character) for index, character in enumerate(characters) if not character.text.isspace()]
    if not shown:
        return []
    words = [Word(shown[0][1].text, inked[0][0], inked[-1][1], confidence=_confidence(shown[0][1]))]
    for (last, before), (index, after) in pairwise(shown):
        between = [gap for gap in gaps if before.x < (gap[0] + gap[1]) / 2 <= after.x]
        left, right = max(between, key=lambda gap: gap[1] - gap[0], default=((before.x + after.x) / 2,) * 2)
        has_formula = any(left < (start + end) / 2 < right for start, end in formulas)
        is_wide = (
            right - left
            > (_WIDE_GAP_IN_CHINESE if any(map(is_full_width, before.text + after.text)) else _WIDE_GAP) * em
        )
        unread = (before.text + after.text).count(OBJECT)  # unread words that follow one another are one
        if has_formula or (unread < 2 and (unread or is_wide or index > last + 1)):
            words[-1] = words[-1]._replace(right=left)
            words.append(Word(after.text, right, inked[-1][1], confidence=_confidence(after)))
        else:
            confidence = min(words[-1].confidence or 0.0, _confidence(after))
            words[-1] = words[-1]._replace(text=words[-1].text + after.text, confidence=confidence)
    return words


def _confidence(character: Character) -> float:
    return round(float(character.probability), 4)


def as_typed(text: str, boxes: NDArray[np.integer]) -> str:
    """Mend a word whose pieces of ink are a capital and then small ones, which OCR reads in any mixture of cases."""
    heights = (boxes[:, 3] - boxes[:, 1])[np.argsort(boxes[:, 0])]
    heights = heights[heights > heights.max(initial=0) / 2]
    has_capitals = text[0].isupper() and sum(map(str.isupper, text)) > 2
    if (
        has_capitals
        and len(heights) >= _FEWEST_PIECES
        and heights[0] > _OVER_SMALL * np.percentile(heights[1:], _TALLER_ONES)
    ):
        return re.sub(r"\w{2,}", lambda letters: letters[0].capitalize(), text)
    return text
