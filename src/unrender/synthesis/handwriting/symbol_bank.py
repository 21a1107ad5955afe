"""The handwritten symbols of a training set, and where each sits on the line.

Lengths are in heights of a digit. y runs down from the baseline.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from unrender.data.inkml_folders import ALIASES, ROOT, token_of_label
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


class Shape(NamedTuple):
    """The strokes of one handwritten symbol."""

    strokes: list[Stroke]  # from the corner of their box
    extent: Stroke  # its width and height

    @classmethod
    def of(cls, strokes: Sequence[Stroke], size: float = 1.0) -> "Shape":
        points = np.concatenate(strokes)
        corner = points.min(0)
        return cls([(stroke - corner) / size for stroke in strokes], np.maximum(np.ptp(points, axis=0) / size, 0.02))

    def scaled(self, factor: float | Stroke) -> "Shape":
        return Shape([stroke * factor for stroke in self.strokes], self.extent * factor)

    def bent(self, rng: random.Random) -> "Shape":
        return Shape.of(bent_symbol(self.strokes, rng))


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


class SymbolBank:
    """Every handwritten sample of each symbol."""

    def __init__(self, writings: Iterable[Handwriting]) -> None:
        shapes = defaultdict(list)
        for writing in writings:
            size = estimate_size(writing)
            for label, own in writing.symbols:
                shapes[token_of_label(label)].append(Shape.of([writing.strokes[index] for index in own], size))
        self._shapes = dict(shapes) | {name: shapes[other] for name, other in ALIASES.items() if other in shapes}
        self._usual = {name: np.quantile([s.extent for s in own], 0.6, axis=0) for name, own in self._shapes.items()}
        self._usual |= {"-": np.array([0.7, 0.1])}  # most of the others are the bars of fractions

    def __contains__(self, name: str) -> bool:
        return name in self._shapes

    def sample(self, name: str, rng: random.Random) -> Shape:
        """Draw a random writer's sample of a symbol, at about the symbol's usual size."""
        shape, usual = rng.choice(self._shapes[name]), self._usual[name]
        axis = int(name in _HEIGHTS or usual[1] > 0.7 * usual[0])
        factor = usual[axis] / shape.extent[axis] if usual.max() > 2 * _DOT else min(_DOT / shape.extent.max(), 1)
        factor = min(factor, 2.5 * usual.max() / shape.extent.max())
        shape = shape.scaled(factor * math.exp(rng.gauss(0, 0.14)) * np.array([math.exp(rng.gauss(0, 0.1)), 1]))
        return shape if name == ROOT else shape.bent(rng)
