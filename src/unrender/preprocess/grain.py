"""Blur away a grain that would pass for ink: a photographed screen's pixels, or a camera's noise in the dark."""

import math

import numpy as np
from PIL import Image, ImageFilter

from unrender.preprocess.ops import reduced

_GRAINY, _SMOOTH = 0.04, 0.02  # the usual step between neighbouring pixels, against the picture's contrast
_RADII = (0.8, 1.2, 1.6, 2.1)  # pixels; more would make even pure noise smooth
_EQUALLY = (1 / 3, 1 / 3, 1 / 3, 0)  # so that a screen's red, green and blue stripes cancel
_LINES = 24  # that are measured, each way
_SMALLEST = 48  # pixels on a side; in less, the ink's own edges make up the usual step


def without_grain(image: Image.Image, most_pixels: float = math.inf) -> Image.Image:
    """Blur a grainy image as little as will do, in grey and reduced. Any other comes back as it is."""
    if min(image.size) < _SMALLEST or _grain(image.convert("L")) < _GRAINY:
        return image
    grey = reduced(image.convert("L", _EQUALLY) if image.mode == "RGB" else image, most_pixels)
    for radius in _RADII:
        if _grain(blurred := grey.filter(ImageFilter.GaussianBlur(radius))) < _SMOOTH:
            return blurred
    return image  # the grain is all that there is


def _grain(grey: Image.Image) -> float:
    pixels = np.asarray(grey)
    steps = (np.abs(np.diff(own[:: len(own) // _LINES + 1].astype(np.int16))) for own in (pixels, pixels.T))
    return float(max(map(np.median, steps))) / max(int(np.ptp(pixels)), 1)
