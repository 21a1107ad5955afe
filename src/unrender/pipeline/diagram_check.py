"""Check a diagram's answer against itself and its picture. Attention cannot, since it sees an arrow only at one end."""

from collections.abc import Sequence

import numpy as np

from unrender.latex import symbols
from unrender.latex.grammar import depths
from unrender.latex.tokens import BEGIN_DIAGRAM, ROW, Role, role
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.components import connected_components

_DOUBTED = 0.1  # the trust in one that fails
_INK = 200  # the grey under which a pixel is ink; a shaft may be thinner than a pixel
_LONG, _THIN = 1.4, 0.17  # ems: a stroke's least length, and its most ink for each of its length
# Whatever else may be such a stroke, or have a second one.
_STROKES = r"\over \under \wide frac{ \sqrt \left \right \big \Big \long \x @= @|".split()


def trust_in_diagram(tokens: Sequence[str], scaled: ScaledInput) -> float:
    """Doubt a diagram if an arrow points at nothing, or if the picture has more or fewer long strokes. Else give 1."""
    if BEGIN_DIAGRAM not in tokens:
        return 1.0
    arrows = sum(token in symbols.DIAGRAM_ARROWS and token != symbols.NO_ARROW for token in tokens)
    others = sum(any(part in token for part in _STROKES) for token in tokens)
    return 1.0 if _joins_objects(tokens) and arrows <= _long_strokes(scaled) <= arrows + others else _DOUBTED


def _long_strokes(scaled: ScaledInput) -> int:
    _, boxes, areas = connected_components(scaled.pixels < _INK)
    lengths = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    return int(((lengths > _LONG * scaled.em) & (areas < _THIN * scaled.em * lengths)).sum())


def _joins_objects(tokens: Sequence[str]) -> bool:
    objects, ends, row, column = set[tuple[int, int]](), set[tuple[int, int]](), 0, 0
    start = tokens.index(BEGIN_DIAGRAM) + 1
    for token, depth in zip(tokens[start:], [0, *depths(tokens[start:])], strict=False):
        if depth < 0:
            break
        if depth or role(token) in (Role.SUP, Role.SUB, Role.CLOSE, Role.SPACE):
            continue
        if token == ROW:
            row, column = row + 1, 0
        elif token in symbols.DIAGRAM_ARROWS:
            joined = {(row - 1, column), (row + 1, column)} if row % 2 else {(row, column), (row, column + 1)}
            ends, column = ends | (joined if token != symbols.NO_ARROW else set()), column + 1
        else:
            objects.add((row, column))
    return ends <= objects
