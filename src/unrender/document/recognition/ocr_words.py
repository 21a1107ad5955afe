"""The words of a line of prose, by OCR. Lengths are in ems."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.document.recognition.words import Word
from unrender.preprocess.ops import Pixels, runs
from unrender.runtime.backend import Character
from unrender.runtime.ocr import read_line
from unrender.util.text import is_full_width

_INKED = 160  # the palest grey
_BESIDE_INK, _AT_ENDS = 0.3, 0.2  # of paper that is kept
_ABOVE, _BELOW, _PADDING = 1.0, 0.4, 1.5  # the baseline; and the paper that is added so that both are there
_SQUEEZE = 0.85  # narrower letters are read as well, for less; at 0.6 some are lost
_WIDE_GAP, _WIDE_GAP_IN_CHINESE = 0.5, 1.2
_OVER_SMALL = 1.17  # the least height of a capital, over that of a small capital
_FEWEST_PIECES, _TALLER_ONES = 4, 75  # of a word in small capitals; and the percentile of their heights that counts


def ocr_words(pixels: Pixels, em: float, baseline: float, formulas: Sequence[tuple[float, float]] = ()) -> list[Word]:
    """Read the words of a line, black on white, whose formulas have been wiped and lay between these columns.

    The line is read at once, so that each word has its context. Wide gaps are closed first: they cost as much as ink.
    """
    inked = [(int(left), int(right)) for left, right in runs(pixels.min(0) < _INKED)]
    if not inked:
        return []
    kept = np.zeros(pixels.shape[1], bool)
    for left, right in inked:
        kept[max(left - round(_BESIDE_INK * em), 0) : right + round(_BESIDE_INK * em)] = True
    columns = np.flatnonzero(kept)
    margin = round(_PADDING * em)
    top, bottom = (
        min(max(round(baseline + offset * em) + margin, 0), len(pixels) + 2 * margin) for offset in (-_ABOVE, _BELOW)
    )
    line = np.pad(pixels[:, columns], ((margin, margin), (round(_AT_ENDS * em),) * 2), constant_values=255)[top:bottom]
    places = np.arange(len(columns)) + round(_AT_ENDS * em)
    characters = [read._replace(x=float(np.interp(read.x, places, columns))) for read in read_line(line, _SQUEEZE)]
    return _grouped(characters, inked, em, formulas)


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
    words = [Word(shown[0][1].text, inked[0][0], inked[-1][1])]
    for (last, before), (index, after) in pairwise(shown):
        between = [gap for gap in gaps if before.x < (gap[0] + gap[1]) / 2 <= after.x]
        left, right = max(between, key=lambda gap: gap[1] - gap[0], default=((before.x + after.x) / 2,) * 2)
        has_formula = any(left < (start + end) / 2 < right for start, end in formulas)
        is_wide = (
            right - left
            > (_WIDE_GAP_IN_CHINESE if any(map(is_full_width, before.text + after.text)) else _WIDE_GAP) * em
        )
        if has_formula or is_wide or index > last + 1:
            words[-1] = words[-1]._replace(right=left)
            words.append(Word(after.text, right, inked[-1][1]))
        else:
            words[-1] = words[-1]._replace(text=words[-1].text + after.text)
    return words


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
