"""Correct the finder's labels by what a text layer knows."""

from dataclasses import replace

import numpy as np

from unrender.document.ink import Kind, Labels
from unrender.document.text_layer import TextLayer

_ODDS = 200.0  # that a glyph of a maths font is maths, and that a free word is not inline maths
_DRAWN = 0.02  # the odds that a glyph is a speck or a rule


def with_evidence(labels: Labels, layer: TextLayer | None) -> Labels:
    if not layer:
        return labels
    chances = labels.chances + np.float32(1e-3)
    chances[np.ix_(layer.maths_evidence > 0, [Kind.PROSE, Kind.HEADING])] /= _ODDS**2
    chances[layer.maths_evidence < 0, Kind.INLINE] /= _ODDS
    chances[layer.covered, Kind.SPECK] *= _DRAWN
    sure = np.ones(len(layer.ties), np.float32)
    return replace(
        labels,
        chances=chances / chances.sum(1, keepdims=True),
        pairs=np.concatenate([labels.pairs, layer.ties]).astype(np.int32),
        same_line=np.concatenate([labels.same_line, sure]),
        same_formula=np.concatenate([labels.same_formula, sure]),
    )
