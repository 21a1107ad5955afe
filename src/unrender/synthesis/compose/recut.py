"""Recut a typeface's letters, so that a few dozen faces stand for the thousands that print has."""

import random
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.synthesis.compose.typefaces import Glyph


class Cut(NamedTuple):
    """How the letters of one alphabet differ from their font's."""

    slant: float = 0.0
    stems: int = 0  # pixels of a mask by which upright strokes are thickened; negative to thin them
    hairlines: int = 0  # the same for level strokes, which cannot be thinned
    liberty: float = 0.0  # the share by which each letter's own proportions vary


def random_cut(rng: random.Random, stems: tuple[int, ...]) -> Cut:
    """Choose a cut, with one of these changes of weight."""
    return Cut(rng.gauss(0, 0.035), rng.choice(stems), rng.choice((0, 0, 1, 2)), rng.uniform(0.0, 0.08))


def recut(glyph: Glyph, cut: Cut, rng: random.Random) -> Glyph:
    """Change a glyph's weight and slant, and move its middle and its width a little."""
    if cut == Cut():
        return glyph
    pixels = _thickened(_thickened(np.asarray(glyph.mask), cut.stems).T, cut.hairlines).T
    rows, columns = (_bent(side, rng.gauss(0, 0.6 * cut.liberty)) for side in pixels.shape)
    wider = 1 + rng.gauss(0, cut.liberty)
    width = glyph.width * wider * pixels.shape[1] / glyph.mask.width
    mask = Image.fromarray(pixels.take(rows, 0).take(columns, 1))
    return sheared(glyph._replace(mask=mask, width=width, advance=glyph.advance + width - glyph.width), cut.slant)


def sheared(glyph: Glyph, slant: float) -> Glyph:
    if not slant:
        return glyph
    width, height = glyph.mask.size
    wider, per_pixel = width + round(abs(slant) * height) + 1, glyph.width / width
    matrix = 1, slant, -max(slant, 0) * height, 0, 1, 0
    mask = glyph.mask.transform((wider, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    left, _, right, _ = mask.getbbox() or (0, 0, wider, 0)
    width_after = (right - left) * per_pixel
    advance = glyph.advance + (width_after - glyph.width) / 2
    return glyph._replace(mask=mask.crop((left, 0, right, height)), width=width_after, advance=advance)


def back_to_back(c: Glyph, overlap: float) -> Glyph:
    """Make an x of a c and the same c turned, which share this much of their width."""
    width, height = c.mask.size
    mask = Image.new("L", (round((2 - overlap) * width), height))
    mask.paste(c.mask.rotate(180))
    mask.paste(255, (mask.width - width, 0), c.mask)
    return c._replace(mask=mask, width=1.4 * c.width, advance=c.advance + 0.4 * c.width)


def _thickened(pixels: np.ndarray, by: int) -> np.ndarray:
    """Widen every stroke by so many columns, or narrow it."""
    for _ in range(abs(by)):
        padded = np.zeros((len(pixels), pixels.shape[1] + 2), np.uint8)
        padded[:, 1:-1] = pixels
        pixels = (np.maximum if by > 0 else np.minimum)(padded[:, 1:], padded[:, :-1])
    return pixels


def _bent(length: int, shift: float) -> np.ndarray:
    """List the indices of a side whose middle is moved by this share of it, while its ends stay."""
    places = np.arange(length) / max(length - 1, 1)
    return ((places + 4 * shift * places * (1 - places)).clip(0, 1) * (length - 1)).round().astype(np.intp)
