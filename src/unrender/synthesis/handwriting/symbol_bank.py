"""The handwritten symbols of a training set, and where each sits on the line.

Lengths are in heights of a digit. y runs down from the baseline.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, pairwise
from string import ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from unrender.data.inkml_folders import ALIASES, ROOT, token_of_label
from unrender.data.photograph import Photograph
from unrender.inputs.inkml import Handwriting
from unrender.inputs.strokes import Stroke, size_of
from unrender.latex import symbols
from unrender.synthesis.handwriting.bending import bent_symbol

AXIS, X_HEIGHT = -0.42, -0.7
SHORT = (*"acemnorsuvwxz", r"\alpha", r"\sigma", r"\pi")
TALL = (*ascii_uppercase, *"bdhklt", r"\theta", r"\lambda", r"\Delta")
DEEP = (*"gpqy", r"\gamma", r"\mu")
_HEIGHTS = dict.fromkeys(SHORT, -X_HEIGHT) | dict.fromkeys((*TALL, *digits), 1.0) | dict.fromkeys(DEEP, 1.2)
_CENTRED = frozenset([*symbols.BINARIES, *symbols.RELATIONS, *symbols.DELIMITERS, *symbols.LARGE_OPERATORS])
_CENTRED |= {*"fj", r"\cdots", r"\infty", r"\beta", r"\phi", r"\log"}
_DOT = 0.1
_ON_PAPER, _ON_TABLET = 0.85, 0.1  # the most that is drawn from the cut-outs, for a hand of each kind
_ODD_WIDTH = 0.17  # from the median, as a share of width and height together
_ODD_SIZE = math.log(1.6)
_FEWEST_CUT_OUT, _FEW = 6, 25  # samples of a symbol: to be used at all, and to be drawn half as often as that


class Shape(NamedTuple):
    """The strokes of one handwritten symbol."""

    strokes: list[Stroke]  # from the corner of their box
    extent: Stroke  # its width and height

    @classmethod
    def of(cls, strokes: Sequence[Stroke], size: float = 1.0) -> "Shape":
        return cls._split(np.concatenate(strokes) / size, [len(stroke) for stroke in strokes])

    @classmethod
    def _split(cls, points: Stroke, lengths: Sequence[int]) -> "Shape":
        points = points - points.min(0)
        strokes = [points[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        return cls(strokes, np.maximum(points.max(0), 0.02))

    def scaled(self, factor: float | Stroke) -> "Shape":
        return Shape([stroke * factor for stroke in self.strokes], self.extent * factor)

    def bent(self, rng: random.Random) -> "Shape":
        lengths = [len(stroke) for stroke in self.strokes]
        return self._split(bent_symbol(np.concatenate(self.strokes), lengths, self.extent, rng), lengths)


def estimate_size(writing: Handwriting) -> float:
    """Estimate a writing's size from its labelled symbols. Those in scripts are smaller, so the larger count."""
    sizes = [
        np.ptp(np.concatenate([writing.strokes[index][:, 1] for index in own])) / _HEIGHTS[label]
        for label, own in writing.symbols
        if label in _HEIGHTS
    ]
    return (float(np.quantile(sizes, 0.65)) if sizes else 0.0) or size_of(writing.strokes)


def top_of(name: str, height: float) -> float:
    """Return the y of the top of a symbol of this height."""
    if name in _CENTRED:
        return AXIS - height / 2
    return X_HEIGHT if name in DEEP else -0.15 if name == "," else -height


class _Samples:
    """The shapes of each symbol from one source, with its usual width and height."""

    def __init__(self, named: Iterable[tuple[str, Shape]], fewest: int = 1) -> None:
        shapes = defaultdict(list)
        for name, shape in named:
            shapes[name].append(shape)
        self.shapes = {name: own for name, own in shapes.items() if len(own) >= fewest}
        self.shapes |= {name: self.shapes[other] for name, other in ALIASES.items() if other in self.shapes}
        self._usual = {name: np.quantile([s.extent for s in own], 0.6, axis=0) for name, own in self.shapes.items()}
        self._usual |= {"-": np.array([0.7, 0.1]), r"\{": np.array([0.55, 1.4])}  # most are bars, or before tables

    def sample(self, name: str, rng: random.Random) -> Shape:
        shape, (width, height) = rng.choice(self.shapes[name]), self._usual[name].tolist()
        axis, usual, own = int(name in _HEIGHTS or height > 0.7 * width), max(width, height), max(shape.extent)
        factor = (width, height)[axis] / shape.extent[axis] if usual > 2 * _DOT else min(_DOT / own, 1)
        factor = min(factor, 2.5 * usual / own) * math.exp(rng.gauss(0, 0.12))
        shape = shape.scaled(np.array([factor * math.exp(rng.gauss(0, 0.1)), factor]))
        return shape if name == ROOT else shape.bent(rng)


def _written(writing: Handwriting) -> Iterator[tuple[str, Shape]]:
    size = estimate_size(writing)
    for label, own in writing.symbols:
        yield token_of_label(label), Shape.of([writing.strokes[index] for index in own], size)


def _cut_out(photographs: Iterable[Photograph]) -> Iterator[tuple[str, Shape]]:
    """Leave out what is far from its like in width or size: it has lost a part, or holds one of a neighbour."""
    shapes = defaultdict(list)
    for name, strokes in chain.from_iterable(photograph.symbols for photograph in photographs):
        shapes[name].append(Shape.of(strokes))
    for name, own in shapes.items():
        extents = np.array([shape.extent for shape in own])
        widths, sizes = extents[:, 0] / extents.sum(1), np.log(extents.max(1))
        is_usual = (abs(widths - np.median(widths)) < _ODD_WIDTH) & (abs(sizes - np.median(sizes)) < _ODD_SIZE)
        yield from ((name, shape) for shape in compress(own, is_usual))


class SymbolBank:
    """Every handwritten sample of each symbol: from a tablet's strokes, and cut out of photographs."""

    def __init__(self, writings: Iterable[Handwriting], photographs: Iterable[Photograph] = ()) -> None:
        self._tablet = _Samples(chain.from_iterable(map(_written, writings)))
        self._paper = _Samples(_cut_out(photographs), _FEWEST_CUT_OUT)

    def __contains__(self, name: str) -> bool:
        return name in self._tablet.shapes or name in self._paper.shapes

    def sample(self, name: str, rng: random.Random, is_on_paper: bool = False) -> Shape:
        """Draw a random writer's sample of a symbol, at about the symbol's usual size."""
        cut_out = len(self._paper.shapes.get(name, ()))
        share = (_ON_PAPER if is_on_paper else _ON_TABLET) * cut_out / (cut_out + _FEW)
        is_cut_out = name not in self._tablet.shapes or rng.random() < share
        return (self._paper if is_cut_out else self._tablet).sample(name, rng)
