"""Even out a photograph's light, so that neither a shadow nor the desk beside the paper is taken for ink."""

import math

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from unrender.preprocess.ops import Pixels, min_max_filter, reduced

_FLAT = 0.25  # the share of one grey; a screenshot's or a scan's paper has more
_UNEVEN = 0.7  # the dimmest background against the brightest
_SAMPLE = 10_000  # pixels, which show the light and whether the ink is darker
_SMALLEST_WINDOW = 15  # pixels
_BESIDE_PAPER = 0.3  # of the brightest background; what is darker is no shadow, and holds only noise


def evenly_lit(image: Image.Image, most_pixels: float = math.inf) -> Image.Image:
    """Divide an unevenly lit photograph by its background, and make its ink dark. Any other image comes back as it is.

    One of more than `most_pixels` is reduced first.
    """
    grey = image.convert("L")
    if max(grey.histogram()) > _FLAT * grey.width * grey.height or min(grey.size) < _SMALLEST_WINDOW:
        return image
    sample = _sampled(np.asarray(grey))
    details = sample - np.asarray(Image.fromarray(sample).filter(ImageFilter.MedianFilter(7)), np.float32)
    is_inverse = (details**3).sum() > 0
    behind = _background(255 - sample if is_inverse else sample)
    if behind.min() > _UNEVEN * behind.max():
        return image
    image = reduced(image, most_pixels)
    channels = (ImageOps.invert(image) if is_inverse else image).split()
    return Image.merge(image.mode, [Image.fromarray(_divided(np.asarray(channel))) for channel in channels])


def _sampled(pixels: Pixels) -> Pixels:
    """Pick pixels from edge to edge. Averaged, dense text would be as much light on dark as dark on light."""
    step = max(math.sqrt(pixels.size / _SAMPLE), 1)
    return pixels[np.ix_(*(np.linspace(0, side - 1, math.ceil(side / step)).astype(np.intp) for side in pixels.shape))]


def _background(pixels: Pixels) -> Pixels:
    """Close over the ink. What lies along the picture's edge is taken to go on beyond it, and so stays."""
    reach = max(min(pixels.shape) // 6, _SMALLEST_WINDOW // 2)
    closed = np.pad(pixels, reach, "edge")
    for extreme in (np.maximum, np.minimum):
        closed = min_max_filter(closed, 2 * reach + 1, extreme)
    return closed[reach:-reach, reach:-reach]


def _divided(pixels: Pixels) -> Pixels:
    behind = _background(pixels)
    divided = pixels * np.uint16(255) // np.maximum(behind, 1)
    return np.where(behind < _BESIDE_PAPER * behind.max(), 255, divided).astype(np.uint8)
