"""What the layout network sees of a page: each phrase's box and looks, and what lies between them, all in ems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Floats, Indices, members
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.layout.network.dividers import Dividers
from unrender.document.layout.network.wording import WORDING, wording_of
from unrender.document.text_layer.layer import TextLayer
from unrender.preprocess.ops import Pixels

LOOKS = len(Kind) + 23
_SMALL_LETTER, _DOT, _DESCENDER = 0.58, 0.25, 0.12  # the most above the baseline, of two; and the least below it
_SPREAD = 4  # brings small measures to the range of the others. The weights were trained with it
_SAMPLES = np.linspace(0, 1, 7)  # across and down a phrase, at which its ground is seen


class Graph(NamedTuple):
    boxes: Floats  # (phrases, 5): left, top, right, bottom and baseline
    page: Floats  # its width and height
    looks: Floats  # (phrases, LOOKS)
    wording: Floats  # (phrases, WORDING); 0 without a text layer
    marks: Floats  # (phrases, 3): numbers for its line, its font and its place in the order of drawing, or -1
    crossed: NDArray[np.uint8]  # (phrases, phrases, 2): how many level and upright dividers lie between two


class Graphs:
    """Describes some phrases of a page. A crowded page is shown to the network in parts."""

    def __init__(self, page: LabelledInk, pixels: Pixels, layer: TextLayer | None, phrases: Sequence[Indices]) -> None:
        boxes = np.array([page.ink.box(phrase) for phrase in phrases], np.intp)
        self._dividers = [Dividers(pixels, boxes, page.em, is_level) for is_level in (True, False)]
        looks, baselines = _looks(page, phrases, boxes)
        distances = [np.log1p(_SPREAD * dividers.distances()) / 2 - 1 for dividers in self._dividers]
        self._looks = np.column_stack([looks, *distances, _ground(pixels, boxes)]).astype(np.float32)
        self._boxes = (np.column_stack([boxes, baselines]) / page.em).astype(np.float32)
        self._page = np.array(pixels.shape[::-1], np.float32) / np.float32(page.em)
        self._wording = np.zeros((len(phrases), WORDING), np.float32)
        self._marks = np.array([(page.lines[phrase[0]], -1, -1) for phrase in phrases], np.float32)
        if layer:
            self._read(layer, phrases, len(page.ink))

    def _read(self, layer: TextLayer, phrases: Sequence[Indices], pieces: int) -> None:
        owners = np.full(pieces, -1)
        owners[np.concatenate(phrases)] = np.repeat(range(len(phrases)), list(map(len, phrases)))
        owners = layer.grouped(owners)
        placed = np.flatnonzero(owners >= 0)
        for rank, places in enumerate(sorted(members(placed, owners[placed]), key=lambda places: places[0])):
            phrase = owners[places[0]]
            self._wording[phrase] = wording_of([layer.glyphs[place] for place in places.tolist()])
            self._marks[phrase, 1:] = np.bincount(layer.fonts[phrases[phrase]] + 1).argmax() - 1, rank

    def of(self, chosen: Indices) -> Graph:
        crossed = np.stack([dividers.crossed(chosen) for dividers in self._dividers], 2)
        return Graph(
            self._boxes[chosen], self._page, self._looks[chosen], self._wording[chosen], self._marks[chosen], crossed
        )


def _looks(page: LabelledInk, phrases: Sequence[Indices], boxes: Indices) -> tuple[Floats, Floats]:
    """Sum up what the finder says, and the shapes of the pieces, which tell digits and capitals from small letters."""
    pieces, counts = np.concatenate(phrases), np.array(list(map(len, phrases)))
    labels, firsts = page.labels, counts.cumsum() - counts

    def mean(values: NDArray[np.generic]) -> Floats:
        return np.add.reduceat(values.astype(np.float32).reshape(len(pieces), -1), firsts) / counts[:, None]

    sizes, baselines = mean(np.stack([labels.sizes[pieces], labels.baselines[pieces]], 1)).T
    baselines = baselines.clip(boxes[:, 1], boxes[:, 3] + sizes / 2)
    left, top, right, bottom = page.ink.boxes[pieces].T
    size, baseline = np.repeat(sizes, counts), np.repeat(baselines, counts)
    shapes = np.stack([right - left, baseline - top, bottom - baseline], 1) / size[:, None]
    is_of_shape = np.stack([shapes[:, 1] < _SMALL_LETTER, shapes[:, 1] < _DOT, shapes[:, 2] > _DESCENDER], 1)
    columns = [
        mean(labels.chances[pieces]),
        mean(np.stack([labels.bold[pieces], labels.italic[pieces], labels.in_table[pieces]], 1)),
        _SPREAD * np.log(sizes / page.em),
        np.log(counts) / 2 - 1,
        _SPREAD * np.add.reduceat(page.ink.areas[pieces], firsts) / (boxes[:, 2:] - boxes[:, :2]).prod(1) - 1,
        mean(is_of_shape),
        np.log(mean(bottom - top) / page.em) * 2 + 1,
        2 * shapes[firsts].clip(-1, 2) - 1,
        2 * shapes[firsts + counts - 1].clip(-1, 2) - 1,
    ]
    return np.column_stack(columns), baselines


def _ground(pixels: Pixels, boxes: Indices) -> Floats:
    """Measure how far each phrase's ground is from the usual one, coarsely and finely, and how dark its ink is."""
    columns, rows = (
        (boxes[:, axis, None] + (np.diff(boxes[:, axis::2]) - 1) * _SAMPLES).astype(np.intp) for axis in (0, 1)
    )
    greys = pixels[rows[:, :, None], columns[:, None]].reshape(len(boxes), -1)
    apart = np.abs((grounds := np.median(greys, 1)) - np.median(grounds)) / 255
    return np.stack([2 * apart, np.tanh(_SPREAD**2 * apart), np.ptp(greys, axis=1) / 255], 1).astype(np.float32)
