"""Correct the finder's labels by what a text layer knows."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Floats, Marks
from unrender.document.ink.labelled import MATHS, WORDS
from unrender.document.ink.pieces import Kind, Labels
from unrender.document.text_layer.layer import TextLayer

_ODDS = 200.0  # that a glyph of a maths font is maths, and that a free word is not inline maths
_IN_PROSE_FONT = 0.25  # mild, since TeX sets digits and operator names in it
_DRAWN = 0.02  # the odds that a glyph is a speck or a rule
_LEAST_CHANCE = 1e-3  # of any kind, so that evidence can outweigh a finder that is sure
_MOST_SHRUNK, _MOST_GROWN = 0.8, 2  # a word's size by its font, over that by the finder


def with_evidence(labels: Labels, layer: TextLayer) -> Labels:
    chances = labels.chances + np.float32(_LEAST_CHANCE)
    chances[np.ix_(layer.maths_evidence > 0, [*WORDS, Kind.RULE])] /= _ODDS**2
    chances[layer.maths_evidence < 0, Kind.INLINE] /= _ODDS
    chances[:, WORDS] /= _font_odds(chances, layer.fonts)[:, None]
    chances[np.ix_(layer.in_script, [*MATHS, Kind.NUMBER, Kind.RULE])] /= _ODDS**2
    chances[layer.covered, Kind.SPECK] *= _DRAWN
    chances[layer.in_leader] = np.eye(len(Kind))[Kind.PROSE]
    one, other = layer.phrase_of[labels.pairs].T
    is_apart = _reach_next_line(labels, layer) | _leave_leader(labels, layer)
    same_line = np.maximum(labels.same_line * ~is_apart, (one == other) & (one >= 0))
    sure, level = (np.ones(len(links), np.float32) for links in (layer.ties, layer.neighbours))
    return replace(
        labels,
        chances=chances / chances.sum(1, keepdims=True),
        sizes=_with_true_sizes(labels, layer.sizes),
        pairs=np.concatenate([labels.pairs, layer.ties, layer.neighbours]).astype(np.int32),
        same_line=np.concatenate([same_line, sure, level]),
        same_formula=np.concatenate([labels.same_formula, sure, level / 2]),
    )


def _reach_next_line(labels: Labels, layer: TextLayer) -> Marks:
    """Mark the links between two lines of prose, as from a fraction to what it nearly touches beneath."""
    is_displayed = (labels.kinds[labels.pairs] == Kind.DISPLAY).all(1)
    return np.asarray((np.ptp(layer.line_of[labels.pairs], axis=1) == 1) & ~is_displayed)


def _leave_leader(labels: Labels, layer: TextLayer) -> Marks:
    """Mark the links from a leader's dots to another row, which the finder makes as it would in a matrix."""
    is_level = np.ptp(layer.baselines[labels.pairs], axis=1) < labels.sizes[labels.pairs].min(1) / 2
    return np.asarray(layer.in_dots[labels.pairs].any(1) & ~is_level)


def _with_true_sizes(labels: Labels, sizes: Floats) -> Floats:
    """Size words against each other as their fonts do. The finder takes titles and notes for too near the body."""
    if not (is_word := np.isin(labels.kinds, WORDS) & (sizes > 0)).any():
        return labels.sizes
    true = sizes * np.median(labels.sizes[is_word]) / np.median(sizes[is_word])
    return np.where(is_word, true.clip(_MOST_SHRUNK * labels.sizes, _MOST_GROWN * labels.sizes), labels.sizes)


def _font_odds(chances: Floats, fonts: NDArray[np.intp]) -> Floats:
    """Learn which fonts this page uses for maths, whatever their names: a `mod` or a digit in one is maths too."""
    maths, words = (np.bincount(fonts + 1, chances[:, kinds].sum(1)) + 1 for kinds in (MATHS, WORDS))
    return np.where(fonts < 0, 1, np.square(maths / words).clip(_IN_PROSE_FONT, _ODDS)[fonts + 1]).astype(np.float32)
