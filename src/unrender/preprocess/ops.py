"""Small operations on arrays of pixels."""

import math
from collections.abc import Callable, Iterable
from typing import Any, SupportsInt

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def bounds(marked: Pixels | Mask) -> tuple[slice, slice]:
    """Find the rows and columns of the smallest box around the non-zero pixels."""
    if not (marked.size and (rows := marked.max(1).nonzero()[0]).size):
        return slice(0, 0), slice(0, 0)
    columns = marked.max(0).nonzero()[0]
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def cropped(image: Image.Image, box: Iterable[SupportsInt]) -> Image.Image:
    """Crop to edges that NumPy may have computed. Pillow 13.1 refuses its integers."""
    left, top, right, bottom = map(int, box)
    return image.crop((left, top, right, bottom))


def mapped(pixels: Pixels, levels: NDArray[Any]) -> Pixels:
    """Look each pixel up in a table of 256 levels, twice as fast as indexing does."""
    return np.frombuffer(pixels.tobytes().translate(levels.astype(np.uint8).data), np.uint8).reshape(pixels.shape)


def reduced(image: Image.Image, most_pixels: float) -> Image.Image:
    """Shrink an image by the least whole factor that leaves it so many pixels."""
    factor = math.ceil(math.sqrt(image.width * image.height / most_pixels))
    return image.reduce(factor) if factor > 1 else image


def trimmed(pixels: Pixels) -> Pixels:
    """Cut the margin off an image that is black on white."""
    return pixels[bounds(pixels < 240)]


def runs(marked: NDArray[np.bool_], gap: float = 1) -> list[tuple[int, int]]:
    """List the start and the end of each stretch that is marked, across gaps shorter than `gap`."""
    if not (places := marked.nonzero()[0]).size:
        return []
    breaks = (places[1:] - places[:-1] > gap).nonzero()[0]
    starts, ends = places[1:][breaks].tolist(), (places[breaks] + 1).tolist()
    return list(zip([places.item(0), *starts], [*ends, places.item(-1) + 1], strict=True))


def bordered(pixels: Pixels, border: int, level: int = 0) -> Pixels:
    """Do as `np.pad`, which takes several times as long for a formula."""
    height, width = pixels.shape
    result = np.full((height + 2 * border, width + 2 * border), level, np.uint8)
    result[border : border + height, border : border + width] = pixels
    return result


def min_max_filter(pixels: Pixels, window: int, extreme: Callable[..., Any]) -> Pixels:
    """Take the maximum or minimum over a square around each pixel, in as many passes as the window's logarithm."""
    pixels = np.pad(pixels, window // 2, "edge")
    for _ in range(2):
        covered = 1
        while covered < window:
            step = min(covered, window - covered)
            pixels, covered = extreme(pixels[step:], pixels[:-step]), covered + step
        pixels = pixels.T
    return pixels


def stroke_width(ink: Pixels) -> float:
    """Estimate the mean width in pixels: twice the area over the outline, a staircase. `ink` has a blank border."""
    levels = ink.astype(np.int16)
    outline = int(np.abs(levels[1:] - levels[:-1]).sum() + np.abs(levels[:, 1:] - levels[:, :-1]).sum())
    return 2.5 * int(levels.sum()) / max(outline, 1)
