"""Part a line that holds several rows of words, which a tall mark or a smudge joined. Their letters would mingle."""

from dataclasses import replace

import numpy as np

from unrender.document.geometry.boxes import Indices, members
from unrender.document.ink.labelled import WORDS, LabelledInk
from unrender.document.ink.region import Region
from unrender.document.text_layer.layer import TextLayer

_APART, _TALL = 0.7, 1.5  # ems: between the baselines of two rows; and of a piece that lies beside several
_FEWEST = 3  # letters in a row
_BODY = 0.75  # the quantile of its glyphs' sizes that is a line's
_FULL_SIZE = 0.85  # against the line's; an inline fraction's letters are smaller


def rows_apart(page: LabelledInk, layer: TextLayer | None, line: Region) -> list[Region]:
    baselines, em = page.labels.baselines[line.pieces], line.size
    if layer and (is_typed := layer.sizes[line.pieces] > 0).any():
        baselines = np.where(is_typed, layer.baselines[line.pieces], baselines)
        em = min(em, float(np.quantile(layer.sizes[line.pieces[is_typed]], _BODY)))
    if np.ptp(baselines) < _APART * em:
        return [line]
    levels = np.sort(np.repeat(baselines, _letters(page, layer, line, em)))
    rows = np.split(levels, np.flatnonzero(np.diff(levels) > _APART / 2 * em) + 1)
    middles = [np.median(row) for row in rows if len(row) >= _FEWEST]
    if len(middles) < 2 or np.diff(middles).min() < _APART * em:
        return [line]
    _, tops, _, bottoms = page.ink.boxes[line.pieces].T
    baselines = np.where(bottoms - tops > _TALL * em, tops + em, baselines)
    first, *rest = (
        replace(page.region(line.role, row), column=line.column, kind=line.kind, block=line.block)
        for row in members(line.pieces, np.abs(baselines[:, None] - middles).argmin(1))
    )
    return [replace(first, starts_column=line.starts_column), *rest]


def _letters(page: LabelledInk, layer: TextLayer | None, line: Region, em: float) -> Indices:
    """For how many letters of prose each piece counts. One that the text layer vouches for counts for more."""
    is_word = page.labels.chances[line.pieces][:, WORDS].sum(1) > 0.5
    if not layer or (evidence := layer.maths_evidence[line.pieces]).max() > 0:
        return is_word.astype(np.intp)
    glyphs = [layer.glyphs[place] for place in layer.places_of(line.pieces)]
    is_plain = np.array([glyph.text.isalnum() and glyph.size > _FULL_SIZE * em for glyph in glyphs])
    return np.where(evidence < 0, _FEWEST, np.where(layer.covered[line.pieces], 2 * is_plain, is_word))
