"""Straighten a formula that was photographed askew, or on its side. The network itself bears about three degrees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.preprocess.ops import Pixels, trimmed

_ANGLES = np.arange(-70, 71) / 2  # degrees
_LEAST = 2.0  # degrees
_NARROWEST = 4.0  # ems; in less, a script looks like a slope
_SHARPER = 1.25  # than the image as it is
_MOST_POINTS = 1500
_BAND = 0.05  # ems


def deskew(pixels: Pixels, em: float) -> Pixels | None:
    """Rotate the formula until it is level; None if it seems to be. `em` is the size of its type."""
    if pixels.shape[1] < _NARROWEST * em or abs(angle := _skew(pixels, em)) < _LEAST:
        return None
    image = Image.fromarray(np.pad(pixels, 2, constant_values=255))
    return trimmed(np.asarray(image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)))


def rotations(pixels: Pixels) -> list[Pixels]:
    """List the other ways up in which the ink is wider than tall, as most formulas are."""
    height, width = pixels.shape
    return [np.ascontiguousarray(np.rot90(pixels, turns)) for turns in ((1, 3) if height > width else (2,))]


def line_sharpness(columns: NDArray[Any], rows: NDArray[Any], angles: NDArray[Any], band: float) -> NDArray[Any]:
    """Score how well some points line up along each angle in degrees, by their counts in bands of so many pixels."""
    heights = (rows - np.tan(np.radians(angles))[:, None] * columns) / max(band, 1)
    bands = (heights - heights.min(1, keepdims=True)).astype(np.intp)
    return np.array([np.square(np.convolve(np.bincount(found), (1, 2, 1))).sum() for found in bands])


def _skew(pixels: Pixels, em: float) -> float:
    """Find the angle along which the lower edges of the ink line up best, as baselines, bars and signs make them."""
    inked = np.pad(pixels < 170, ((0, 1), (0, 0)))
    edges = np.flatnonzero(inked[:-1] > inked[1:])
    rows, columns = np.divmod(edges[:: len(edges) // _MOST_POINTS + 1], pixels.shape[1])
    if not len(edges):
        return 0.0
    sharpness = line_sharpness(columns, rows, _ANGLES, _BAND * em)
    return float(_ANGLES[sharpness.argmax()]) if sharpness.max() > _SHARPER * sharpness[len(_ANGLES) // 2] else 0.0
