"""Take out what a crop holds besides its formula: slivers of other lines, bars, specks, a number, wide gaps.

Lengths are in ems, the size of the type.
"""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.latex.grammar import stack_move
from unrender.latex.tokens import CLOSE, is_spacing
from unrender.preprocess.background import CleanImage
from unrender.preprocess.despeckle import despeckle
from unrender.preprocess.ink import INKED
from unrender.preprocess.ops import Pixels, bounds, runs, trimmed
from unrender.preprocess.vertical_bars import without_bar, without_caret

_NUMBER = re.compile(r"\((?:[A-Z]{1,3}[.-]?)?\d+(?:[.-]\d+)*[.-]?[a-z]?'*\)")
_FONTS_AND_SPACES = re.compile(r"\\(?:math[a-z]+|text[a-z]*|left|right|big[lr]|[,;!])|[{} ]")
_NUMBER_GAP, _NUMBER_WIDTH, _NUMBER_HEIGHT = 1.4, 5.0, 1.4
_WIDEST_GAP = 5.0  # across a wider one, the network may not see what follows, or may never stop writing spaces
_ROWS = ([r"\begin{aligned}"], [r"\begin{gathered}"])
_SOLID = 150  # darker than this


def without_clutter(sheet: CleanImage, em: float, read: Callable[[Pixels], str]) -> Pixels:
    """`read` gives the LaTeX of a piece. If nothing is taken away, the sheet's own array comes back."""
    pixels, (top, bottom, left, right) = sheet
    if top:
        pixels = _without_sliver(pixels, em, left, right)
    if bottom and len(rest := _without_sliver(pixels[::-1], em, left, right)) < len(pixels):
        pixels = rest[::-1]
    pixels = despeckle(without_caret(without_bar(pixels, em), em, read), em)
    pixels = _narrowed(_without_number(pixels, em, read), round(_WIDEST_GAP * em))
    return pixels if pixels is sheet.pixels else trimmed(pixels)


def _without_sliver(pixels: Pixels, em: float, left: bool, right: bool) -> Pixels:
    """The first band of rows touches the picture's edge. So does an accent or a numerator, in a close crop."""
    inked = pixels < INKED
    bands = runs(inked.max(1), 0.24 * em)
    if len(bands) < 2:
        return pixels
    (_, height), (start, _) = bands[:2]
    own, rest = bounds(inked[:height])[1], bounds(inked[start:])[1]
    if height >= max(end - begin for begin, end in bands[1:]) or inked[start : start + 2, own].any(0).mean() > 0.95:
        return pixels  # it is the formula itself, or it stands on a fraction's bar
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
    return pixels[start - 1 :] if is_sliver else pixels


def _without_number(pixels: Pixels, em: float, read: Callable[[Pixels], str]) -> Pixels:
    """A number stands apart at either margin, perhaps once for each row, and reads like `(3)` or `(A.2b)`."""
    pieces = runs(pixels.min(0) < INKED, _NUMBER_GAP * em)
    if len(pieces) < 2:
        return pixels
    for (start, end), kept in ((pieces[-1], slice(pieces[-2][1] + 1)), (pieces[0], slice(pieces[1][0] - 1, None))):
        rows = runs(pixels[:, start:end].min(1) < INKED)
        if 0.9 * em < end - start < _NUMBER_WIDTH * em and all(b - a < _NUMBER_HEIGHT * em for a, b in rows):
            piece = pixels[max(rows[0][0] - 1, 0) : rows[0][1] + 1, max(start - 1, 0) : end + 1]
            if _is_number(read(piece)):
                return pixels[:, kept]
    return pixels


def _narrowed(pixels: Pixels, widest: int) -> Pixels:
    """Each run of blank columns keeps its two ends, and at most `widest` columns."""
    pieces = runs(pixels.min(0) < INKED, widest + 1)
    spare = [np.arange(end + widest // 2, start - (widest + 1) // 2) for (_, end), (start, _) in pairwise(pieces)]
    return np.delete(pixels, np.concatenate(spare), 1) if spare else pixels


def without_written_number(answer: Answer) -> Answer:
    """Bits of a sliver can keep a number from standing apart in the picture. It is then read, after a wide space."""
    tokens, scores = answer.tokens, answer.scores
    last = len(tokens) - (tokens[:1] in _ROWS and tokens[-1] == CLOSE)
    gap = next((i for i in reversed(range(last)) if tokens[i] == r"\qquad"), 0)
    rest = [token for token in tokens[gap:last] if not is_spacing(token)]
    if any(stack_move(token) != "keep" for token in rest) or not _is_number("".join(rest)):
        return answer
    end = max((i + 1 for i in range(gap) if not is_spacing(tokens[i])), default=0)
    return answer._replace(tokens=tokens[:end] + tokens[last:], scores=scores[:end] + scores[last:]) if end else answer


def _is_number(latex: str) -> bool:
    return bool(_NUMBER.fullmatch(_FONTS_AND_SPACES.sub("", latex).replace(",", ".")))
