"""Find the ink that an answer leaves out, cut a formula between its rows, and join the answers of the parts."""

import numpy as np
from numpy.typing import NDArray

from unrender.latex.grammar import Grammar, stack_move
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import CELL as COLUMN_BREAK
from unrender.latex.tokens import CLOSE, ROW, symbol_of
from unrender.latex.tree import Kind
from unrender.model import Encoded
from unrender.picture import CELL, runs
from unrender.scale import View
from unrender.search import Answer

_ALIGNED, _GATHERED = r"\begin{aligned}", r"\begin{gathered}"
_SEEN = 0.1  # of one token's attention
_NEAR = 2  # cells
_FEWEST_CELLS = 10  # that could be a row
_ROW_GAP = 0.25  # ems; TeX leaves a third of one between rows


def unread(answer: Answer, encoded: Encoded) -> NDArray[np.bool_]:
    """For each cell, whether the network wrote no glyph while looking at it or near it."""
    if answer.coverage is None:
        return np.zeros(len(encoded.places), np.bool_)
    rows, columns = encoded.places.astype(np.intp).T
    seen = np.zeros((rows.max() + 1 + 2 * _NEAR, columns.max() + 1 + 2 * _NEAR), np.bool_)
    reach, read = np.arange(2 * _NEAR + 1), answer.coverage > _SEEN
    seen[(rows[read, None] + reach)[:, :, None], (columns[read, None] + reach)[:, None]] = True
    return ~seen[rows + _NEAR, columns + _NEAR]


def cut(view: View, answer: Answer | None) -> int | None:
    """A blank row of the view's pixels: beside a row that the answer drops or, without an answer, near the middle."""
    encoded = view.encoded
    missed = unread(answer, encoded) if answer else np.ones(len(encoded.places), np.bool_)
    if missed.sum() < _FEWEST_CELLS:
        return None
    bands = runs(view.pixels.min(1) < 215, _ROW_GAP * view.em)
    if len(bands) < 2:
        return None
    starts, ends = np.array(bands).T
    gaps, middles = starts[1:] - ends[:-1], (starts[1:] + ends[:-1]) // 2
    is_thin = ends - starts < 0.3 * view.em  # a fraction's bar, or a row of accents
    worth = gaps * ~(is_thin[1:] | is_thin[:-1]) * (1 - np.abs(middles / len(view.pixels) - 0.5))
    if answer:
        band = np.searchsorted(middles, ((encoded.places[:, 0] + 0.5) * CELL - 2) / view.zoom)
        cells, misses = (np.bincount(band, weights, len(bands)) for weights in (None, missed))
        is_dropped = (misses > 0.6 * cells) & (cells >= _FEWEST_CELLS / 2)
        worth *= is_dropped[1:] != is_dropped[:-1]
    return int(middles[worth.argmax()]) if worth.any() else None


def joined(upper: Answer, lower: Answer, grammar: Grammar) -> Answer | None:
    """Both as the rows of one formula. None if the model could not have written that."""
    steps = [(_ALIGNED, 0.0), *_rows(upper), (ROW, upper.scores[-1]), *_rows(lower), (CLOSE, lower.scores[-1])]
    tokens, scores = map(list, zip(*steps, strict=True))
    ids = {token: index for index, token in enumerate(grammar.vocabulary)}
    if ids.keys() >= set(tokens) and grammar.openers([*map(ids.__getitem__, tokens), 0]):
        return Answer(tokens, [*scores, 0.0])
    return None


def _rows(answer: Answer) -> list[tuple[str, float]]:
    """Its tokens as rows of `aligned`. A row without an alignment point gets one, before its first relation."""
    steps = list(zip(answer.tokens, answer.scores, strict=False))
    depths = np.cumsum([{"push": 1, "pop": -1}.get(stack_move(token), 0) for token in answer.tokens])
    if answer.tokens[0] in (_ALIGNED, _GATHERED) and depths[:-1].all():
        steps, depths = steps[1:-1], depths[1:-1] - 1
    outer = [index for index, depth in enumerate(depths) if not depth]
    if any(steps[index][0] == COLUMN_BREAK for index in outer):
        return steps
    starts = [0, *(index + 1 for index in outer if steps[index][0] == ROW)]
    for start, end in reversed(list(zip(starts, [*starts[1:], len(steps)], strict=True))):
        relations = (i for i in outer if start <= i < end and kind_of(symbol_of(steps[i][0])) == Kind.REL)
        steps.insert(next(relations, start), (COLUMN_BREAK, 0.0))
    return steps
