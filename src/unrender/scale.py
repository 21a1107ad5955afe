"""Bring a picture's type to the size that the network reads.

The thickness of the strokes gives a first guess. The network then says how large the type still is.
"""

import numpy as np
from PIL import Image

from unrender.errors import UnrenderError
from unrender.model import Encoded, Model
from unrender.picture import CELL, Ink, Pixels, bounds, ink_levels, prepare

MAX_CELLS = 5000  # with ink; a formula of 1,024 tokens has about 3,000
_MAX_AREA = 8_000_000
# Sizes of type, against 12 pt at 100 dpi.
_READABLE = (0.87, 1.28)
_IDEAL = 1.15
_OVERSHOOT = 1.3  # far from its range, the network underestimates how far
_TRIES = 4
_THIN = 1.8  # pixels; thinner strokes say little about size
_IDEAL_STROKE = 0.92
_BORDER = 16


def encode_at_best_scale(model: Model, grey: Image.Image) -> Encoded:
    pixels, paper = _trimmed(grey)
    zoom = _first_zoom(pixels, paper) if model.rescales else 1.0
    for _ in range(_TRIES):
        encoded = model.encode(_ink(pixels, paper, zoom))
        if not model.rescales or _READABLE[0] <= encoded.scale <= _READABLE[1]:
            break
        zoom *= (_IDEAL / encoded.scale) ** _OVERSHOOT
    return encoded


def _trimmed(grey: Image.Image) -> tuple[Pixels, int]:
    """The picture with a fixed border in place of its own margin, and the grey of its paper."""
    counts = np.cumsum(grey.histogram())
    paper = int(np.searchsorted(counts, counts[-1] / 2))
    pixels = np.asarray(grey)
    inked = grey.point(ink_levels(pixels, paper).tolist())
    return np.pad(pixels[bounds(np.asarray(inked))], _BORDER, constant_values=paper), paper


def _first_zoom(pixels: Pixels, paper: int) -> float:
    ink = ink_levels(pixels, paper)[pixels].astype(np.int16)
    outline = sum(int(np.abs(np.diff(ink, axis=axis)).sum()) for axis in (0, 1))
    stroke = 2.5 * int(ink.sum()) / outline  # twice the area over the outline, which is a staircase here
    return 1.0 if stroke < _THIN else _IDEAL_STROKE / stroke


def _ink(pixels: Pixels, paper: int, zoom: float) -> Ink:
    if pixels.size * zoom**2 > _MAX_AREA:
        raise UnrenderError("the picture holds more than a formula; crop it to one")
    if zoom != 1:
        height, width = (max(round(side * zoom), 4) for side in pixels.shape)
        pixels = np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS))
    ink, _ = prepare(pixels, paper)
    if ink.reshape(-1, CELL, ink.shape[1] // CELL, CELL).any(axis=(1, 3)).sum() > MAX_CELLS:
        raise UnrenderError("the picture holds more than a formula; crop it to one")
    return ink
