"""Photograph writing in an exercise book, and cut it out as tightly as its neighbours demand."""

import math
import random
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from unrender.inputs.strokes import DPI, SIZE
from unrender.synthesis.compose.wear import smooth_noise
from unrender.synthesis.handwriting.photograph import Levels, shot
from unrender.synthesis.image_augment import Drawing, TrainingImage, cropped, log_uniform, resized

_FINE = 3  # times the picture's resolution, at which lines are drawn


def digit_of(drawing: Drawing) -> float:
    """Return the height of a digit, in pixels."""
    return drawing.dpi / DPI * SIZE


def in_exercise_book(
    drawing: Drawing, rng: random.Random, read_at: Sequence[float] = (), wear: float = 1.0
) -> TrainingImage:
    """Add ruled lines, scraps of other lines, a strike and a teacher's marks. A `wear` below 1 makes them rarer."""
    digit = min(digit_of(drawing), log_uniform(rng, 18 - 4 * wear, 36))
    drawing = resized(drawing, DPI * digit / SIZE, Image.Resampling.BOX)
    drawing = cropped(drawing, round(digit * rng.uniform(0.12, 0.5)))
    ink: Levels = 1 - drawing.pixels / np.float32(255)
    darkest = float(ink.max())
    if rng.random() < 0.25 * wear:
        ink = np.maximum(ink, _scraps(ink, digit, rng))
    if rng.random() < 0.45 * wear:
        lines = _drawn(ink.shape, _ruled_lines(ink, digit, rng), digit * rng.uniform(0.03, 0.09))
        broken = 1 + rng.uniform(0, 0.4) * smooth_noise(ink.shape, 8, rng)
        ink = np.maximum(ink, darkest * (log_uniform(rng, 0.18, 0.8) * lines * broken).clip(0, 1))
    if rng.random() < 0.04 * wear:
        ink = np.maximum(ink, darkest * _drawn(ink.shape, [_strike(ink, digit, rng)], digit * rng.uniform(0.05, 0.1)))
    if rng.random() < 0.12 * wear:
        mark = _drawn(ink.shape, [_teachers_mark(ink.shape, digit, rng)], digit * rng.uniform(0.06, 0.13))
        ink = np.maximum(ink, darkest * rng.uniform(0.3, 0.85) * mark)
    return shot(drawing, ink, digit, rng, read_at)


def _scraps(ink: Levels, digit: float, rng: random.Random) -> Levels:
    """Make what reaches in over one or two edges, of the writing's own strokes."""
    scraps = np.zeros_like(ink)
    for turns in rng.sample((0, 0, 0, 2, 2, 2, 1, 3), rng.choice((1, 1, 2))):
        source, edge = np.rot90(ink, turns), np.rot90(scraps, turns)
        if (rows := np.flatnonzero(source.max(1) > 0.1)).size:
            most = rows[0] + (0.15 * digit if turns % 2 == 0 else -1)  # beside the writing, a scrap could be a symbol
            depth = max(round(min(rng.uniform(0.1, 0.45 if turns % 2 == 0 else 0.2) * digit, most, rows.size)), 0)
            end = max(rows[-1] + 1 - rng.randrange(round(0.3 * digit) + 1), depth)
            edge[:depth] = np.roll(source[end - depth : end, ::-1], rng.randrange(source.shape[1]), 1)
    return scraps


def _ruled_lines(ink: Levels, digit: float, rng: random.Random) -> list[Levels]:
    """Rule the page so that the writing stands on one line, or nearly."""
    (height, width), slope = ink.shape, rng.gauss(0, min(0.012, 0.2 * digit / ink.shape[1]))
    foot = np.searchsorted(totals := ink.sum(1).cumsum(), 0.98 * totals[-1]) + digit * rng.gauss(0.03, 0.12)
    period, x = digit * rng.uniform(1.25, 2.8), np.linspace(0, width, 8)
    if rng.random() < 0.15:
        foot = rng.uniform(0, height)
    if rng.random() < 0.2:  # the blank for an answer
        period, x = height + digit, np.linspace(rng.uniform(-0.2, 0.4), rng.uniform(0.6, 1.2), 8) * width
    bend = digit * rng.gauss(0, 0.06) * np.sin(x / width * math.pi)
    return [np.c_[x, y + slope * (x - width / 2) + bend] for y in np.arange(foot % period, height + 1, period)]


def _strike(ink: Levels, digit: float, rng: random.Random) -> Levels:
    """Strike the writing out, from end to end."""
    middle = np.searchsorted(totals := ink.sum(1).cumsum(), 0.5 * totals[-1])
    ends = (rng.uniform(0, 0.1), rng.uniform(0.9, 1))
    return np.array([(end * ink.shape[1], middle + digit * rng.gauss(0, 0.2)) for end in ends])


def _teachers_mark(shape: tuple[int, ...], digit: float, rng: random.Random) -> Levels:
    """Draw a tick, which is far larger than the symbols and runs out of the picture."""
    foot = np.array([rng.uniform(0, shape[1]), shape[0] * rng.uniform(0.5, 1.5)])
    angle, along = rng.uniform(0.35, 1.1), np.linspace(0, shape[0] * 4, 12)[:, None]
    angles = angle + rng.gauss(0, 0.03) * along / digit
    stroke = foot + along * np.c_[np.cos(angles), -np.sin(angles)]
    return np.vstack([foot - digit * np.array([rng.uniform(0, 0.6), rng.uniform(0, 0.8)]), stroke])


def _drawn(shape: tuple[int, ...], lines: Sequence[Levels], width: float) -> Levels:
    image = Image.new("L", (_FINE * shape[1], _FINE * shape[0]))
    for line in lines:
        ImageDraw.Draw(image).line((_FINE * line).ravel().tolist(), 255, max(round(_FINE * width), 1))
    return np.asarray(image.reduce(_FINE)) / np.float32(255)
