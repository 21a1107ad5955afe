"""Tell the ligatures of `f` by their shape, in upright type. Lengths are in ems, and heights above the baseline."""

import numpy as np

from unrender.inputs.page import Glyph
from unrender.preprocess.ops import Mask, Pixels, runs

_TALL, _ON_BASELINE = (0.62, 0.85), 0.04
_STEMS = (0.12, 0.2, 0.3)  # where nothing else is
_CROSSBAR, _OVERHANG = (0.36, 0.56), 0.03  # where it lies, and how far to the left of the first stem it reaches
_BELOW_DOT = (0.42, 0.62)
_HOOK = 0.13  # by which the head of an `f` reaches past its stem
_SHARED = 0.04  # of its box, into which the next letter may reach
_WIDEST_STEM, _MOST_STEMS = 0.17, 3
_LEAST_CONTRAST = 48  # greys


def ligature_of(glyph: Glyph, pixels: Pixels) -> str | None:
    """It has two or three straight stems, and a crossbar. The last has a hook, a dot or neither."""
    left, top, right, bottom = (max(round(edge), 0) for edge in glyph.box)
    greys, em = pixels[top:bottom, left:right], glyph.size
    is_placed = (
        _TALL[0] < (glyph.baseline - top) / em < _TALL[1] and abs(glyph.box[3] - glyph.baseline) < _ON_BASELINE * em
    )
    if not (is_placed and greys.size and np.ptp(greys) > _LEAST_CONTRAST):
        return None
    ink = greys < (int(greys.min()) + int(greys.max())) / 2

    def between(low: float, high: float) -> Mask:
        first, last = (max(round(glyph.baseline - height * em) - top, 0) for height in (high, low))
        return ink[first : last + 1]

    end = right - left - round(_SHARED * em)
    stems, *higher = (
        np.array(runs(between(height, height)[:, :end].max(0, initial=False))).reshape(-1, 2) for height in _STEMS
    )
    is_straight = all(other.shape == stems.shape and np.abs(other - stems).max(initial=0) <= 1 for other in higher)
    if not (is_straight and 1 < len(stems) <= _MOST_STEMS and np.diff(stems).max() < _WIDEST_STEM * em):
        return None
    crossbar = between(*_CROSSBAR)[:, max(stems[0, 0] - max(round(_OVERHANG * em), 1), 0) : stems[-2, 1] + 2]
    if not (stems[0, 0] and crossbar.all(1).any()):
        return None
    if right - left - stems[-1, 1] > _HOOK * em:
        return "f" * len(stems)
    is_dotted = not between(*_BELOW_DOT)[:, stems[-1, 0] : stems[-1, 1]].any(1).all()
    return "f" * (len(stems) - 1) + ("i" if is_dotted else "l")
