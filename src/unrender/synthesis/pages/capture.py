"""What a screen or a scanner does to the clean picture of a page, whose type has `em` pixels to the em."""

import io
import math
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from unrender.preprocess.ops import Pixels, min_max_filter
from unrender.synthesis.compose.wear import worn


def on_screen(pixels: Pixels, em: float, rng: random.Random) -> Pixels:
    """Vary the weight of the strokes as other rasterisers do, and sometimes blur or compress."""
    if rng.random() < 0.45:
        return pixels
    gamma = math.exp(rng.uniform(-0.6, 0.5))
    image = Image.fromarray(pixels).point((255 * np.linspace(0, 1, 256) ** gamma).round().tolist())
    if rng.random() < 0.3:
        image = image.filter(ImageFilter.BoxBlur(rng.uniform(0.005, 0.03) * em))
    if rng.random() < 0.25:
        image.save(file := io.BytesIO(), "JPEG", quality=rng.randint(35, 90))
        image = Image.open(file)
    return np.asarray(image)


def scanned(pixels: Pixels, em: float, rng: random.Random) -> Pixels:
    ink = 255 - pixels
    if em > 27 and rng.random() < 0.2:  # heavy type
        ink = (ink >> 1) + (min_max_filter(ink, 3, np.maximum) >> 1)
    image = Image.fromarray(ink)
    if rng.random() < 0.5:
        _soil(image, em, rng)
    image = worn(image, em, rng, rng.choice((0, 0, rng.uniform(0.1, 0.3))))
    if rng.random() < 0.2:  # a faint impression, in which letters fall apart at their hairlines
        levels = 255 * np.linspace(0, 1, 256) ** rng.uniform(1.5, 3)
        image = image.filter(ImageFilter.GaussianBlur(0.025 * em)).point(levels.round().tolist())
    pixels = 255 - np.asarray(image)
    if rng.random() < 0.2:  # the shadow of the leaf's edge
        turned = np.rot90(pixels, rng.randrange(4))
        turned[rng.randrange(len(turned)) :, : rng.randint(1, 6)] = 0
    return pixels


def _soil(ink: Image.Image, em: float, rng: random.Random) -> None:
    """Scatter dust and fibres, alone and in clusters, and nick the ink."""
    pen, area = ImageDraw.Draw(ink), ink.width * ink.height / em**2
    for _ in range(round(rng.expovariate(1) * area / 70)):
        x, y = rng.uniform(0, ink.width), rng.uniform(0, ink.height)
        for _ in range(rng.choices((1, 2, 7), (20, 3, 1))[0]):
            x, y = rng.gauss(x, 0.2 * em), rng.gauss(y, 0.2 * em)
            reach = rng.choices((0.03, 0.15), (9, 1))[0] * em
            end = rng.gauss(x, reach), rng.gauss(y, reach)
            pen.line((x, y, *end), rng.randint(120, 255), math.ceil(rng.uniform(0.02, 0.09) * em))
    for _ in range(round(rng.choice((0, rng.random())) * area)):
        pen.circle((rng.uniform(0, ink.width), rng.uniform(0, ink.height)), rng.uniform(0.04, 0.08) * em, 0)
