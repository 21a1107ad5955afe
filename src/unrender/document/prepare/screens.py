"""Bring back the grey of a shade that is made of dots: a printer's screen, a scanner's dither or a pattern's fill.

Lengths are in pixels. The letters on such a shade are kept, and the rest of the page is not touched.
"""

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.pieces import Ink
from unrender.preprocess.components import Integers
from unrender.preprocess.ops import min_max_filter

_GREYS = range(256)
_LARGEST_DOT, _TILE = 4, 8
_DENSE, _FEWEST_DENSE = 24, 3  # more dots than any type has in four tiles by four; and the least of such squares
_MANY_DOTS = 2000  # as the pale lines of a dithered page have
_DOTTED, _REACH = 3, 7  # the least in two tiles by two of a screen; and the side in tiles of what is blurred around
_ROUGH, _ROUGHER = 10, 3.5  # greys that a slight blur takes from dots that touch; and that against a wide blur's
_LEAST_BLUR, _BLUR_OF_DOT, _WIDER = 0.5, 0.5, 2.5
_FLAT, _EDGE = 7, 14  # greys between the two blurs: within a shade, and at a letter


def without_screens(image: Image.Image, ink: Ink) -> Image.Image | None:
    """Blur a page's screens a little at letters and lines, and much between them. Give None if it has none."""
    is_dot = (ink.boxes[:, 2:] - ink.boxes[:, :2]).max(1) <= _LARGEST_DOT
    dots = ink.boxes[is_dot]
    if (_counts(dots, 4, image) > _DENSE).sum() < _FEWEST_DENSE and len(dots) <= max(_MANY_DOTS, len(ink) / 2):
        return None
    grey, blur = image.convert("L"), _LEAST_BLUR + _BLUR_OF_DOT * float(ink.areas[is_dot].mean()) ** 0.5
    fine, coarse = (grey.filter(ImageFilter.GaussianBlur(radius)) for radius in (blur, _WIDER * blur))
    edges = ImageChops.difference(fine, coarse)
    grain, strokes = (np.asarray(step.reduce(_TILE)) for step in (ImageChops.difference(grey, fine), edges))
    is_screen = grain > np.maximum(_ROUGH, _ROUGHER * strokes)
    is_screen |= (_counts(dots, 2, image) >= _DOTTED).repeat(2, 0).repeat(2, 1)[: len(grain), : grain.shape[1]]
    where = min_max_filter(is_screen * np.uint8(255), _REACH, np.maximum).repeat(_TILE, 1).repeat(_TILE, 0)
    is_edge = np.interp(_GREYS, (_FLAT, _EDGE), (0, 255)).round().tolist()
    smooth = Image.composite(fine, coarse, edges.filter(ImageFilter.BoxBlur(2 * blur)).point(is_edge))
    return Image.composite(smooth, grey, Image.fromarray(where[: grey.height, : grey.width]))


def _counts(dots: Integers, tiles: int, image: Image.Image) -> Indices:
    """Count them in each square of so many tiles on a side."""
    width, height = (side // (tiles * _TILE) + 1 for side in image.size)
    return np.bincount(dots[:, :2] // (tiles * _TILE) @ (1, width), minlength=width * height).reshape(height, width)
