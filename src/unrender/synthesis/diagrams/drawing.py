"""Draw the diagrams among some training formulas, each varied anew."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.latex.tokens import BEGIN_DIAGRAM, from_tokens, to_tokens
from unrender.render import fonts
from unrender.render.raster import rasterise, small_pages
from unrender.render.tex import typeset
from unrender.synthesis.compose.drawing import house_for, impression
from unrender.synthesis.compose.layout import Layout
from unrender.synthesis.diagrams.composing import set_diagram
from unrender.synthesis.diagrams.model import Diagram
from unrender.synthesis.diagrams.sources import read_diagram
from unrender.synthesis.diagrams.tex_source import tex_source
from unrender.synthesis.diagrams.variation import varied
from unrender.synthesis.formulas.plain_spelling import typed_spaces
from unrender.synthesis.image_augment import Drawing, drawing_dpi

DIAGRAMS = "diagrams"  # the corpus
_BY_TEX = 0.25
_COMPOSED = {"composed-office": 70, "composed-metal": 22, "composed-sans": 8}
_read = cache(read_diagram)


def is_diagram(formula: Formula) -> bool:
    return formula.corpus == DIAGRAMS and formula.tokens.startswith(BEGIN_DIAGRAM) and not formula.picture


def font_for_diagram(rng: random.Random, tex_font: str | None) -> str:
    """Only the compositor tells where each arrow is, so it sets most."""
    return (
        tex_font if tex_font and rng.random() < _BY_TEX else rng.choices(list(_COMPOSED), list(_COMPOSED.values()))[0]
    )


def draw_diagrams(formulas: Sequence[Formula], font: str, rng: random.Random) -> Iterator[tuple[Formula, Drawing]]:
    """Yield each diagram with the label of its drawing. Only TeX and the compositor draw any."""
    originals = [_read(formula.source) for formula in formulas]
    diagrams = [
        varied(diagram, originals, rng).respelt(lambda row: from_tokens([t for _, t in typed_spaces(to_tokens(row))]))
        for diagram in originals
    ]
    labelled = [formula._replace(tokens=" ".join(own.label())) for formula, own in zip(formulas, diagrams, strict=True)]
    if font in fonts.TEX:
        for index, page in small_pages(typeset([tex_source(diagram, rng) for diagram in diagrams], font=font)):
            dpi = drawing_dpi(rng)
            pixels = rasterise(page, dpi * 12 / fonts.TEX[font].points, (rng.random(), rng.random()))
            yield labelled[index], Drawing(pixels, np.empty((0, 2), np.float32), dpi)
    elif font in fonts.COMPOSED:
        for formula, diagram in zip(labelled, diagrams, strict=True):
            with contextlib.suppress(LatexError):
                yield formula, composed(diagram, font, rng)


def composed(diagram: Diagram, font: str, rng: random.Random) -> Drawing:
    """Draw a diagram, with an anchor for each token of its label but the last."""
    tokens = to_tokens((diagram.table(),))
    house = house_for(tokens, font, rng)
    pen = max(house.rule, 0.06 if house.is_worn else 0.036)  # or wear would take whole arrows
    drawing = impression(set_diagram(diagram, Layout(house, rng), pen, rng), tokens, house, rng)
    return drawing._replace(points=drawing.points[: len(diagram.label()) - 1])
