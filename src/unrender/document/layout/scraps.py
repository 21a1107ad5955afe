"""Ink that looks like type and is not: a seam between two shades, a line's stub, or an empty cell's shade."""

import numpy as np

from unrender.document.geometry.boxes import Indices, members
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.text_layer.layer import TextLayer
from unrender.preprocess.ops import runs

# Lengths are in ems.
_THICKEST, _SHADED = 0.2, (2.0, 0.5)  # of a stroke; and the least width and height of a cell's shade
_BULLET, _DOT = 0.15, 0.3  # the least width of one, and the greatest of the other
_FULL = 0.9  # the least share of its box that a stroke spans, or a shade fills


def is_scrap(page: LabelledInk, layer: TextLayer | None, pieces: Indices) -> bool:
    """Only a text layer tells a stroke from a sign."""
    if layer and layer.covered[pieces].any():
        return False
    return all(_is_shade(page, piece) or (layer and _is_stroke(page, piece)) for piece in pieces.tolist())


def without_scraps(page: LabelledInk, layer: TextLayer | None, line: Region) -> list[Region]:
    """Drop those that lie before, between or after a line's glyphs. In maths they may be a matrix's rules."""
    if not layer or (is_typed := layer.covered[line.pieces]).all() or layer.maths_evidence[line.pieces].max() > 0:
        return [line]
    typed, loose, left = line.pieces[is_typed], line.pieces[~is_typed], page.ink.boxes[:, 0]
    drawn = members(loose, np.searchsorted(np.sort(left[typed]), left[loose]))
    kept = np.concatenate([typed, *(run for run in drawn if not is_scrap(page, layer, run))])
    return [line] if len(kept) == len(line.pieces) else [page.region(line.role, kept)] if len(kept) else []


def is_lone_dot(page: LabelledInk, region: Region) -> bool:
    """Whether a display is only a dot, as of a form's boxes."""
    return region.role == "display" and bool(np.subtract(region.box[2:], region.box[:2]).max() < _DOT * page.em)


def _is_shade(page: LabelledInk, piece: int) -> bool:
    sides = page.ink.boxes[piece, 2:] - page.ink.boxes[piece, :2]
    is_block = (sides > np.multiply(_SHADED, page.em)).all() and page.ink.areas[piece] > _FULL * sides.prod()
    return bool(is_block and piece not in page.ink.bars)


def _is_stroke(page: LabelledInk, piece: int) -> bool:
    """Whether a piece is one thin straight line, or two that meet. A bullet is neither."""
    mask = page.ink.mask_of(piece)
    if min(mask.shape) > max(_BULLET * page.em, max(mask.shape) / 2) and mask.mean() > 0.5:
        return False
    level, upright = (runs(mask.mean(axis) > _FULL) for axis in (1, 0))
    for lines, view in ((level, mask), (upright, mask.T)):
        for start, end in lines[:1]:
            view[max(start - 1, 0) : end + 1] &= end - start > _THICKEST * page.em
    return not mask.any()
