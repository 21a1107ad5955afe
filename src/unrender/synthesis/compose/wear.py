"""Wear a clean impression as printing and scanning do. Lengths are in ems."""

import random
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageOps

_TILE = 512  # pixels


def worn(ink: Image.Image, em: float, rng: random.Random, unevenness: float = 0.0) -> Image.Image:
    """Spread, roughen and break white ink on black, by blurring it and thresholding that under noise.

    Where the inking is uneven, some letters clog, and elsewhere hairlines and bars drop out.
    """
    pen = ImageDraw.Draw(ink := ink.copy())
    for _ in range(round(rng.expovariate(1) * ink.width * ink.height / (25 * em**2)) * (rng.random() < 0.25)):
        pen.circle((rng.uniform(0, ink.width), rng.uniform(0, ink.height)), rng.uniform(0.01, 0.03) * em, 255)
    blur = rng.uniform(0.012, 0.036)
    blurred = ink.filter(ImageFilter.GaussianBlur(blur * em))
    levels = np.asarray(blurred, np.float32) / 255
    # Most print is heavier than its type, and a threshold that loses much ink would wipe out whole scripts.
    keeps_the_ink = 1 - np.searchsorted(np.cumsum(blurred.histogram()[::-1]), 1.05 * levels.sum()) / 255
    threshold = min(rng.triangular(0.14, 0.55 - 4 * blur, 0.3), max(float(keeps_the_ink) - 0.03, 0.1))
    grain = smooth_noise(levels.shape, rng.choice((2, 3, 4)), rng) * rng.uniform(0.02, 0.2)
    pressure = smooth_noise(levels.shape, 32, rng) * rng.uniform(0.0, 0.16)
    levels *= 1 + grain + pressure
    if unevenness:
        inking = (smooth_noise(levels.shape, 32, rng) * unevenness).clip(-0.28, 1.2)
        spread = np.asarray(ink.filter(ImageFilter.GaussianBlur(0.06 * em)), np.float32) / 255
        levels += inking * np.where(inking > 0, 2 * spread**2, levels)
    softness = rng.choice((0.05, 0.1, 0.25, 0.5)) * 2 * threshold
    printed = Image.fromarray((255 * ((levels - threshold) / softness + 0.5).clip(0, 1)).astype(np.uint8))
    if rng.random() < 0.08:  # the other side of the leaf shows through
        behind = ImageOps.mirror(printed).filter(ImageFilter.GaussianBlur(0.04 * em))
        return Image.blend(printed, behind, rng.uniform(0.06, 0.16))
    return printed


def faded(ink: Image.Image, em: float, share: float, rng: random.Random) -> Image.Image:
    """Let thin strokes pale or vanish, as in a soft scan of grey paper. All lose a `share` of a stem's ink."""
    levels = np.asarray(ink.filter(ImageFilter.GaussianBlur(rng.uniform(0.015, 0.03) * em)), np.float32)
    stem = float(np.percentile(levels[levels > 0.2 * levels.max()], 70))
    lost = 0.7 * share * (1 + 0.25 * smooth_noise(levels.shape, 16, rng)).clip(0.3, 1.4)
    return Image.fromarray((255 * ((levels / stem - lost) / (1 - lost)).clip(0, 1)).astype(np.uint8))


def smooth_noise(shape: tuple[int, ...], grain: int, rng: random.Random) -> NDArray[np.float32]:
    """Cut smooth noise of unit variance, with a grain of so many pixels, from a random place in a tile."""
    rows, columns = ((np.arange(side) + rng.randrange(_TILE)) % _TILE for side in shape)
    return _tile(grain).take(rows, 0).take(columns, 1)


@cache
def _tile(grain: int) -> NDArray[np.float32]:
    coarse = np.random.default_rng(grain).normal(size=(_TILE // grain,) * 2).astype(np.float32)
    tile = np.asarray(Image.fromarray(coarse).resize((_TILE, _TILE), Image.Resampling.BICUBIC))
    return tile / tile.std()
