"""Group a text layer's glyphs by the order in which they were drawn. A group is given by its places in that order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unrender.inputs.page import RULE, Glyph

_WIDEST_SPACE, _WIDEST_OVERLAP = 0.6, 0.3  # ems
SAME_BASELINE, NEARLY_LEVEL = 0.05, 0.1  # ems between two baselines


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
