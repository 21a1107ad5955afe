"""Write a thin, black drawing over with a ballpoint, a pencil, a marker or chalk."""

import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from unrender.synthesis.compose.wear import smooth_noise
from unrender.synthesis.image_augment import Drawing


class _Pen(NamedTuple):
    """Each is the range from which a value is drawn."""

    spread: tuple[float, float]  # pixels on either side of the line
    darkness: tuple[float, float]
    grain: tuple[float, float]


_PENS = {
    _Pen((0.0, 0.8), (0.6, 1.0), (0.0, 0.1)): 4,  # ballpoint
    _Pen((0.0, 1.2), (0.3, 0.8), (0.1, 0.3)): 4,  # pencil
    _Pen((1.0, 2.6), (0.7, 1.0), (0.0, 0.05)): 1.5,  # marker
    _Pen((0.8, 2.2), (0.5, 0.9), (0.25, 0.5)): 1,  # chalk
}
_PUPILS_PENS = {_Pen((0.0, 0.9), (0.7, 1.0), (0.0, 0.08)): 4, _Pen((0.0, 0.9), (0.45, 0.8), (0.1, 0.25)): 1}


def with_any_pen(drawing: Drawing, rng: random.Random, is_pupils: bool = False) -> Drawing:
    """Widen, fade and roughen the lines, unevenly, as the pressure on the pen varies."""
    pens = _PUPILS_PENS if is_pupils else _PENS
    (pen,) = rng.choices(list(pens), list(pens.values()))
    spread, darkness, grain = (rng.uniform(*span) for span in pen)
    blurred = Image.fromarray(255 - drawing.pixels).filter(ImageFilter.GaussianBlur(0.6 + 0.7 * spread))
    shape = drawing.pixels.shape
    pressure = np.exp(smooth_noise(shape, 16, rng) * rng.uniform(0.05, 0.3))
    lines = (np.asarray(blurred) / np.float32(255) * (1 + 1.4 * spread) * pressure).clip(0, 1)
    ink = darkness * lines * pressure**0.5 * (1 + grain * smooth_noise(shape, 2, rng))
    return drawing._replace(pixels=(255 * (1 - ink.clip(0, 1))).astype(np.uint8))
