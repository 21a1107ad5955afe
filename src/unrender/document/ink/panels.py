"""Panels of one shade with light letters on them, such as a table's heading row. Lengths are in ems."""

from collections.abc import Iterator

import numpy as np

from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Mask, Pixels, mapped, min_max_filter

_GREYS = np.arange(256)
_PATCH, _FEWEST_PATCHES = 0.4, 6  # the side of one that is all of a panel's shade, and how many a panel has
_STEPS = 3  # across a patch, at which it is sampled
_SAME_SHADE, _CONTRAST = 12, 60  # greys: by which a panel's may vary, and by which its letters differ at least
_MOST_SHADES, _SAMPLE = 5, 8  # on a page; and pixels between those that tell the paper's
_DARKEST = 128  # greys below a dark panel's shade that count as black
_WIDEST_STROKE, _LOWEST = 0.55, 0.85
_PLAIN, _RIM, _STRAIGHT = 0.55, 0.8, 0.8  # the least shares: of it and of its rim in its shade, and of even rows
_LETTER, _FEWEST_LETTERS = (0.4, 3.0), 2  # the least and the greatest height of one
_COUNTER = 0.2  # the least share of a wide letter through which its ground shows
_FRINGE = 5  # pixels on a side of the square that reaches a panel's soft edge


def without_panels(pixels: Pixels, em: float) -> Pixels:
    """Draw what is on each as dark on the paper. A page that has none is returned itself."""
    found, paper = pixels, int(np.median(pixels[::_SAMPLE, ::_SAMPLE]))
    for shade in _shades(pixels, em, paper):
        levels = paper * np.interp(_GREYS, (shade - max(shade, _DARKEST), shade, 255), (0, 1, 0))
        for window, inside in _panels(pixels, shade, em):
            found = pixels.copy() if found is pixels else found
            around = min_max_filter(inside.view(np.uint8), _FRINGE, np.maximum) > 0
            found[window][around & (pixels[window] >= shade - _SAME_SHADE)] = paper
            within = min_max_filter(inside.view(np.uint8), 3, np.minimum) > 0
            found[window][within] = mapped(pixels[window], levels)[within]
    return found


def _shades(pixels: Pixels, em: float, paper: int) -> Iterator[int]:
    """Yield the greys that patches of the page are all of, from the commonest."""
    step = max(round(_PATCH * em / _STEPS), 1)
    samples = pixels[::step, ::step]
    darkest, lightest = (
        min_max_filter(samples, _STEPS + 2, extreme)[::_STEPS, ::_STEPS] for extreme in (np.minimum, np.maximum)
    )
    counts = np.bincount(darkest[(lightest - darkest < _SAME_SHADE) & (lightest < paper - _CONTRAST)], minlength=1)
    for _ in range(_MOST_SHADES):
        if counts.max() >= _FEWEST_PATCHES:
            yield (shade := int(counts.argmax()))
            counts[max(shade - _SAME_SHADE, 0) : shade + _SAME_SHADE] = 0


def _grounds(is_shaded: Pixels, em: float) -> Mask:
    """Close each ground of one shade over its letters, and open it to be rid of the lines that run into it."""
    patch, stroke, lowest = (round(side * em) // 2 * 2 + 1 for side in (_PATCH, _WIDEST_STROKE, _LOWEST))
    owners, boxes, _ = connected_components(is_shaded > 0)
    is_ground = np.zeros(len(boxes) + 1, np.uint8)
    is_ground[owners[min_max_filter(is_shaded, patch, np.minimum) > 0]] = 1
    closed = min_max_filter(min_max_filter(is_ground[owners], stroke, np.maximum), stroke, np.minimum)
    owners, holes, areas = connected_components(closed == 0)
    for hole in np.flatnonzero(holes[:, 3] - holes[:, 1] < _LETTER[1] * em):
        window = np.s_[holes[hole, 1] : holes[hole, 3], holes[hole, 0] : holes[hole, 2]]
        closed[window] |= is_shaded[window][owners[window] == hole].sum() > _COUNTER * areas[hole]
    return min_max_filter(min_max_filter(closed, lowest, np.minimum), lowest, np.maximum) > 0


def _panels(pixels: Pixels, shade: int, em: float) -> Iterator[tuple[tuple[slice, slice], Mask]]:
    is_shaded = mapped(pixels, np.abs(_GREYS - shade) <= _SAME_SHADE)
    owners, boxes, _ = connected_components(_grounds(is_shaded, em))
    for index, (left, top, right, bottom) in enumerate(boxes.tolist()):
        window = np.s_[max(top - _FRINGE, 0) : bottom + _FRINGE, max(left - _FRINGE, 0) : right + _FRINGE]
        inside, shaded = owners[window] == index, is_shaded[window]
        rim = inside & (min_max_filter(inside.view(np.uint8), 3, np.minimum) == 0)
        is_straight = (inside[1:] == inside[:-1]).all(1).mean() > _STRAIGHT
        if is_straight and shaded[inside].mean() > _PLAIN and rim.any() and shaded[rim].mean() > _RIM:
            light = connected_components(inside & (pixels[window] > shade + _CONTRAST))[1]
            heights = (light[:, 3] - light[:, 1]) / em
            if ((heights > _LETTER[0]) & (heights < _LETTER[1])).sum() >= _FEWEST_LETTERS:
                yield window, inside
