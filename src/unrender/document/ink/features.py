"""What the finder sees of a page: small pictures of each piece, its measures and its neighbours, all in ems."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from unrender.document.geometry.boxes import Floats
from unrender.document.ink.pieces import Ink
from unrender.preprocess.ops import Pixels

_SHAPE = 16  # pixels on a side of the piece alone, stretched to its box
_NEAR = (14, 22), (7.0, 7.0)  # rows and columns around the piece, and how many of each to the em
_FAR = (13, 11), (1.4, 0.35)
_FAR_GAIN = 3  # type is pale from so far
_REDUCING_GAP = 1.5  # Pillow's, which trades exactness for speed
PIXELS = _SHAPE**2 + sum(rows * columns for (rows, columns), _ in (_NEAR, _FAR))
MEASURES = 16
NEIGHBOURS = 16
LINKED = 12  # the first so many neighbours are paired with the piece
_FINE, _COARSE = 0.5, 1.5  # the heights of the bands in which neighbours are sought
_CENTRE_COST, _CORNER_COST = 0.1, 1.5  # of an em between two centres; and of one up or down to a corner's neighbour
_NEAREST, _SECOND_ACROSS = 8, 10  # where the slots end: of the nearest, and of the next but one to the left and right
_SPECK = 0.4  # the longer side of one is less

# These bring the measures near to zero, and to like ranges. The weights were trained with them.
_USUAL_PAGE, _USUAL_EM = 30, 24  # ems on a side, and pixels
_LOG_SIDE_SHIFT, _LOG_AREA_SHIFT = 0.7, 2.5
_SPREAD, _LONGEST_SIDE = 4, 1.5


class Graph(NamedTuple):
    pixels: Pixels  # (pieces, PIXELS)
    measures: Floats  # (pieces, MEASURES)
    boxes: Floats  # (pieces, 4)
    neighbours: NDArray[np.int64]  # (pieces, NEIGHBOURS); the piece itself stands for one that is missing


def graph_of(ink: Ink) -> Graph:
    """Describe a page that has some ink."""
    boxes = ink.boxes.astype(np.float32) / np.float32(ink.em)
    centres: Floats = boxes.reshape(-1, 2, 2).mean(1)
    near = _shrunk(Image.fromarray(ink.darkness), ink.em, ink.em, _NEAR[1])
    far = _shrunk(near, *_NEAR[1], _FAR[1]).point(lambda level: min(_FAR_GAIN * level, 255))
    pixels = np.concatenate([_shapes(ink), _around(near, centres, *_NEAR), _around(far, centres, *_FAR)], 1)
    return Graph(pixels, _measures(ink, boxes), boxes, _neighbours(boxes, centres))


def _shapes(ink: Ink) -> Pixels:
    left, top, right, bottom = ink.boxes.T[..., None]
    steps = 2 * np.arange(_SHAPE, dtype=np.int32) + 1
    rows, columns = top + (bottom - top) * steps // (2 * _SHAPE), left + (right - left) * steps // (2 * _SHAPE)
    places = (rows[:, :, None] * ink.owners.shape[1] + columns[:, None]).reshape(len(ink), -1)
    owners = ink.owners.take(places)
    return ink.darkness.take(places) * ((owners == np.arange(len(ink), dtype=np.int32)[:, None]) | (owners < 0))


def _shrunk(image: Image.Image, down: float, across: float, wanted: tuple[float, float]) -> Image.Image:
    """Resample an image that has `down` rows and `across` columns to the em, to have the `wanted` numbers."""
    size = max(round(image.width * wanted[1] / across), 1), max(round(image.height * wanted[0] / down), 1)
    return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=_REDUCING_GAP)


def _around(image: Image.Image, centres: Floats, shape: tuple[int, int], density: tuple[float, float]) -> Pixels:
    windows = sliding_window_view(np.pad(np.asarray(image), [(side // 2, side) for side in shape]), shape)
    rows, columns = (centres[:, 1 - axis] * density[axis] + (1 - shape[axis] % 2) / 2 for axis in (0, 1))
    return windows[rows.astype(np.intp), columns.astype(np.intp)].reshape(len(centres), -1)


def _measures(ink: Ink, boxes: Floats) -> Floats:
    sides = boxes[:, 2:] - boxes[:, :2]
    solid = boxes[sides.max(1) >= min(_SPECK, sides.max())]  # no speck marks the edge of the text
    page = np.array(ink.darkness.shape[::-1], np.float32) / ink.em
    from_ink = np.concatenate([boxes[:, :2] - solid[:, :2].min(0), solid[:, 2:].max(0) - boxes[:, 2:]], 1)
    from_edge = np.stack([boxes[:, 1], page[1] - boxes[:, 3]], 1)
    whole = np.log([page[0] / _USUAL_PAGE, page[1] / _USUAL_PAGE, ink.em / _USUAL_EM])
    columns = [
        np.log(sides) + _LOG_SIDE_SHIFT,
        _SPREAD * np.minimum(sides, _LONGEST_SIDE) - 2,
        np.log(sides[:, 0] / sides[:, 1]),
        _SPREAD * ink.areas / (sides.prod(1) * ink.em**2) - 2,
        np.log(ink.areas / ink.em**2) + _LOG_AREA_SHIFT,
        np.arcsinh(from_ink) / 2 - 1,
        np.arcsinh(from_edge) / 2 - 1,
        np.broadcast_to(whole, (len(boxes), 3)),
    ]
    return np.column_stack(columns).astype(np.float32)


def _neighbours(boxes: Floats, centres: Floats) -> NDArray[np.int64]:
    """Find each piece's nearest to the left, right, top, bottom and four corners, and then those further along."""
    itself = np.arange(len(boxes))
    near = np.concatenate(
        [
            _candidates(centres, _FINE, (-3, -2, -1, 0, 1, 2, 3), (-2, -1, 0, 1)),
            _candidates(centres, _COARSE, (-3, -2, -1, 1, 2, 3), (-1, 0)),
        ],
        1,
    )
    left, top, right, bottom = boxes.T.copy()
    dx, dy = (along[near] - along[:, None] for along in centres.T.copy())
    gap_x = np.maximum(left[near] - right[:, None], left[:, None] - right[near])
    gap_y = np.maximum(top[near] - bottom[:, None], top[:, None] - bottom[near])
    is_level, never = gap_y < 0, np.float32(np.inf)
    gap_x, gap_y = np.maximum(gap_x, 0), np.maximum(gap_y, 0)
    apart = _CENTRE_COST * (np.abs(dx) + np.abs(dy))
    beside, over, corner = gap_x + 2 * apart, 2 * gap_x + gap_y + apart, gap_x + _CORNER_COST * gap_y + apart
    free, slots = near != itself[:, None], []
    for allowed, cost in (
        (is_level & (dx < 0), beside),
        (is_level & (dx > 0), beside),
        (~is_level & (dy < 0), over),
        (~is_level & (dy > 0), over),
        *((across & down, corner) for across in (dx <= 0, dx > 0) for down in (dy <= 0, dy > 0)),
    ):
        cost = np.where(allowed & free, cost, never)
        best = cost.argmin(1)
        slots.append(np.where(cost[itself, best] < never, near[itself, best], itself))
        free &= near != slots[-1][:, None]
    slots += [step[step] for step in slots[:4]]
    for step in slots[_NEAREST:_SECOND_ACROSS]:
        slots += [fourth := step[step], fourth[fourth]]
    return np.stack(slots, 1).astype(np.int64)


def _candidates(centres: Floats, height: float, bands: tuple[int, ...], steps: tuple[int, ...]) -> NDArray[np.intp]:
    """List the pieces on either side of each in some bands across the page, counted from its own."""
    stride = float(centres[:, 0].max()) + 1
    keys = np.floor(centres[:, 1] / height).astype(np.float64) * stride + centres[:, 0]
    order = np.argsort(keys)
    places = np.empty((len(keys), len(bands)), np.intp)
    places[order] = np.searchsorted(keys[order], keys[order] + stride * np.array(bands)[:, None]).T
    return order.take(places[..., None] + steps, mode="clip").reshape(len(keys), -1)
