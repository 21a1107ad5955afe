"""Borrow a symbol that nobody wrote from a typeface: trace the middle of its lines, and bend them as a hand would."""

import random
from functools import cache

import numpy as np

from unrender.data.skeleton import centre_lines
from unrender.errors import LatexError
from unrender.inputs.strokes import Stroke
from unrender.latex.characters import character, in_font
from unrender.synthesis.compose.typefaces import CAP_HEIGHT, glyph_of
from unrender.synthesis.handwriting.symbol_bank import Shape

_SANS = ("LiberationSans-Regular.ttf", "LiberationSans-Italic.ttf")
_MATHS = ("texgyredejavu-math.otf", "texgyretermes-math.otf", "texgyrepagella-math.otf", "texgyrebonum-math.otf")
_SPUR = 9  # pixels


def traced(name: str, rng: random.Random) -> tuple[Shape, float]:
    """Write a symbol, and return it with the y of its top."""
    if not (forms := _forms(name)):
        raise LatexError(f"no typeface has {name}")
    strokes, noise = rng.choice(forms), np.random.default_rng(rng.getrandbits(32))
    waves, phases, reach = noise.normal(0, 3, (2, 4)), noise.uniform(0, 7, 4), noise.normal(0, 0.035, (4, 2))
    stretch = np.exp(noise.normal(0, (0.15, 0.1)))
    bent = [(own + np.sin(own @ waves + phases) @ reach + noise.normal(0, 0.012, 2)) * stretch for own in strokes]
    return Shape.of(bent), min(float(stroke[:, 1].min()) for stroke in bent)


@cache
def _forms(name: str) -> list[list[Stroke]]:
    """Trace a symbol in each typeface that has it. Capitals come from those without serifs."""
    letter = character(name)
    glyphs = [glyph_of(file, letter) for file in _SANS]
    if not letter.isupper():
        glyphs += [glyph_of(file, in_font(letter, r"\mathit") if letter.islower() else letter) for file in _MATHS]
    forms = []
    for glyph in filter(None, glyphs):
        paths = centre_lines(np.asarray(glyph.mask) > 100, _SPUR)
        pixel = glyph.height / glyph.mask.height
        forms.append([(np.array(path) * pixel + (0, glyph.top)) / CAP_HEIGHT for path in paths])
    return [form for form in forms if form]
