"""Cut a formula between its rows, and join the answers of the parts."""

from itertools import pairwise

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.latex.grammar import Grammar, depths
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import CLOSE, COLUMN_SEP, NEXT, ROW, symbol_of
from unrender.latex.tree import Kind
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.ink import CELL_PX, INKED
from unrender.preprocess.ops import runs

_ALIGNED, _GATHERED, _ARRAY = r"\begin{aligned}", r"\begin{gathered}", r"\begin{array}"
_FEWEST_CELLS = 14  # that could be a row
_ROW_GAP = 0.25  # ems; TeX leaves a third of one between rows


def find_row_gap(scaled: ScaledInput, answer: Answer | None) -> int | None:
    """Find a blank row of pixels: beside a row that the answer drops or, without an answer, near the middle."""
    if answer and len(answer.unread) < _FEWEST_CELLS:
        return None
    bands = runs(scaled.pixels.min(1) < INKED, _ROW_GAP * scaled.em)
    if len(bands) < 2:
        return None
    starts, ends = np.array(bands).T
    gaps, middles = starts[1:] - ends[:-1], (starts[1:] + ends[:-1]) // 2
    is_thin = ends - starts < 0.3 * scaled.em  # a fraction's bar, or a row of accents
    worth = gaps * ~(is_thin[1:] | is_thin[:-1]) * (1 - np.abs(middles / len(scaled.pixels) - 0.5))
    if answer and scaled.encoded:
        edges = np.array([-np.inf, *(middles * scaled.zoom + 2) / CELL_PX - 0.5, np.inf])
        cells, misses = (np.histogram(rows, edges)[0] for rows in (scaled.encoded.places[:, 0], answer.unread))
        large = np.flatnonzero(cells >= _FEWEST_CELLS / 2)  # a smaller band, such as a limit, may belong to either side
        is_dropped, between = misses > 0.6 * cells, np.zeros(len(gaps), np.bool_)
        for upper, lower in pairwise(large):
            between[upper:lower] = is_dropped[upper] != is_dropped[lower]
        worth *= between
    return int(middles[worth.argmax()]) if worth.any() else None


def join_rows(upper: Answer, lower: Answer, grammar: Grammar) -> Answer | None:
    """Make both the rows of one formula. None if the model could not have written that."""
    steps = [(_ALIGNED, 0.0), *_rows(upper), (ROW, upper.scores[-1]), *_rows(lower), (CLOSE, lower.scores[-1])]
    tokens, scores = map(list, zip(*steps, strict=True))
    ids = {token: index for index, token in enumerate(grammar.vocabulary)}
    if ids.keys() >= set(tokens) and grammar.openers([*map(ids.__getitem__, tokens), 0]):
        return Answer(tokens, [*scores, 0.0], [*upper.unread, *lower.unread], turned=min(upper.turned, lower.turned))
    return None


def _ending_of_stack(tokens: list[str]) -> int:
    """Count the tokens that close a table which only stacks rows, as an array of one column does. 0 for another."""
    if tokens[0] == _ARRAY:
        return 3 * (tokens[-3] == NEXT)
    return int(tokens[0] in (_ALIGNED, _GATHERED))


def _rows(answer: Answer) -> list[tuple[str, float]]:
    """Spell an answer as rows of `aligned`. A row without an alignment point gets one, before its first relation."""
    steps = list(zip(answer.tokens, answer.scores, strict=False))
    levels = np.array(depths(answer.tokens))
    if levels[:-1].all() and (ending := _ending_of_stack(answer.tokens)):
        steps, levels = steps[1:-ending], levels[1:-ending] - 1
    outer = [index for index, depth in enumerate(levels) if not depth]
    if any(steps[index][0] == COLUMN_SEP for index in outer):
        return steps
    starts = [0, *(index + 1 for index in outer if steps[index][0] == ROW)]
    for start, end in reversed(list(zip(starts, [*starts[1:], len(steps)], strict=True))):
        relations = (i for i in outer if start <= i < end and kind_of(symbol_of(steps[i][0])) == Kind.REL)
        steps.insert(next(relations, start), (COLUMN_SEP, 0.0))
    return steps
