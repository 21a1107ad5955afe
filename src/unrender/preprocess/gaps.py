"""Narrow the blank gaps in a formula that are too wide for the network."""

from itertools import pairwise

import numpy as np

from unrender.preprocess.ink import INKED
from unrender.preprocess.ops import Pixels, runs

_WIDEST = 5.0  # ems; across more, the network may not see what follows, or may never stop writing spaces


def narrow_gaps(pixels: Pixels, em: float) -> Pixels:
    """Drop the middle of each wide run of blank columns. Without one, the same array comes back."""
    widest = round(_WIDEST * em)
    pieces = runs(pixels.min(0) < INKED, widest + 1)
    spare = [np.arange(end + widest // 2, start - (widest + 1) // 2) for (_, end), (start, _) in pairwise(pieces)]
    return np.delete(pixels, np.concatenate(spare), 1) if spare else pixels
