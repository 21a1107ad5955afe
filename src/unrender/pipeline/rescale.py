"""Bring a picture's type to the size that the network reads.

The thickness of the strokes gives a first guess. The network then says how large the type still is.
"""

import contextlib
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.errors import UnrenderError
from unrender.preprocess.ink import CELL_PX, Ink, ink_levels, inked_cells, prepare
from unrender.preprocess.ops import Pixels, stroke_width
from unrender.runtime.backend import Encoded
from unrender.runtime.onnx_model import OnnxModel

MAX_CELLS = 7000  # with ink; a formula of 1,024 tokens has about 5,000
_MAX_AREA = 8_000_000
_EM = 12 * 100 / 72.27  # pixels
_OVERSHOOT = 1.25  # far from its range, the network underestimates how far
_TRIES = 4
_THIN = 1.95  # pixels; thinner strokes say little about size
_STROKE = 0.82  # of 12 pt type at 100 dpi
_BORDER = 6
_TALL, _BAND = 400, 120  # pixels, once zoomed: about eight rows of a formula, and two
_SOLID, _LARGEST_DOT = 0.22, 48  # a stroke's share of the picture; and pixels


class ScaledInput(NamedTuple):
    pixels: Pixels  # black on white
    zoom: float
    encoded: Encoded

    @property
    def em(self) -> float:
        """The size of the type, in pixels before the zoom."""
        return _EM * self.encoded.scale / self.zoom


def view_at(model: OnnxModel, pixels: Pixels, zoom: float) -> ScaledInput:
    return ScaledInput(pixels, zoom, model.encode(_ink(pixels, zoom)))


def best_view(model: OnnxModel, pixels: Pixels) -> ScaledInput:
    if not model.rescales:  # it takes every picture for one of 100 dpi
        return view_at(model, pixels, model.fixed_zoom)
    stroke = stroke_width(np.pad(ink_levels(pixels, 255)[pixels], 1))
    if min(pixels.shape) > _LARGEST_DOT and stroke > _SOLID * max(pixels.shape):
        raise UnrenderError("the picture holds a solid shape, not a formula")
    low, high = (dpi / 100 for dpi in model.read_at)
    ideal = (low + high) / 2
    # Thin strokes most often come from a screen of about 100 dpi.
    zoom = ideal * _STROKE / stroke if stroke >= _THIN else 1.0 if low <= 1 else ideal
    if len(pixels) * zoom > _TALL:  # a wrong guess costs less on a band than on the whole
        middle, half = len(pixels) // 2, round(_BAND / zoom / 2)
        with contextlib.suppress(UnrenderError):
            band = view_at(model, pixels[middle - half : middle + half], zoom)
            zoom = zoom if low <= band.encoded.scale <= high else _zoom_for(band, ideal)
    view = view_at(model, pixels, zoom)
    for _ in range(_TRIES - 1):
        if low <= view.encoded.scale <= high:
            break
        view = view_at(model, pixels, _zoom_for(view, ideal))
    return view


def other_view(model: OnnxModel, view: ScaledInput) -> ScaledInput:
    """As large as the network reads: of the views tried on development pictures, the best complement to the first."""
    return view_at(model, view.pixels, _zoom_for(view, model.read_at[1] / 100))


def _zoom_for(view: ScaledInput, scale: float) -> float:
    return float(view.zoom * (scale / view.encoded.scale) ** _OVERSHOOT)


def _ink(pixels: Pixels, zoom: float) -> Ink:
    if pixels.size * zoom**2 > _MAX_AREA:
        raise UnrenderError("the picture holds more than a formula; crop it to one")
    if zoom != 1:
        pixels = np.pad(pixels, round(_BORDER / min(zoom, 1)), constant_values=255)
        height, width = (round(side * zoom) for side in pixels.shape)
        pixels = np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.LANCZOS))
    ink, _ = prepare(pixels, 255)
    if ink.size > MAX_CELLS * CELL_PX**2 and inked_cells(ink) > MAX_CELLS:
        raise UnrenderError("the picture holds more than a formula; crop it to one")
    return ink
