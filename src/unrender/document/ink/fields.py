"""The boxes of a form, which the finder takes for drawings together with what is typed in them. Lengths are in ems."""

from dataclasses import replace

import numpy as np

from unrender.document.geometry.boxes import centred_in
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind

_LOWEST, _TALLEST, _NARROWEST = 1.1, 2.6, 3.0
_BORDER = 0.2  # the widest
_FROM_LABEL, _SHORTEST_LABEL = 12.0, 3  # how far to the left of its box a label may be; and its pieces


def with_fields_as_prose(page: LabelledInk) -> LabelledInk:
    """A field is an oblong of one line's height, with a label of prose on its left."""
    boxes, kinds = page.ink.boxes, page.labels.kinds
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T / page.em
    chances, fields = page.labels.chances.copy(), []
    for piece in np.flatnonzero((heights > _LOWEST) & (heights < _TALLEST) & (widths > _NARROWEST)).tolist():
        left, top, _, bottom = box = boxes[piece].tolist()
        label = centred_in((left - _FROM_LABEL * page.em, top, left, bottom), boxes) & (kinds == Kind.PROSE)
        if kinds[piece] == Kind.FIGURE and label.sum() >= _SHORTEST_LABEL and _is_oblong(page, piece):
            chances[centred_in(box, boxes) & (kinds == Kind.FIGURE)] = np.eye(len(Kind))[Kind.PROSE]
            fields.append(piece)
    return LabelledInk(page.ink, replace(page.labels, chances=chances)).with_rules(fields) if fields else page


def _is_oblong(page: LabelledInk, piece: int) -> bool:
    mask, border = page.ink.mask_of(piece), max(round(_BORDER * page.em), 1)
    return not mask[border:-border, border:-border].any() and bool(
        mask[:border].any(0).all() and mask[-border:].any(0).all()
    )
