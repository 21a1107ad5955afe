"""Put a drawing on paper or a board, photograph it with a phone, and take the background away as reading does."""

import io
import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from unrender.errors import UnrenderError
from unrender.inputs.strokes import DPI, SIZE
from unrender.preprocess.background import black_on_white, paper_and_noise
from unrender.synthesis.compose.wear import smooth_noise
from unrender.synthesis.image_augment import (
    Drawing,
    TrainingImage,
    cropped,
    log_uniform,
    plain_image,
    resized,
    warped,
)

Levels = NDArray[np.floating]  # from 0 to 1, for each pixel
_FAITHFUL = 0.62  # the least correlation between the ink and what cleaning leaves of it


def photographed_image(drawing: Drawing, rng: random.Random, read_at: Sequence[float] = ()) -> TrainingImage:
    drawing = cropped(warped(drawing, rng, 2) if rng.random() < 0.6 else drawing, rng.randint(4, 24))
    drawing = resized(drawing, min(drawing.dpi, DPI * log_uniform(rng, 14, 60) / SIZE), Image.Resampling.BOX)
    digit = drawing.dpi / DPI * SIZE  # its height in pixels
    ink: Levels = 1 - drawing.pixels / np.float32(255)
    if rng.random() < 0.12:
        ink = np.maximum(ink, _neighbour(ink, digit, rng))
    if rng.random() < 0.3:
        ink = np.maximum(ink, ink.max() * _ruling(ink.shape, digit, rng))
    return shot(drawing, ink, digit, rng, read_at)


def shot(drawing: Drawing, ink: Levels, digit: float, rng: random.Random, read_at: Sequence[float]) -> TrainingImage:
    """Photograph the ink that takes the place of a drawing's pixels. Its digits are `digit` pixels high."""
    contrast, is_board = rng.uniform(0.45, 0.95), rng.random() < 0.06
    surface = 1 - contrast + contrast * ink if is_board else 1 - contrast * ink
    photo = _through_lens(surface * _light(ink.shape, rng), digit, rng)
    pixels = black_on_white(photo, *paper_and_noise(photo))
    if pixels.min() == pixels.max() or np.corrcoef(ink.ravel(), 255 - pixels.ravel())[0, 1] < _FAITHFUL:
        raise UnrenderError("the writing was lost in a shadow or in the noise")
    return plain_image(drawing._replace(pixels=pixels), rng, read_at)


def _neighbour(ink: Levels, digit: float, rng: random.Random) -> Levels:
    """Make the sliver of another line that the top or bottom edge cuts through."""
    rows, sliver = np.flatnonzero(ink.max(1) > 0.1), np.zeros_like(ink)
    if rows.size and (depth := min(round(rng.uniform(0.1, 0.35) * digit), rows[0] - 1, rows.size)) > 0:
        sliver[:depth] = np.roll(ink[rows[-depth:]], rng.randrange(ink.shape[1]), 1)
    return sliver[:: rng.choice((1, -1))]


def _ruling(shape: tuple[int, ...], digit: float, rng: random.Random) -> Levels:
    """Draw the lines of ruled or squared paper."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    slope, is_squared = rng.gauss(0, 0.012), rng.random() < 0.4
    period, half_width = (
        digit * rng.uniform(*((0.7, 1.6) if is_squared else (1.4, 3))),
        digit * rng.uniform(0.015, 0.04),
    )
    across = [y + slope * x, x - slope * y][: 1 + is_squared]
    distance = np.min([np.abs((own + rng.uniform(0, period)) % period - period / 2) for own in across], axis=0)
    return rng.uniform(0.12, 0.55) * (half_width + 0.5 - distance).clip(0, 1)


def _light(shape: tuple[int, ...], rng: random.Random) -> Levels:
    """Light a sheet unevenly. It may be crumpled, and the edge of a shadow may cross it."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    y, x = (y - rng.uniform(0, shape[0])) / max(shape), (x - rng.uniform(0, shape[1])) / max(shape)
    light = rng.uniform(0.5, 0.95) * (1 + rng.gauss(0, 0.08) * x + rng.gauss(0, 0.08) * y)
    if rng.random() < 0.2:
        side = np.tanh((rng.gauss(0, 1) * x + rng.gauss(0, 1) * y) / rng.uniform(0.01, 0.15))
        light *= 1 - rng.uniform(0.05, 0.22) * (1 + side)
    if rng.random() < 0.15:  # the creases are where the noise changes sign
        light *= 1 - rng.uniform(0.02, 0.06) * np.abs(smooth_noise(shape, 64, rng)) ** 0.6
    return light


def _through_lens(scene: Levels, digit: float, rng: random.Random) -> Image.Image:
    """Blur a scene, add the sensor's noise, and compress it."""
    image = Image.fromarray((255 * scene.clip(0, 1)).astype(np.uint8))
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(digit * log_uniform(rng, 0.008, 0.055))))
    noisy = blurred + log_uniform(rng, 0.5, 4) * smooth_noise(scene.shape, rng.choice((1, 2)), rng)
    file = io.BytesIO()
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=rng.randint(40, 95))
    return Image.open(file)
