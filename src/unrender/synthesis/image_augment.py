"""Turn a cleanly drawn formula into a picture as someone might have captured it, and as reading then rescales it.

Sizes are given as the dpi at which 12 pt type would be as large.
"""

import io
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from unrender.preprocess.ink import Ink, prepare
from unrender.preprocess.ops import Pixels, bounds
from unrender.render.raster import as_in_paper

Points = NDArray[np.floating[Any]]  # n × 2: y and x
_FILTERS = (Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BOX, Image.Resampling.BILINEAR)
_MARGIN = 8
_READ_AT = (94, 128)  # for a recipe that names no range: a little around the one to which reading then rescales


class Drawing(NamedTuple):
    """A formula as it was rendered, black on white."""

    pixels: Pixels
    points: Points  # where its tokens' glyphs are
    dpi: float


class TrainingImage(NamedTuple):
    """A formula as the network gets it."""

    ink: Ink
    points: Points
    dpi: float


def paper_image(drawing: Drawing, rng: random.Random, read_at: Sequence[float] = ()) -> TrainingImage:
    """Pad and halve a 200 dpi drawing as the paper does, then rescale it if `read_at` gives a range."""
    pixels, points, dpi = cropped(drawing, 0)
    return plain_image(Drawing(as_in_paper(pixels), (points + _MARGIN) / 2, dpi / 2), rng, read_at)


def plain_image(drawing: Drawing, rng: random.Random, read_at: Sequence[float] = ()) -> TrainingImage:
    """Take a drawing as it is, rescaled if `read_at` gives a range."""
    return _prepared(resized(drawing, log_uniform(rng, *read_at)) if read_at else drawing)


def drawing_dpi(rng: random.Random) -> float:
    """Choose the size at which to draw a formula. About half are as on an ordinary screen."""
    return log_uniform(rng, 84, 135) if rng.random() < 0.45 else log_uniform(rng, 135, 270)


def captured_image(drawing: Drawing, rng: random.Random, read_at: Sequence[float] = ()) -> TrainingImage:
    """Augment a drawing: a random size, sharpness and stroke weight; sometimes tilt, stretch, noise or JPEG."""
    drawing = cropped(drawing, _MARGIN + rng.randrange(3))
    if rng.random() < 0.08:
        drawing = warped(drawing, rng)
    if rng.random() < 0.05:  # dragged out of shape on a slide
        drawing = resized(drawing, drawing.dpi, stretch=log_uniform(rng, 0.82, 1.22))
    if rng.random() < (0.15 if drawing.dpi > 160 else 0.05 if drawing.dpi > 105 else 0):
        drawing = drawing._replace(pixels=_binarised(drawing, rng))
    if drawing.dpi > 150 and rng.random() < 0.35:  # made smaller before it reached us
        drawing = resized(drawing, log_uniform(rng, 78, 120), rng.choice(_FILTERS), rng.uniform(0.97, 1.03))
    drawing = drawing._replace(pixels=_degraded(Image.fromarray(drawing.pixels), drawing.dpi / 100, rng))
    # Reading rescales to the narrow range. The wide one teaches the network to tell when it must.
    low, high = read_at or _READ_AT
    if rng.random() < 0.08:
        drawing = resized(drawing, log_uniform(rng, *off_scale_range((low, high))))
    elif not low < drawing.dpi < high or rng.random() < 0.2:
        drawing = resized(drawing, log_uniform(rng, low, high))
    return _prepared(drawing)


def off_scale_range(read_at: Sequence[float]) -> tuple[float, float]:
    """Widen `read_at` to the range of sizes that the network learns to estimate."""
    low, high = read_at or _READ_AT
    return 0.68 * low, 1.4 * high


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def cropped(drawing: Drawing, margin: int) -> Drawing:
    rows, columns = bounds(drawing.pixels < 255)
    shift = np.array([margin - rows.start, margin - columns.start], np.float32)
    return Drawing(
        np.pad(drawing.pixels[rows, columns], margin, constant_values=255), drawing.points + shift, drawing.dpi
    )


def _prepared(drawing: Drawing) -> TrainingImage:
    ink, corner = prepare(drawing.pixels, paper=255)
    return TrainingImage(ink, drawing.points - np.array(corner, np.float32), drawing.dpi)


def resized(
    drawing: Drawing, dpi: float, resample: Image.Resampling = Image.Resampling.LANCZOS, stretch: float = 1.0
) -> Drawing:
    shape = np.array(drawing.pixels.shape)
    size = np.maximum(np.round(shape * dpi / drawing.dpi * (1, stretch)), 1)
    image = Image.fromarray(drawing.pixels).resize((int(size[1]), int(size[0])), resample)
    return Drawing(np.asarray(image), drawing.points * (size / shape).astype(np.float32), dpi)


def warped(drawing: Drawing, rng: random.Random, strength: int = 1) -> Drawing:
    """Apply a slight rotation, shear and perspective."""
    height, width = drawing.pixels.shape
    most = 2.5 * _MARGIN / width
    angle = strength * max(min(rng.gauss(0, 0.014), most), -most)
    shear, depth = rng.gauss(0, 0.025 * strength), rng.gauss(0, 0.04 * strength) / width
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    warp = np.array([[1, shear - angle, 0], [angle, 1, 0], [depth, 0, 1]])
    margin = strength * (2 * _MARGIN + width // 25)
    forwards = np.array([[1, 0, width / 2 + margin], [0, 1, height / 2 + margin], [0, 0, 1]]) @ warp @ centred
    backwards = np.linalg.inv(forwards)
    image = Image.fromarray(drawing.pixels).transform(
        (width + 2 * margin, height + 2 * margin),
        Image.Transform.PERSPECTIVE,
        (backwards / backwards[2, 2]).flatten()[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=255,
    )
    moved = np.c_[drawing.points[:, ::-1], np.ones(len(drawing.points))] @ forwards.T
    return cropped(
        Drawing(np.asarray(image), (moved[:, 1::-1] / moved[:, 2:]).astype(np.float32), drawing.dpi), _MARGIN
    )


def _binarised(drawing: Drawing, rng: random.Random) -> Pixels:
    """Threshold as a rasteriser without anti-aliasing does, or a scanner, in which the ink may spread."""
    image, is_fine = Image.fromarray(drawing.pixels), drawing.dpi > 160
    if spreads := is_fine and rng.random() < 0.3:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.45) * drawing.dpi / 100))
    return (np.asarray(image) > rng.uniform(120 if is_fine and not spreads else 170, 225)) * np.uint8(255)


def _degraded(image: Image.Image, zoom: float, rng: random.Random) -> Pixels:
    if rng.random() < 0.12:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.65) * zoom))
    if rng.random() < 0.55:  # stroke weight
        image = image.point((255 * np.linspace(0, 1, 256) ** math.exp(rng.uniform(-0.5, 0.9))).round().tolist())
    if rng.random() < 0.12:
        compressed = io.BytesIO()
        image.save(compressed, "JPEG", quality=rng.randint(45, 95))
        image = Image.open(compressed)
    pixels = np.asarray(image)
    if rng.random() < 0.08:
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(2, 7), pixels.shape)
        pixels = (pixels + noise).clip(0, 255).astype(np.uint8)
    return pixels
