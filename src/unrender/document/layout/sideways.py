"""A PDF's text that does not run level: a stamp in the margin, or a remark in the body. Lengths are in ems."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import RULE
from unrender.preprocess.ops import runs

_BODY = 1, 99  # the percentiles of the level text's places across the page, beyond which the margins lie
_FEWEST_GLYPHS = 4
_ONE_LINE = 2.0  # the widest


def find_sideways(page: LabelledInk, layer: TextLayer) -> Iterator[Region]:
    """The labels of a figure are left to that. Several lines, such as a table on its side, are kept as a picture."""
    is_level = np.array([glyph.upright and glyph.text != RULE for glyph in layer.glyphs])
    body = np.percentile(np.array([glyph.x for glyph in layer.glyphs])[is_level], _BODY)
    for start, end in runs(~is_level):
        glyphs, pieces = (
            [glyph for glyph in layer.glyphs[start:end] if glyph.text != RULE],
            layer.pieces_of(range(start, end)),
        )
        if len(glyphs) < _FEWEST_GLYPHS or not len(pieces) or page.chance(pieces, [Kind.FIGURE]) > 0.5:
            continue
        region = replace(page.region("remark", pieces), text=text_as_drawn(glyphs))
        if not body[0] < (region.box[0] + region.box[2]) / 2 < body[1]:
            yield replace(region, role="furniture")
        elif region.box[2] - region.box[0] > _ONE_LINE * max(glyph.size for glyph in glyphs):
            yield replace(region, role="figure", reason="its text does not run level")
        else:
            yield region
