"""Find the slivers of other lines at a crop's top and bottom edge.

A limit or an accent may lie in the same rows as a sliver, and in a close crop it looks like one. So the ink that may
be the formula's is offered back, for the network to judge. Lengths are in ems, the size of the type.
"""

from typing import NamedTuple

import numpy as np

from unrender.preprocess.background import CleanImage
from unrender.preprocess.components import connected_to
from unrender.preprocess.ink import INKED
from unrender.preprocess.ops import Mask, Pixels, bounds, min_max_filter, runs, trimmed

_SOLID = 150  # darker than this
_WORD_GAP, _SMALLEST_SYMBOL = 0.35, 0.25
_OVERHANG = 0.6  # of a limit, beyond the rest of its formula
_ATTACHED = 0.55  # a limit lies closer to its operator
# The odds that ink is the formula's: whole and beside it; beside it but touching the edge; and elsewhere.
_WHOLE_PRIOR, _TOUCHING_PRIOR, _APART_PRIOR = 10.0, 3.0, 0.1


class Slivers(NamedTuple):
    removed: Pixels  # the image without them
    uncut: Pixels  # without only the strokes that the edge cuts
    restorable: tuple[tuple[Pixels, float], ...]  # with some or all of their ink, and the odds that this is right


def find_slivers(image: CleanImage, em: float) -> Slivers | None:
    pixels, (top, bottom, left, right) = image
    start = _sliver_rows(pixels, em, left, right) if top else 0
    end = len(pixels) - (_sliver_rows(pixels[start:][::-1], em, left, right) if bottom else 0)
    if (start, end) == (0, len(pixels)):
        return None
    inked = pixels < INKED
    sliver, cut, whole, attached = (np.zeros_like(inked) for _ in range(4))
    for way, rows in ((1, start), (-1, len(pixels) - end)):
        if rows:
            seen = inked[::way]
            sliver[::way][:rows], cut[::way][:rows] = seen[:rows], connected_to(seen[:rows], row=0)
            whole[::way][:rows] = _attached_words(seen[:rows] & ~cut[::way][:rows], seen[rows:], em)
            attached[::way][:rows] = _attached_words(seen[:rows], seen[rows:], em)
    is_attached = np.array_equal(attached, sliver)  # then the edge may have cut the formula's own limits
    restorable = [(_erased(pixels, sliver & ~whole), 1.0 if is_attached else _WHOLE_PRIOR)] if whole.any() else []
    own, rest = bounds(sliver)[1], bounds(inked[start:end])[1]
    if max(rest.start - own.start, own.stop - rest.stop) < _OVERHANG * em:  # or it is a line of text
        restorable.append((pixels, _TOUCHING_PRIOR if is_attached else _APART_PRIOR))
    return Slivers(pixels[start:end], _erased(pixels, cut), tuple(restorable))


def _sliver_rows(pixels: Pixels, em: float, left: bool, right: bool) -> int:
    """Count the rows at the top that are a sliver. The first band of ink touches the image's edge."""
    inked = pixels < INKED
    bands = runs(inked.max(1), 0.24 * em)
    if len(bands) < 2:
        return 0
    (_, height), (start, _) = bands[:2]
    own, rest = bounds(inked[:height])[1], bounds(inked[start:])[1]
    if height >= max(end - begin for begin, end in bands[1:]) or inked[start : start + 2, own].any(0).mean() > 0.95:
        return 0  # it is the formula itself, or it stands on a fraction's bar
    rest_is_close = left and right and rest.start < 2 and rest.stop > inked.shape[1] - 2
    is_cut_at_the_side = (left and own.start < 2 < rest.start) or (right and own.stop > inked.shape[1] - 2 > rest.stop)
    if left and right:
        gap, overhang = start - height, min(rest.start - own.start, own.stop - rest.stop)
        is_cut_through = len(runs(pixels[0] < _SOLID)) > (own.stop - own.start) / em
        is_sliver = height < 0.55 * em and gap > (0.45 if rest_is_close else 0.3) * em
        is_sliver |= height < 1.1 * em and overhang > em and gap > 0.5 * em
        is_sliver |= height < 0.85 * em and overhang > 0.4 * em and is_cut_through
    else:
        is_sliver = height < (1.1 if is_cut_at_the_side else 0.62) * em
    return start - 1 if is_sliver else 0


def _attached_words(band: Mask, below: Mask, em: float) -> Mask:
    """Keep the groups of symbols in a band that have ink of the formula close under them."""
    kept = np.zeros_like(band)
    for start, end in runs(band.max(0), _WORD_GAP * em):
        rows = bounds(band[:, start:end])[0]
        reach = max(round(_ATTACHED * em) - (len(band) - rows.stop), 0)
        if max(rows.stop - rows.start, end - start) > _SMALLEST_SYMBOL * em and below[:reach, start:end].any():
            kept[:, start:end] = band[:, start:end]
    return kept


def _erased(pixels: Pixels, ink: Mask) -> Pixels:
    """Whiten some ink, with its faint rim."""
    rim = (min_max_filter(ink.astype(np.uint8), 3, np.maximum) > 0) & (pixels >= INKED)
    return trimmed(np.where(ink | rim, np.uint8(255), pixels))
