"""Find a page's figures, each with the labels in and around it. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, centred_in, gather, within
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region, boxes_of
from unrender.document.layout.network.judge import Judgement
from unrender.document.layout.shapes import LARGE
from unrender.document.model.box import PixelBox, around

_SMALLEST = 1.6  # less is a bullet, or the mark that ends a proof
_REACH, _LABEL_REACH = (4.0, 3.0), 1.1  # across and down between its parts; and to a label
_LABEL_OVERHANG = 4  # by which one may be wider or taller than its figure
FEWEST_OF_DISPLAY = 7  # pieces; fewer may be a label
_SURE = 0.7  # the chance at which so many are maths or a heading
_NO_LABEL = 0.05  # the chance of being a part of a figure under which a line is text


def with_figures(page: LabelledInk, judged: Judgement, lines: list[Region]) -> list[Region]:
    """Make one region of the parts of each figure. Running text is never taken for its label."""
    boxes, is_running = boxes_of(lines), page.running_text(lines)
    roles = np.array([line.role for line in lines])
    is_part = roles == "figure"
    is_running |= (roles == "table") | np.array([_is_no_label(judged, line) for line in lines], np.bool_)
    for frame in np.flatnonzero((roles == "rule") & ((boxes[:, 2:] - boxes[:, :2]).min(1) > LARGE * page.em)):
        inside = centred_in(boxes[frame].tolist(), boxes)
        is_part[frame] = (inside & is_part).any() and not (inside & is_running).any()
    is_content = [
        len(line.pieces) >= FEWEST_OF_DISPLAY and page.chance(line.pieces, [*MATHS, Kind.HEADING]) > _SURE
        for line in lines
    ]
    seeds = gather(boxes[is_part], page.em, _REACH, boxes[is_running])
    seeds = [box for box in seeds if max(box[2] - box[0], box[3] - box[1]) > _SMALLEST * page.em]
    reaches = np.where(is_content, 0, _LABEL_REACH * page.em)[~is_running]
    grown = [_with_labels(box, boxes[~is_running], reaches, page.em) for box in seeds]
    figures = gather(np.array(grown, np.intp).reshape(-1, 4), page.em, _REACH, boxes[is_running])
    return page.merged("figure", lines, [within(box, boxes, page.em) & ~is_running for box in figures], "text")


def _is_no_label(judged: Judgement, line: Region) -> bool:
    roles = judged.chances(line.pieces)
    return line.role in ("text", "heading") and bool(roles) and roles["figure"] + roles["decoration"] < _NO_LABEL


def _with_labels(box: PixelBox, labels: Indices, reaches: NDArray[np.float64], em: float) -> PixelBox:
    """Widen a figure's box over what lies close to it, twice: the numbers on an axis, and then its name."""
    for _ in range(2):
        gaps = np.maximum(box[:2], labels[:, :2]) - np.minimum(box[2:], labels[:, 2:])
        is_short = (labels[:, 2:] - labels[:, :2] < np.subtract(box[2:], box[:2]) + _LABEL_OVERHANG * em).all(1)
        box = around([box, *labels[(gaps.max(1) < reaches) & is_short].tolist()])
    return box
