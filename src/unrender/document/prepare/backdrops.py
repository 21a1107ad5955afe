"""Lift a PDF's letters off a photograph or a gradient, on which they are lost in other ink or are no ink at all.

Large letters in a colour are drawn anew too, since their broad strokes are taken for shades of the paper.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.darkness import LEAST_CONTRAST
from unrender.document.ink.pieces import Ink, cut_ink
from unrender.document.text_layer.drawing_order import phrases_of
from unrender.inputs.page import RULE, Page
from unrender.preprocess.ops import Pixels

_SAMPLE, _OFF_PAPER = 8, 24  # pixels between those that tell the paper's grey; and greys
_FEWEST = 3  # letters; the corners of fewer may be dark by chance
_LARGE, _MISSED_OF_LARGE = 80, 0.02  # pixels to the em, from which a stroke may be so broad
_STROKE, _MISSED = 128, 0.25  # the darkness of one; and the share of those that may be no ink
_LARGEST_LETTER, _CLEARED = 1.3, 1.0  # ems; and so far around the words their backdrop is wiped


def with_glyphs_lifted(ink: Ink, page: Page) -> Ink:
    """Draw each run of words that came out badly as dark on a patch of paper, whatever its colours."""
    if not (found := list(_badly_cut(ink, page))):
        return ink
    darkness, sides = ink.darkness.copy(), np.append((ink.boxes[:, 2:] - ink.boxes[:, :2]).max(1), np.inf)
    for (rows, columns), _, size in found:
        reach = round(_CLEARED * size)
        around = tuple(slice(max(part.start - reach, 0), part.stop + reach) for part in (rows, columns))
        darkness[around] *= sides[ink.owners[around]] < _LARGEST_LETTER * size
    for window, lifted, _ in found:
        darkness[window] = lifted
    return cut_ink(darkness)


def _badly_cut(ink: Ink, page: Page) -> Iterator[tuple[tuple[slice, slice], Pixels, float]]:
    """Yield where each such run lies, its darkness there, and the size of its type if it has a backdrop, or else 0."""
    if not (glyphs := [glyph for glyph in page.glyphs if not glyph.hidden and glyph.text != RULE]):
        return
    pixels, last = page.pixels, np.tile(np.subtract(page.image.size, 1), 2)
    boxes = np.add(np.round([glyph.box for glyph in glyphs]), (-1, -1, 0, 0)).clip(0, last).astype(np.intp)
    grounds = np.median(pixels[boxes[:, [1, 1, 3, 3]], boxes[:, [0, 2, 0, 2]]], 1)
    is_off_paper = np.abs(grounds - np.median(pixels[::_SAMPLE, ::_SAMPLE])) > _OFF_PAPER
    is_letter = np.array([glyph.upright and glyph.text.isalnum() for glyph in glyphs])
    is_off_paper, is_large = is_off_paper & is_letter, is_letter & [glyph.size > _LARGE for glyph in glyphs]
    if not (is_off_paper | is_large).any():
        return
    for phrase in (slice(phrase.start, phrase.stop) for phrase in phrases_of(glyphs)):
        has_backdrop = np.count_nonzero(is_off_paper[phrase]) > max((phrase.stop - phrase.start) / 2, _FEWEST - 1)
        if has_backdrop or (is_large[phrase].any() and not is_off_paper[phrase].any()):
            corner, (right, bottom) = boxes[phrase, :2].min(0), boxes[phrase, 2:].max(0) + 1
            window = np.s_[corner[1] : bottom, corner[0] : right]
            lifted = _lifted(pixels[window], boxes[phrase] - np.tile(corner, 2), grounds[phrase])
            strokes, is_ink = lifted > _STROKE, ink.owners[window] >= 0
            missed = (strokes & ~is_ink).sum() / (_MISSED if has_backdrop else _MISSED_OF_LARGE)
            if missed + (is_ink & (lifted == 0)).sum() > strokes.sum() > 0:
                yield window, lifted, glyphs[phrase.start].size * has_backdrop


def _lifted(pixels: Pixels, boxes: Indices, grounds: NDArray[np.float64]) -> Pixels:
    """Measure what is in each glyph's box against the ground at its corners."""
    lifted = np.zeros_like(pixels)
    for (left, top, right, bottom), ground in zip(boxes.tolist(), grounds.tolist(), strict=True):
        window = np.s_[top : bottom + 1, left : right + 1]
        steps = np.abs(pixels[window] - ground)
        lifted[window] = np.maximum(lifted[window], steps * 255 / max(steps.max(), LEAST_CONTRAST))
    return lifted
