"""Grey pixels → ink, as the network takes it. Training and reading share this."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unrender.errors import UnrenderError

Pixels = NDArray[np.uint8]
Ink = NDArray[np.float32]  # 0 for paper, 1 for the darkest ink

CELL = 8  # pixels on each side of a cell of the grid
BLOCK = 4  # cells on each side of the paper's coarse cell
_MIN_CONTRAST = 24
FLOOR = 0.12  # fainter ink is noise, or the ringing of JPEG or of a resampling filter
INKED = 215  # on a clean sheet, what is darker is surely ink
_MARGIN = 2


def ink_levels(grey: Pixels, paper: int) -> Pixels:
    """For each grey level, its ink from 0 to 255. Ink lies on the side of `paper` that reaches further."""
    darker, lighter = paper - int(grey.min()), int(grey.max()) - paper
    if max(darker, lighter) < _MIN_CONTRAST:
        raise UnrenderError("the picture is blank")
    levels = (paper - np.arange(256)) / (darker if darker >= lighter else -lighter)
    return np.where(levels < FLOOR, 0, np.minimum(levels, 1) * 255).round().astype(np.uint8)


def bounds(marked: NDArray[np.generic]) -> tuple[slice, slice]:
    """The rows and columns of the smallest box around the non-zero pixels."""
    rows, columns = (np.flatnonzero(marked.any(axis=axis)) for axis in (1, 0))
    if not rows.size:
        return slice(0, 0), slice(0, 0)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def trimmed(pixels: Pixels) -> Pixels:
    """Black on white, without its margin."""
    return pixels[bounds(pixels < 240)]


def inked_cells(ink: Ink) -> int:
    return int(ink.reshape(-1, CELL, ink.shape[1] // CELL, CELL).any(axis=(1, 3)).sum())


def runs(marked: NDArray[np.bool_], gap: float = 1) -> list[tuple[int, int]]:
    """The start and the end of each stretch that is marked, across gaps shorter than `gap`."""
    places = np.flatnonzero(marked)
    if not places.size:
        return []
    breaks = np.flatnonzero(np.diff(places) > gap)
    return list(zip([places[0], *places[breaks + 1]], [*places[breaks] + 1, places[-1] + 1], strict=True))


def spread(pixels: Pixels, window: int, extreme: Callable[..., Any]) -> Pixels:
    """The maximum or minimum over a square around each pixel, in a number of passes that is the window's logarithm."""
    pixels = np.pad(pixels, window // 2, "edge")
    for _ in range(2):
        covered = 1
        while covered < window:
            step = min(covered, window - covered)
            pixels, covered = extreme(pixels[step:], pixels[:-step]), covered + step
        pixels = pixels.T
    return pixels


def stroke_width(ink: Pixels) -> float:
    """The mean, in pixels: twice the area over the outline, which is a staircase here. `ink` has a blank border."""
    levels = ink.astype(np.int16)
    outline = sum(int(np.abs(np.diff(levels, axis=axis)).sum()) for axis in (0, 1))
    return 2.5 * int(levels.sum()) / max(outline, 1)


def prepare(grey: Pixels, paper: int) -> tuple[Ink, tuple[int, int]]:
    """Crop to the ink and pad to whole cells. Also returns where the result's corner lies in `grey`."""
    ink = ink_levels(grey, paper)[grey]
    rows, columns = bounds(ink)
    ink = ink[rows, columns]
    padded = np.zeros([-(-(side + _MARGIN) // CELL) * CELL for side in ink.shape], np.float32)
    padded[_MARGIN : _MARGIN + ink.shape[0], _MARGIN : _MARGIN + ink.shape[1]] = ink / np.float32(255)
    return padded, (rows.start - _MARGIN, columns.start - _MARGIN)
