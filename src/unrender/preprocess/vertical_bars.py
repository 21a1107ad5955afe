"""Cut away upright bars that are no part of a formula: that of a quotation, and an editor's caret.

Lengths are in ems, the size of the type.
"""

from collections.abc import Callable

import numpy as np

from unrender.preprocess.ops import Pixels, bounds, runs, trimmed

_THINNEST_BAR, _THICKEST_BAR, _BAR_GAP = 0.16, 0.6, 0.3
_LOWEST_CARET = 0.85
_PALE = 240  # darker than this


def remove_quotation_bar(pixels: Pixels, em: float) -> Pixels:
    """Cut off a bar on the left that is solid, thicker than a bracket, and as tall as what it marks."""
    marked = pixels < _PALE
    pieces = runs(marked.max(0), _BAR_GAP * em)
    if len(pieces) < 2:
        return pixels
    bar = marked[:, slice(*pieces[0])]
    ink = 255 - pixels[len(bar) // 2, slice(*pieces[0])].astype(float)
    thickness = ink.sum() / max(ink.max(), 1)  # the blurred rims of a thin stroke count for little
    is_bar = len(bar) > em and _THINNEST_BAR * em < thickness < _THICKEST_BAR * em and bar.mean() > 0.9
    return trimmed(pixels[:, pieces[0][1] + 1 :]) if is_bar else pixels


def remove_caret(pixels: Pixels, em: float, read: Callable[[Pixels], list[str]]) -> Pixels:
    """Cut off a caret at either end: a thin rectangle of one shade, with no bar or angle bracket to pair with.

    Type is smoothed, so its own bars are paler at their ends or sides.
    """
    marked = pixels < _PALE
    pieces = runs(marked.max(0))
    if len(pieces) < 2:
        return pixels
    for (start, end), kept in ((pieces[-1], slice(pieces[-1][0])), (pieces[0], slice(pieces[0][1], None))):
        rows = bounds(marked[:, start:end])[0]
        line, beside = pixels[rows, start:end], marked[rows, kept]
        is_caret = len(line) > _LOWEST_CARET * em and end - start < _THINNEST_BAR * em and not np.ptp(line)
        if is_caret and beside.mean(0).max() < 0.9 and _is_smoothed(rest := trimmed(pixels[:, kept])):
            latex = "".join(read(rest))
            if latex and latex.count(r"\langle") + latex.count("<") == latex.count(r"\rangle") + latex.count(">"):
                return rest
    return pixels


def _is_smoothed(pixels: Pixels) -> bool:
    return len(np.unique(pixels)) > 2
