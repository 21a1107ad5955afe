"""Remove overlays, which run behind or around a formula: the lines of ruled paper, a watermark, a coloured pen's ring.

Parts of the formula itself may be pale or coloured. Overlays reach past it on opposite sides, or are far broader.
"""

import numpy as np
from PIL import Image

from unrender.preprocess.background import CleanImage, remove_background
from unrender.preprocess.ops import Mask, bounds, min_max_filter, reduced, stroke_width, trimmed

_MAX_PIXELS = 1_000_000
_DARK, _HAIRLINE, _FAINT = 170, 110, 20  # levels of ink
_COLOURFUL = 60  # levels between a pixel's strongest and weakest channel
_PAST = 5.0  # strokes; a fraction's bar reaches less far past its numerator
_BROAD = 2.5  # times the formula's strokes
_ALL_ALONG, _PARTLY = 0.9, 0.25  # of the formula's inked columns


def remove_overlays(image: Image.Image, cleaned: CleanImage) -> CleanImage | None:
    """Clean the image again without its overlays; None if there seem to be none. `cleaned` is `image` with them."""
    black = _without_colour(image)
    return _without_pale(black or cleaned) or black


def _without_colour(image: Image.Image) -> CleanImage | None:
    if image.mode != "RGB":
        return None
    pixels = np.asarray(reduced(image, _MAX_PIXELS), np.int16)
    away = np.abs(pixels - np.median(pixels[::4, ::4], (0, 1)).astype(np.int16))
    weakest, strongest = away.min(2), away.max(2)
    coloured, darkest = strongest - weakest > _COLOURFUL, int(weakest.max())
    if darkest < _DARK / 2 or not coloured.any():
        return None
    dark = weakest > darkest * _DARK / 255
    if not _lie_behind(coloured, dark, _ALL_ALONG):
        return None
    level = np.median(weakest[coloured]) + _FAINT
    weakest[(min_max_filter(coloured.astype(np.uint8), 5, np.maximum) > 0) & (weakest < level)] = 0
    return remove_background(Image.fromarray((255 - weakest).astype(np.uint8)))


def _without_pale(cleaned: CleanImage) -> CleanImage | None:
    ink = 255 - cleaned.pixels
    dark = ink > _DARK
    pale = (ink > _FAINT) & (min_max_filter(ink, 7, np.maximum) <= _DARK)  # without the rims of strokes
    if _lie_behind(pale, dark, _PARTLY):
        pale[bounds(dark)] = False  # the formula's own hairlines may be pale too
    elif _stroke(pale) < _BROAD * max(_stroke(dark), 1):
        return None
    level = np.percentile(ink[pale], 98) + _FAINT / 2
    return CleanImage(trimmed(np.where(ink > level, cleaned.pixels, np.uint8(255)))) if level < _HAIRLINE else None


def _lie_behind(overlay: Mask, formula: Mask, share: float) -> bool:
    """Whether the overlay reaches past the formula: above and below in `share` of its columns, or on both sides."""
    if not (overlay.any() and formula.any()):
        return False
    past = _PAST * _stroke(formula)
    is_taller, is_wider = (
        min(inner.start - outer.start, outer.stop - inner.stop) > past
        for inner, outer in zip(bounds(formula), bounds(overlay), strict=True)
    )
    along = overlay.max(0)[formula.max(0)].mean()
    return bool((is_taller and along > share) or (is_wider and along > _ALL_ALONG))


def _stroke(marked: Mask) -> float:
    return stroke_width(np.pad(marked, 1).astype(np.uint8))
