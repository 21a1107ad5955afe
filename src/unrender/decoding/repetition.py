"""Tell a search that is caught in a loop."""

from collections.abc import Sequence

import numpy as np

from unrender.latex.tokens import MAX_TOKENS
from unrender.preprocess.ops import runs

ENDLESS = f"found no formula that it can read within {MAX_TOKENS:,} tokens; crop the picture to one formula"
_LOOP, _LONGEST_PERIOD = 300, 12  # tokens
_MOST_QQUADS = 64  # in one row: 128 em, over three times a page's line


def is_stuck(tokens: Sequence[str]) -> bool:
    """Whether a few tokens repeat for longer than in any formula. A search can fall out of such a loop by chance.

    One that is lost in a gap varies its loop, but fills the row with spaces.
    """
    if any(line.count(r"\qquad") > _MOST_QQUADS for line in " ".join(tokens).split(r" \\ ")):
        return True
    if len(tokens) < _LOOP:
        return False
    row = np.array(tokens)
    repeats = (runs(row[period:] == row[:-period]) for period in range(1, _LONGEST_PERIOD + 1))
    return any(end - start >= _LOOP for stretches in repeats for start, end in stretches)
