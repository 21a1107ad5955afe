"""Turn a typeset page into a picture as someone might have captured it."""

import io
import math
import random
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from unrender.picture import Ink, Pixels, bounds, prepare
from unrender.render.raster import MEASURE_DPI, as_in_paper, rasterise

Points = NDArray[np.floating[Any]]  # n × 2: y and x
_FILTERS = (Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BOX, Image.Resampling.BILINEAR)
_MARGIN = 8


def paper_picture(page: pdfium.PdfPage, points: Points) -> tuple[Ink, Points, float]:
    """The ink as the paper makes it, `points` moved from the page onto it, and its dpi."""
    pixels, points = _drawn(page, points, MEASURE_DPI, (0, 0), margin=0)
    return *_prepared(as_in_paper(pixels), (points + _MARGIN) / 2), MEASURE_DPI / 2


def captured_picture(page: pdfium.PdfPage, points: Points, rng: random.Random) -> tuple[Ink, Points, float]:
    """The same at a random size, sharpness and stroke weight, sometimes tilted, noisy or compressed."""
    # Reading rescales to the narrow range. The wide one teaches the network to tell when it must.
    low, high = (68, 175) if rng.random() < 0.15 else (85, 130)
    dpi = math.exp(rng.uniform(math.log(low), math.log(high)))
    zoom = rng.choice((1, 2, 2, rng.uniform(0.8, 1.0), rng.uniform(1.1, 2.6), rng.uniform(1.1, 2.6)))
    drawn_dpi = max(dpi * zoom, min(dpi, 85))
    pixels, points = _drawn(page, points, drawn_dpi, (rng.random(), rng.random()), _MARGIN + rng.randrange(3))
    image = Image.fromarray(pixels)
    if rng.random() < 0.08:
        image, points = _tilted(image, points, rng.gauss(0, 0.012))
    if zoom > 1.6 and rng.random() < 0.2:  # a rasteriser without anti-aliasing, or a scan in black and white
        threshold = rng.uniform(120, 225)
        image = image.point(lambda level: 255 * (level > threshold))
    size = np.maximum(np.round(np.array(pixels.shape) * dpi / drawn_dpi * (1, rng.uniform(0.97, 1.03))), 1)
    image = image.resize((int(size[1]), int(size[0])), rng.choice(_FILTERS))
    return *_prepared(_degraded(image, rng), points * (size / pixels.shape).astype(np.float32)), dpi


def _drawn(
    page: pdfium.PdfPage, points: Points, dpi: float, offset: tuple[float, float], margin: int
) -> tuple[Pixels, Points]:
    pixels = rasterise(page, dpi, offset)
    rows, columns = bounds(pixels < 255)
    shift = np.array([offset[1] + margin - rows.start, offset[0] + margin - columns.start], np.float32)
    return np.pad(pixels[rows, columns], margin, constant_values=255), points * (dpi / 72) + shift


def _prepared(pixels: Pixels, points: Points) -> tuple[Ink, Points]:
    ink, corner = prepare(pixels, paper=255)
    return ink, points - np.array(corner, np.float32)


def _tilted(image: Image.Image, points: Points, angle: float) -> tuple[Image.Image, Points]:
    angle = max(min(angle, 2 * _MARGIN / image.width), -2 * _MARGIN / image.width)
    centre = np.array([image.height, image.width], np.float32) / 2
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]], np.float32)
    return image.rotate(math.degrees(angle), Image.Resampling.BICUBIC, fillcolor=255), (points - centre) @ turn + centre


def _degraded(image: Image.Image, rng: random.Random) -> Pixels:
    if rng.random() < 0.1:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.65)))
    if rng.random() < 0.6:  # stroke weight
        image = image.point((255 * np.linspace(0, 1, 256) ** math.exp(rng.uniform(-0.5, 0.8))).round().tolist())
    if rng.random() < 0.12:
        compressed = io.BytesIO()
        image.save(compressed, "JPEG", quality=rng.randint(50, 95))
        image = Image.open(compressed)
    pixels = np.asarray(image)
    if rng.random() < 0.08:
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(2, 7), pixels.shape)
        pixels = (pixels + noise).clip(0, 255).astype(np.uint8)
    return pixels
