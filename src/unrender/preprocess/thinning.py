"""Thin the strokes of heavy print, whose ink has spread and filled the letters' counters."""

import numpy as np
from PIL import Image, ImageFilter

from unrender.preprocess.ops import Pixels, stroke_width

_HEAVY, _BLUR = 0.065, 0.022  # ems; TeX's strokes are 0.05 wide
_THINNEST = 2.0  # pixels, of a stroke that has any to spare


def thinned(pixels: Pixels, em: float) -> Pixels | None:
    """Blur an image that is black on white, and keep what stays dark. None if its strokes are not heavy."""
    if stroke_width(255 - pixels) < max(_HEAVY * em, _THINNEST):
        return None
    blurred = Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(_BLUR * em))
    return np.asarray(blurred.point(np.clip(2.1 * (np.arange(256) - 10), 0, 255).astype(int).tolist()))
