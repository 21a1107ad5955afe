"""Tell the large pieces of ink apart: drawings, frames, and the edges of a scanned leaf. Lengths are in ems."""

import numpy as np

from unrender.document.geometry.boxes import Indices, centred_in, within
from unrender.document.ink.labelled import WORDS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.model.box import PixelBox, around

LARGE = 3.0  # on both sides, as no letter or bracket is
_RADICAL = 1.7  # the width of its hook
_LOOSE = 0.25  # the share of a drawing's ink that lies on no long straight line
_NO_FIGURE, _FEWEST_IN_GRID = 0.1, 30  # a chance; and pieces
_EDGE, _PAGE_OF_PROSE = 1.5, 300  # ems from the side; and pieces
_OUTERMOST = 0.5  # per cent of the prose, which may lie in the margins
_SLENDER, _SHORTEST = 4, 1.6  # a streak's least height over its width, and its least height
_BEYOND_WORDS = 4.0, 1.2  # how far past its words a table's lines may reach, across and down
_SPANNED = 0.9  # the least share of its width or height that such a line spans


def is_drawing(page: LabelledInk, piece: int) -> bool:
    """Whether a piece is too large for type, and is neither a frame, a table's lines nor a radical."""
    mask = page.ink.mask_of(piece)
    loose = mask & (mask.mean(1) < 0.5)[:, None] & (mask.mean(0) < 0.5)
    is_loose = loose[:, round(_RADICAL * page.em) :].sum() > _LOOSE * mask.sum()
    return bool(mask.mean() > 0.5 or (is_loose and not _is_grid(page, piece)))


def _is_grid(page: LabelledInk, piece: int) -> bool:
    """Whether the finder sees no figure in it, and words within. Few of its lines run through if cells are merged."""
    if page.labels.chances[piece, Kind.FIGURE] > _NO_FIGURE:
        return False
    return len(inside := pieces_inside(page, piece)) > _FEWEST_IN_GRID and page.chance(inside, WORDS) > 0.5


def large_pieces(page: LabelledInk) -> Indices:
    return np.flatnonzero((page.ink.boxes[:, 2:] - page.ink.boxes[:, :2]).min(1) > LARGE * page.em)


def with_its_lines(page: LabelledInk, table: PixelBox) -> PixelBox:
    """Widen the box of a table's words to the rules and the frame around them."""
    boxes, reach = page.ink.boxes, np.multiply(_BEYOND_WORDS, page.em)
    is_long = (boxes[:, 2:] - boxes[:, :2] > np.subtract(table[2:], table[:2]) * _SPANNED).any(1)
    is_near = within(np.add(table, np.concatenate([-reach, reach])).tolist(), boxes, 0)
    return around([table, *boxes[is_long & is_near].tolist()])


def paper_edges(page: LabelledInk) -> Indices:
    """Find the streaks down a scan's sides, where a leaf ends or bends. A page without margins has none."""
    left, top, right, bottom = page.ink.boxes.T / page.em
    margins, is_prose = np.minimum(left, page.ink.owners.shape[1] / page.em - right), page.labels.kinds == Kind.PROSE
    if is_prose.sum() < _PAGE_OF_PROSE or np.percentile(margins[is_prose], _OUTERMOST) < _EDGE:
        return np.empty(0, np.intp)
    is_streak = (right - left < LARGE) & (bottom - top > np.maximum(_SLENDER * (right - left), _SHORTEST))
    return np.flatnonzero(is_streak & (margins < _EDGE))


def pieces_inside(page: LabelledInk, frame: int) -> Indices:
    return np.setdiff1d(np.flatnonzero(centred_in(page.ink.boxes[frame].tolist(), page.ink.boxes)), frame)
