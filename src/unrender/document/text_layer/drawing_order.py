"""Group a text layer's glyphs by the order in which they were drawn. A group is given by its places in that order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.inputs.page import RULE, Glyph

_WIDEST_SPACE, _WIDEST_OVERLAP = 0.6, 0.3  # ems
SAME_BASELINE, NEARLY_LEVEL = 0.05, 0.1  # ems between two baselines
_FULL_RETURN, _SAME_START = 8.0, 2.5  # ems from a line's end back to the next one's start, and between their starts
_LEADING = 0.8, 2.0  # ems


def gap_between(first: Glyph, second: Glyph) -> float:
    """In ems."""
    return (second.x - first.x - first.advance) / max(first.size, second.size, 1)


def rows_of(glyphs: Sequence[Glyph]) -> list[list[int]]:
    """Cut the glyphs, as they were drawn, into rows. Only a short rule, which may be an underscore, is in one."""
    rows: list[list[int]] = []
    for index, glyph in enumerate(glyphs):
        first = glyphs[rows[-1][0]] if rows else glyph
        em = max(first.size, glyph.size)
        is_beside = rows and abs(glyph.baseline - first.baseline) < 0.5 * em and glyph.x >= first.x
        if is_beside and (glyph.text != RULE or glyph.advance < em):
            rows[-1].append(index)
        elif glyph.text != RULE:
            rows.append([index])
    return rows


def line_numbers(glyphs: Sequence[Glyph], rows: Sequence[list[int]], is_word: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Number each glyph's line of prose, with all that rises or drops in it. Only a line and the next differ by one."""
    steps, start = np.zeros(len(glyphs), np.intp), glyphs[0]
    for row in rows[1:]:
        first, em = glyphs[row[0]], max(glyphs[row[0]].size, 1)
        drop = (first.baseline - start.baseline) / em
        if is_word[row].any() and (glyphs[row[0] - 1].x - first.x > _FULL_RETURN * em or abs(drop) > _LEADING[1]):
            is_next = _LEADING[0] < drop < _LEADING[1] and abs(first.x - start.x) < _SAME_START * em
            steps[row[0]], start = 1 if is_next else 2, first
    return steps.cumsum()


def phrases_of(glyphs: Sequence[Glyph]) -> list[range]:
    """Find the runs of glyphs that follow one another on one baseline, a space apart at most."""
    x, baseline, advance, size = np.array([(glyph.x, glyph.baseline, glyph.advance, glyph.size) for glyph in glyphs]).T
    gaps = (x[1:] - x[:-1] - advance[:-1]) / size[1:].clip(1)
    is_next = (
        (np.abs(np.diff(baseline)) < SAME_BASELINE * size[1:]) & (gaps > -_WIDEST_OVERLAP) & (gaps < _WIDEST_SPACE)
    )
    return [range(*ends) for ends in pairwise([0, *(np.flatnonzero(~is_next) + 1).tolist(), len(glyphs)])]


def text_as_drawn(glyphs: Sequence[Glyph]) -> str:
    return "".join(" " * glyph.spaced + glyph.text for glyph in glyphs if glyph.text != RULE).strip()
