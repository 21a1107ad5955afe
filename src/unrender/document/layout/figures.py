"""Find a page's figures, each with the labels in and around it. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, centred_in, gather, within
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region, boxes_of
from unrender.document.model.box import PixelBox, around

_LARGE = 3.0  # on both sides, as no letter or bracket is
_RADICAL = 1.7  # the width of its hook
_LOOSE = 0.25  # the share of a drawing's ink that lies on no long straight line
_SMALLEST = 1.6  # less is a bullet, or the mark that ends a proof
_REACH, _LABEL_REACH = (4.0, 3.0), 1.1  # across and down between its parts; and to a label
_LABEL_OVERHANG = 4  # by which one may be wider or taller than its figure
_FEWEST_OF_DISPLAY = 7  # pieces; fewer may be a label
_SURE = 0.7  # the chance at which so many are maths or a heading
_EDGE, _PAGE_OF_PROSE = 1.5, 300  # ems from the side; and pieces
_OUTERMOST = 0.5  # per cent of the prose, which may lie in the margins
_SLENDER = 4  # a streak's least height over its width


def is_drawing(page: LabelledInk, piece: int) -> bool:
    """Whether a piece is too large for type, and is neither a frame, a table's lines nor a radical."""
    left, top, right, bottom = page.ink.boxes[piece]
    mask = page.ink.owners[top:bottom, left:right] == piece
    loose = mask & (mask.mean(1) < 0.5)[:, None] & (mask.mean(0) < 0.5)
    return bool(mask.mean() > 0.5 or loose[:, round(_RADICAL * page.em) :].sum() > _LOOSE * mask.sum())


def large_pieces(page: LabelledInk) -> Indices:
    return np.flatnonzero((page.ink.boxes[:, 2:] - page.ink.boxes[:, :2]).min(1) > _LARGE * page.em)


def paper_edges(page: LabelledInk) -> Indices:
    """Find the streaks down a scan's sides, where a leaf ends or bends. A page without margins has none."""
    left, top, right, bottom = page.ink.boxes.T / page.em
    margins, is_prose = np.minimum(left, page.ink.owners.shape[1] / page.em - right), page.labels.kinds == Kind.PROSE
    if is_prose.sum() < _PAGE_OF_PROSE or np.percentile(margins[is_prose], _OUTERMOST) < _EDGE:
        return np.empty(0, np.intp)
    is_streak = (right - left < _LARGE) & (bottom - top > np.maximum(_SLENDER * (right - left), _SMALLEST))
    return np.flatnonzero(is_streak & (margins < _EDGE))


def pieces_inside(page: LabelledInk, frame: int) -> Indices:
    return np.setdiff1d(np.flatnonzero(centred_in(page.ink.boxes[frame].tolist(), page.ink.boxes)), frame)


def with_figures(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Make one region of the parts of each figure. Running text is never taken for its label."""
    boxes, is_running = boxes_of(lines), page.running_text(lines)
    roles = np.array([line.role for line in lines])
    is_part = roles == "figure"
    for frame in np.flatnonzero((roles == "rule") & ((boxes[:, 2:] - boxes[:, :2]).min(1) > _LARGE * page.em)):
        inside = centred_in(boxes[frame].tolist(), boxes)
        is_part[frame] = (inside & is_part).any() and not (inside & is_running).any()
    is_content = [
        len(line.pieces) >= _FEWEST_OF_DISPLAY and page.chance(line.pieces, [*MATHS, Kind.HEADING]) > _SURE
        for line in lines
    ]
    seeds = gather(boxes[is_part], page.em, _REACH, boxes[is_running])
    seeds = [box for box in seeds if max(box[2] - box[0], box[3] - box[1]) > _SMALLEST * page.em]
    reaches = np.where(is_content, 0, _LABEL_REACH * page.em)[~is_running]
    grown = [_with_labels(box, boxes[~is_running], reaches, page.em) for box in seeds]
    figures = gather(np.array(grown, np.intp).reshape(-1, 4), page.em, _REACH, boxes[is_running])
    return page.merged("figure", lines, [within(box, boxes, page.em) & ~is_running for box in figures], "text")


def _with_labels(box: PixelBox, labels: Indices, reaches: NDArray[np.float64], em: float) -> PixelBox:
    """Widen a figure's box over what lies close to it, twice: the numbers on an axis, and then its name."""
    for _ in range(2):
        gaps = np.maximum(box[:2], labels[:, :2]) - np.minimum(box[2:], labels[:, 2:])
        is_short = (labels[:, 2:] - labels[:, :2] < np.subtract(box[2:], box[:2]) + _LABEL_OVERHANG * em).all(1)
        box = around([box, *labels[(gaps.max(1) < reaches) & is_short].tolist()])
    return box
