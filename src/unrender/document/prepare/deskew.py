"""Level a page that was scanned or photographed askew."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image, ImageStat

from unrender.document.ink.pieces import Ink
from unrender.inputs.page import Box, Page

_STEEPEST, _LEAST = 15.0, 0.25  # degrees
_FEWEST_LETTERS, _MOST_LETTERS = 25, 1500
_SHARPER = 1.15  # than the page as it is


def find_skew(ink: Ink) -> float:
    """Find the angle in degrees along which the feet of the letters line up best; 0 for a page that is level."""
    heights = ink.boxes[:, 3] - ink.boxes[:, 1]
    letters = ink.boxes[(heights > 0.3 * ink.em) & (heights < 1.1 * ink.em)]
    if len(letters) < _FEWEST_LETTERS:
        return 0.0
    letters = letters[:: len(letters) // _MOST_LETTERS + 1]
    columns, rows = (letters[:, 0] + letters[:, 2]) / 2, letters[:, 3]

    def sharpness(angle: float, blur: float) -> float:
        heights = (rows - math.tan(math.radians(angle)) * columns) / max(blur * ink.em, 1)
        return float(np.square(np.convolve(np.bincount((heights - heights.min()).astype(np.intp)), (1, 2, 1))).sum())

    rough = max(np.arange(-_STEEPEST, _STEEPEST + 0.1, 0.5), key=lambda angle: sharpness(angle, 0.15))
    best = float(max(rough + np.arange(-10, 11) / 20, key=lambda angle: sharpness(angle, 0.05)))
    return best if abs(best) >= _LEAST and sharpness(best, 0.05) > _SHARPER * sharpness(0, 0.05) else 0.0


def turned(page: Page, angle: float) -> Page:
    """Rotate a page anticlockwise, on paper of its own shade that is large enough for its corners."""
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
