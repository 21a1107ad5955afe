"""Find photographs that are too pale to count as ink, and would be taken for shaded paper."""

from dataclasses import replace

import numpy as np
from PIL import Image

from unrender.document.geometry.boxes import centred_in
from unrender.document.ink.pieces import Ink
from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Pixels, min_max_filter

_BLOCK = 8  # pixels on a side
_PAPER, _SHADED = 95, 8  # the percentile of the blocks' greys that is paper, and by how much a picture is darker
_SMALLEST = 4.0  # ems on a side
_OBLONG = 0.85  # the least share of its box that it fills; a shadow fills less
_UNEVEN = 1.0  # the least median deviation of its greys; an empty shaded box has none
_MOST_INK, _MOST_LETTERS, _LETTER = (
    0.3,
    12,
    (0.35, 1.2),
)  # its share of ink; pieces like letters, and their height in ems


def with_pale_pictures(ink: Ink, pixels: Pixels) -> Ink:
    """Add one solid piece for each."""
    blocks, side = np.asarray(Image.fromarray(pixels).reduce(_BLOCK)), round(_SMALLEST * ink.em / _BLOCK) // 2 * 2 + 1
    shaded = (blocks < np.percentile(blocks, _PAPER) - _SHADED).view(np.uint8)
    _, boxes, areas = connected_components(
        min_max_filter(min_max_filter(shaded, side, np.minimum), side, np.maximum) > 0
    )
    heights = (ink.boxes[:, 3] - ink.boxes[:, 1]) / ink.em
    letters = ink.boxes[(heights > _LETTER[0]) & (heights < _LETTER[1])]
    for box, area in zip(boxes, areas, strict=True):
        left, top, right, bottom = box.tolist()
        is_within = min(left, top, blocks.shape[1] - right, len(blocks) - bottom) > 0
        if not (is_within and area > _OBLONG * (right - left) * (bottom - top)):
            continue
        window = np.s_[top * _BLOCK : bottom * _BLOCK, left * _BLOCK : right * _BLOCK]
        is_free, letters_inside = ink.owners[window] < 0, centred_in((box * _BLOCK).tolist(), letters).sum()
        if (
            is_free.mean() > 1 - _MOST_INK
            and letters_inside <= _MOST_LETTERS
            and _is_uneven(blocks[top:bottom, left:right])
        ):
            owners = ink.owners.copy()
            owners[window][is_free] = len(ink)
            all_boxes, all_areas = np.vstack([ink.boxes, box * _BLOCK]), np.append(ink.areas, np.int32(is_free.sum()))
            ink = replace(ink, owners=owners, boxes=all_boxes, areas=all_areas)
    return ink


def _is_uneven(blocks: Pixels) -> bool:
    """Whether the greys vary, apart from those of a few letters and of the edge."""
    return bool(np.median(np.abs(blocks - np.median(blocks))) >= _UNEVEN)
