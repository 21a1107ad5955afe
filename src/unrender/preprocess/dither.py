"""Bring back the greys of an image that was dithered to two colours, as a scanner's or a fax's may be."""

import numpy as np
from PIL import Image, ImageFilter

_FEWEST, _SHARE = 10, 0.05  # lone dots, and their share of the ink; a plain threshold leaves few
_BLUR = 0.8  # pixels


def undither(image: Image.Image) -> Image.Image:
    """Blur a dithered image. Any other comes back as it is. `image` is in mode L or RGB."""
    if len(image.getcolors(2) or ()) < 2:
        return image
    grey = np.asarray(image.convert("L"))
    ink = grey == grey.min()
    if ink.mean() > 0.5:
        ink = ~ink
    touched = ink[:-2, 1:-1] | ink[2:, 1:-1] | ink[1:-1, :-2] | ink[1:-1, 2:]
    lone = np.count_nonzero(ink[1:-1, 1:-1] & ~touched)
    return image.filter(ImageFilter.GaussianBlur(_BLUR)) if lone > max(_FEWEST, _SHARE * ink.sum()) else image
