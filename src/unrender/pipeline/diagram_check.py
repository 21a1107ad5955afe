"""Check a diagram's answer against itself and its picture. Attention cannot, since it sees an arrow only at one end."""

from collections.abc import Sequence

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.errors import DiagramError, UnrenderError
from unrender.latex import symbols
from unrender.latex.diagrams import OTHER_DIAGRAM
from unrender.latex.grammar import depths
from unrender.latex.tokens import BEGIN_DIAGRAM, ROW, Role, role
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Mask

_DOUBTED = 0.1  # the trust in one that fails
_INK = 200  # the grey under which a pixel is ink; a shaft may be thinner than a pixel
_LONG, _THIN = 1.4, 0.17  # ems: a stroke's least length, and its most ink for each of its length
_END, _SPREAD = 0.55, 0.13  # ems: the length of an arrow's end, and how much broader than the shaft a head or a hook is
_FLUENT = -0.15  # a mean log-probability; the network also takes some scrawls for diagrams, but stumbles on them
_NO_FORMULA = "no formula could be read in the picture"
# Whatever else may be such a stroke.
_STROKES = r"\over \under \wide frac{ \sqrt \left \right \big \Big \long \x".split()
_DOUBLE = ("@=", "@|")


def refuse_other_diagram(answer: Answer, scaled: ScaledInput) -> None:
    """Raise `DiagramError` if the network saw an arrow that `CD` lacks, or if it missed one with a hook or a bar."""
    tokens = answer.tokens
    strokes = _long_strokes(scaled) if BEGIN_DIAGRAM in tokens else []
    if symbols.OTHER_ARROW in tokens or sum(_is_two_ended(own, scaled.em) for own in strokes) > _others(tokens):
        raise DiagramError(OTHER_DIAGRAM) if answer.mean_score > _FLUENT else UnrenderError(_NO_FORMULA)


def trust_in_diagram(tokens: Sequence[str], scaled: ScaledInput) -> float:
    """Doubt a diagram if an arrow points at nothing, or if the picture has more or fewer long strokes. Else give 1."""
    if BEGIN_DIAGRAM not in tokens:
        return 1.0
    arrows = sum(token in symbols.DIAGRAM_ARROWS and token != symbols.NO_ARROW for token in tokens)
    fits = arrows <= len(_long_strokes(scaled)) <= arrows + sum(map(tokens.count, _DOUBLE)) + _others(tokens)
    return 1.0 if fits and _joins_objects(tokens) else _DOUBTED


def _others(tokens: Sequence[str]) -> int:
    return sum(any(part in token for part in _STROKES) for token in tokens)


def _long_strokes(scaled: ScaledInput) -> list[Mask]:
    """Cut each out, and lay it level."""
    owners, boxes, areas = connected_components(scaled.pixels < _INK)
    lengths = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    found = np.flatnonzero((lengths > _LONG * scaled.em) & (areas < _THIN * scaled.em * lengths))
    strokes = [owners[boxes[own, 1] : boxes[own, 3], boxes[own, 0] : boxes[own, 2]] == own for own in found]
    return [stroke if stroke.shape[1] > len(stroke) else stroke.T for stroke in strokes]


def _is_two_ended(stroke: Mask, em: float) -> bool:
    end, shaft = round(_END * em), stroke[:, stroke.shape[1] // 2].sum()
    return all(own.any(1).sum() > shaft + _SPREAD * em for own in (stroke[:, :end], stroke[:, -end:]))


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
