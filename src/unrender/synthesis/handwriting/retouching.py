"""Vary a real photograph in ways that keep its label true."""

import math
import random
from collections.abc import Sequence

import numpy as np
from scipy import ndimage  # type: ignore[import-untyped]

from unrender.synthesis.compose.wear import smooth_noise
from unrender.synthesis.handwriting.exercise_book import digit_of, in_exercise_book
from unrender.synthesis.image_augment import Drawing, TrainingImage, cropped, plain_image, resized

_WORKING_DIGIT = 26  # pixels; a little more than the network gets


def retouched_image(drawing: Drawing, rng: random.Random, read_at: Sequence[float] = ()) -> TrainingImage:
    """Bend the writing and change its pen. Some of the pictures are then photographed once more."""
    drawing = _with_other_pen(_bent(resized(drawing, drawing.dpi * _WORKING_DIGIT / digit_of(drawing)), rng), rng)
    if rng.random() < 0.45:
        return in_exercise_book(drawing, rng, read_at, wear=0.6)
    return plain_image(drawing, rng, read_at)


def _bent(drawing: Drawing, rng: random.Random) -> Drawing:
    """Slant, stretch and turn the whole, and ripple it at the sizes of a symbol and of a word."""
    drawing = cropped(drawing, _WORKING_DIGIT // 3)
    shape = np.array(drawing.pixels.shape)
    turn = rng.gauss(0, min(0.04, 0.6 * _WORKING_DIGIT / shape[1]))
    forwards = np.array([[1, turn], [rng.gauss(0, 0.14) - turn, math.exp(rng.gauss(0, 0.13))]])  # of y and x
    size = np.ceil(np.abs(forwards) @ shape).astype(int)
    strength = rng.uniform(0.3, 1.2)
    ripple = np.array(
        [
            strength * (fine * smooth_noise(tuple(size), 16, rng) + wide * smooth_noise(tuple(size), 64, rng))
            for fine, wide in ((1.0, 1.6), (1.1, 2.5))
        ]
    )
    grid = np.indices(tuple(size)) + ripple - size[:, None, None] / 2
    source = np.tensordot(np.linalg.inv(forwards), grid, 1) + shape[:, None, None] / 2
    pixels = ndimage.map_coordinates(drawing.pixels, source, order=1, cval=255)
    points = (drawing.points - shape / 2) @ forwards.T + size / 2
    rows, columns = np.nan_to_num(points).clip(0, size - 1).astype(int).T
    return Drawing(pixels, (points - ripple[:, rows, columns].T).astype(np.float32), drawing.dpi)


def _with_other_pen(drawing: Drawing, rng: random.Random) -> Drawing:
    """Widen or thin the lines, and let the pressure on the pen vary."""
    ink, spread = 1 - drawing.pixels / np.float32(255), rng.uniform(-0.6, 0.6)
    other = (ndimage.maximum_filter if spread > 0 else ndimage.minimum_filter)(ink, 3)
    ink = (ink + abs(spread) * (other - ink)) ** math.exp(rng.gauss(0, 0.2))
    ink *= np.exp(smooth_noise(ink.shape, 16, rng) * rng.uniform(0, 0.2)) * rng.uniform(1, 1.3) / max(ink.max(), 0.1)
    return drawing._replace(pixels=(255 * (1 - ink.clip(0, 1))).round().astype(np.uint8))
