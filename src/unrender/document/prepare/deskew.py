"""Level a page that was scanned or photographed askew."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat

from unrender.document.ink.pieces import Ink
from unrender.inputs.page import Box, Page
from unrender.preprocess.deskew import line_sharpness

_ROUGH, _FINE = np.arange(-30, 31) / 2, np.arange(-10, 11) / 20  # the degrees that are tried, and then around the best
_ROUGH_BAND, _FINE_BAND = 0.15, 0.05  # ems
_LEAST = 0.25  # degrees
_LETTER = 0.3, 1.1  # the least and the greatest height of one, in ems
_FEWEST_LETTERS, _MOST_LETTERS = 25, 1500
_MOST_FRAMES, _NARROWEST_FRAME = 3, 15  # the second in ems
_SHARPER = 1.15  # than the page as it is


def find_skew(ink: Ink) -> float:
    """Find the angle in degrees along which the feet of letters and frames line up best; 0 for a level page."""
    heights = ink.boxes[:, 3] - ink.boxes[:, 1]
    letters = ink.boxes[(heights > _LETTER[0] * ink.em) & (heights < _LETTER[1] * ink.em)]
    if len(letters) < _FEWEST_LETTERS:
        return 0.0
    # An even sample of a regular page, such as a table, would lie on slanting lines.
    letters = np.random.default_rng(0).permutation(letters)[:_MOST_LETTERS]
    feet = np.stack([(letters[:, 0] + letters[:, 2]) / 2, letters[:, 3]])
    columns, rows = np.concatenate([feet, *_feet_of_frames(ink)], 1)
    rough = _ROUGH[line_sharpness(columns, rows, _ROUGH, _ROUGH_BAND * ink.em).argmax()]
    *fine, as_it_is = line_sharpness(columns, rows, np.append(rough + _FINE, 0), _FINE_BAND * ink.em)
    best = float(rough + _FINE[np.argmax(fine)])
    return best if abs(best) >= _LEAST and max(fine) > _SHARPER * as_it_is else 0.0


def _feet_of_frames(ink: Ink) -> Iterator[NDArray[np.intp]]:
    """Yield points along the lower edge of the widest, where a table has few words to go by. A leaf's edge is none."""
    left, top, right, bottom = ink.boxes.T
    is_inner = (left > 0) & (top > 0) & (right < ink.owners.shape[1]) & (bottom < len(ink.owners))
    widths, step = (right - left) * is_inner, math.ceil(ink.em / 2)
    for piece in (piece for piece in np.argsort(-widths)[:_MOST_FRAMES] if widths[piece] > _NARROWEST_FRAME * ink.em):
        rises = ink.mask_of(piece)[::-1, ::step].argmax(0)
        yield np.stack([left[piece] + step * np.arange(len(rises)), bottom[piece] - rises])


def turned(page: Page, angle: float) -> Page:
    """Rotate a page anticlockwise, on paper of the same shade that is large enough for its corners."""
    image = page.image.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=paper_of(page.image))
    return replace(page, image=image, glyphs=())


def paper_of(image: Image.Image) -> tuple[int, ...]:
    return tuple(ImageStat.Stat(image).median)


def turned_back(box: Box, level: Page, original: Page, angle: float) -> Box:
    """Find the box on the original page that holds a box of the level one."""
    corners = np.array(box)[[[0, 1], [0, 3], [2, 1], [2, 3]]] - np.array(level.image.size) / 2
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = (corners @ [[cos, sin], [-sin, cos]] + np.array(original.image.size) / 2).clip(0, original.image.size)
    return *corners.min(0).tolist(), *corners.max(0).tolist()
