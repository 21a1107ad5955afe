"""Label a page's ink by its geometry and its text layer alone, for as long as the finder has no weights."""

import numpy as np

from unrender.document.grouping import members
from unrender.document.ink import Ink, Kind, Labels, merge
from unrender.document.text_layer import TextLayer


def label(ink: Ink, layer: TextLayer | None) -> Labels:
    count, (left, top, right, bottom) = len(ink), ink.boxes.T
    across = np.maximum(left[:, None], left) - np.minimum(right[:, None], right)
    down = np.maximum(top[:, None], top) - np.minimum(bottom[:, None], bottom)
    is_bar = (right - left > 0.4 * ink.em) & (bottom - top < 0.12 * ink.em)
    is_near = ((across < 1.1 * ink.em) & (down < -0.1 * ink.em)) | ((across < 0) & (down < 0.12 * ink.em))
    is_near |= (across < 0.5 * ink.em) & (down < 0.3 * ink.em) & (is_bar[:, None] | is_bar)
    pairs = np.argwhere(np.triu(is_near, 1)).astype(np.int32)
    evidence = layer.maths_evidence if layer else np.zeros(count)
    words = merge(count, *pairs[across[*pairs.T] < 0.22 * ink.em].T)
    is_maths = np.bincount(words, evidence, count)[words] > 0
    kinds, baselines = np.where(is_maths, Kind.INLINE, Kind.PROSE), np.zeros(count, np.float32)
    for line in members(np.arange(count), merge(count, *pairs.T)):
        baselines[line] = np.median(bottom[line])
        if evidence[line].min() == 0 and is_maths[line].mean() > 0.5:
            kinds[line] = Kind.DISPLAY
    no, yes = np.zeros(count, np.float32), np.ones(len(pairs), np.float32)
    size = np.median([glyph.size for glyph in layer.glyphs]) if layer else ink.em
    chances = np.eye(len(Kind), dtype=np.float32)[kinds]
    return Labels(chances, no + size, baselines, no, no, no, pairs, yes, yes * is_maths[pairs].all(1))
