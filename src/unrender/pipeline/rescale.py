"""Bring an image's type to the size that the network reads.

The thickness of the strokes gives a first guess. The network then says how large the type still is.
"""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from unrender.errors import TOO_MUCH, UnrenderError
from unrender.pipeline.budget import Budget
from unrender.preprocess.ink import CELL_PX, INKED, Ink, ink_levels, inked_cells, prepare
from unrender.preprocess.ops import Pixels, bordered, mapped, stroke_width
from unrender.runtime.backend import Backend, Encoded

MAX_CELLS = 7000  # with ink; a formula of 1,024 tokens has about 5,000
_MAX_AREA = 8_000_000
_LARGE_AREA, _CROWDED = 90_000, 0.9  # pixels, and the share of their cells with ink; a formula leaves more blank
_EM = 12 * 100 / 72.27  # pixels
_OVERSHOOT = 1.25  # far from its range, the network underestimates how far
SECOND_LOOK = 1.09  # its size, against the largest that the network reads
_TRIES, _SAMPLE_TRIES = 4, 2  # a large formula needs its budget for reading
_THIN = 1.55  # pixels; thinner strokes say little about size
_STROKE = 1.23  # of 12 pt type at 100 dpi, as real pictures have it on the whole
_BORDER = 6
_LARGE, _SAMPLE = (400, 2400), (120, 900)  # heights and widths, once zoomed: about eight rows of a formula, and two
_MUCH_INK = 25_000  # pixels, once zoomed: about 1,400 cells
_SOLID, _LARGEST_DOT = 0.22, 48  # a stroke's share of the image; and pixels


@dataclass(frozen=True, eq=False)
class ScaledInput:
    pixels: Pixels  # black on white, before the zoom
    zoom: float
    ink: Ink  # after it
    cells: int  # of the ink, that are not blank
    origin: tuple[float, float]  # the y and x of its corner, in `pixels`
    scale: float  # the size of the type in `ink`, against 12 pt at 100 dpi
    encoded: Encoded | None = None  # a large formula is read in parts, and never encoded whole

    @property
    def em(self) -> float:
        """The size of the type, in pixels before the zoom."""
        return _EM * self.scale / self.zoom


def zoomed(budget: Budget, pixels: Pixels, zoom: float, scale: float = 1.0) -> ScaledInput:
    """Resample an image for the network. `scale` is the size that its type is then taken to have."""
    if pixels.size * zoom**2 > _MAX_AREA:
        raise UnrenderError(TOO_MUCH)
    budget.spend_on_pixels(pixels.size * max(zoom, 1) ** 2)
    resized, border = pixels, 0 if zoom == 1 else round(_BORDER / min(zoom, 1))
    if zoom != 1:
        padded = bordered(pixels, border, 255)
        height, width = (round(side * zoom) for side in padded.shape)
        resized = np.asarray(Image.fromarray(padded).resize((width, height), Image.Resampling.LANCZOS))
    ink, (top, left) = prepare(resized, 255)
    cells, is_large = inked_cells(ink), ink.size > _LARGE_AREA and len(ink) > 2 * _SAMPLE[0]
    if cells > MAX_CELLS or (is_large and cells * CELL_PX**2 > _CROWDED * ink.size):
        raise UnrenderError(TOO_MUCH)
    return ScaledInput(pixels, zoom, ink, cells, (top / zoom - border, left / zoom - border), scale)


def with_encoding(backend: Backend, scaled: ScaledInput) -> ScaledInput:
    """Encode the ink, unless that is done, and take over the network's estimate of its scale."""
    if scaled.encoded:
        return scaled
    encoded = backend.encode(scaled.ink)
    return replace(scaled, scale=encoded.scale, encoded=encoded)


def rescale(backend: Backend, budget: Budget, pixels: Pixels) -> ScaledInput:
    """Find the zoom at which the network reads an image. A large one is measured on a sample of itself."""
    if not backend.capabilities.estimates_scale:
        return zoomed(budget, pixels, backend.capabilities.fixed_zoom)
    budget.spend_on_pixels(pixels.size)
    low, high = (dpi / 100 for dpi in backend.capabilities.read_at)
    ideal = (low + high) / 2
    zoom = _first_zoom(pixels, ideal) or (1.0 if low <= 1 else ideal)  # thin strokes most often come from a screen
    for tried in range(1, _TRIES + 1):
        sample = with_encoding(backend, zoomed(budget, _sample(pixels, zoom), zoom))
        if low <= sample.scale <= high:
            break
        zoom = _zoom_for(sample, ideal)
        if sample.pixels is not pixels and tried == _SAMPLE_TRIES:
            return zoomed(budget, pixels, zoom, ideal)
    return sample if sample.pixels is pixels else zoomed(budget, pixels, sample.zoom, sample.scale)


def at_size(backend: Backend, budget: Budget, pixels: Pixels, em: float) -> ScaledInput:
    """Zoom an image whose type is known to be `em` pixels large."""
    capabilities = backend.capabilities
    scale = sum(capabilities.read_at) / 200 if capabilities.estimates_scale else capabilities.fixed_zoom
    return zoomed(budget, pixels, scale * _EM / em, scale)


def enlarged(backend: Backend, budget: Budget, scaled: ScaledInput) -> ScaledInput:
    """Zoom a little beyond the sizes that the network reads, where it tells small scripts apart best."""
    scale = SECOND_LOOK * backend.capabilities.read_at[1] / 100
    return zoomed(budget, scaled.pixels, scaled.zoom * scale / scaled.scale)


def _first_zoom(pixels: Pixels, ideal: float) -> float | None:
    """None if the strokes are too thin to tell."""
    stroke = stroke_width(bordered(mapped(pixels, ink_levels(pixels, 255)), 1))
    if min(pixels.shape) > _LARGEST_DOT and stroke > _SOLID * max(pixels.shape):
        raise UnrenderError("the picture holds a solid shape, not a formula")
    return ideal * _STROKE / stroke if stroke >= _THIN else None


def _sample(pixels: Pixels, zoom: float) -> Pixels:
    """Cut a large image to its most inked rows and columns. Any other comes back as it is."""
    has_much_ink = np.count_nonzero(pixels < INKED) * zoom**2 > _MUCH_INK
    if not (has_much_ink or any(side * zoom > large for side, large in zip(pixels.shape, _LARGE, strict=True))):
        return pixels
    for axis, size in enumerate(_SAMPLE):
        if pixels.shape[axis] > (length := max(round(size / zoom), 1)):
            totals = (pixels < INKED).sum(1 - axis).cumsum()
            start = int((totals[length:] - totals[:-length]).argmax()) + 1
            pixels = pixels.take(range(start, start + length), axis)
    return pixels


def _zoom_for(scaled: ScaledInput, scale: float) -> float:
    return float(scaled.zoom * (scale / scaled.scale) ** _OVERSHOOT)
