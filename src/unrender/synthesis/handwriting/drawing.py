"""Drawings of handwritten formulas, each with the places of its tokens' glyphs."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from string import digits

import numpy as np

from unrender.data.formula import Formula
from unrender.data.inkml_folders import ALIASES, ROOT, token_of_label
from unrender.data.photograph import open_photograph
from unrender.errors import UnrenderError
from unrender.inputs import inkml
from unrender.inputs.image import contents
from unrender.inputs.strokes import DPI, PEN, SIZE, Stroke, draw
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, has_glyph
from unrender.synthesis.handwriting.bending import bent_line
from unrender.synthesis.handwriting.habits import on_paper, on_tablet
from unrender.synthesis.handwriting.layout import HandLayout
from unrender.synthesis.handwriting.symbol_bank import DEEP, SHORT, TALL, Shape, SymbolBank, estimate_size
from unrender.synthesis.image_augment import Drawing

_ALIKE = {name: family for family in (SHORT, TALL, DEEP, tuple(digits)) for name in family}  # in height
_NOWHERE = np.full(2, np.nan)


@cache
def _opened(path: str) -> inkml.Handwriting:
    try:
        return inkml.parse(contents(path))
    except UnrenderError as error:
        raise UnrenderError(f"{path}: {error}") from error


def _glyph(token: str) -> str:
    """The label of the symbol that a token writes, if any."""
    return ROOT if token.startswith(ROOT) else ALIASES.get(token, token) if has_glyph(token) else ""


class HandwritingRenderer:
    """Draws handwritten formulas, real or synthetic. The symbols come from the strokes of `formulas`."""

    def __init__(self, formulas: Sequence[Formula], mutated: float) -> None:
        self._paths, self._mutated = [formula.picture for formula in formulas if formula.is_handwritten], mutated
        self._photographs = [formula.picture for formula in formulas if formula.is_photographed]

    @cached_property
    def _symbols(self) -> SymbolBank:
        if not self._paths:
            raise UnrenderError("the font handwriting needs a data set made with --handwriting")
        return SymbolBank(map(_opened, self._paths), map(open_photograph, self._photographs))

    def synthetic(self, formula: Formula, rng: random.Random, is_on_paper: bool = False) -> Drawing:
        """Set a printed formula in handwritten symbols. Raises `LatexError` if it has one that nobody wrote."""
        tokens = formula.tokens.split()
        box = HandLayout(self._symbols, (on_paper if is_on_paper else on_tablet)(rng), rng).row(from_tokens(tokens))
        centres = iter(box.centres)
        return _drawn(box.strokes, [next(centres) if _glyph(token) else _NOWHERE for token in tokens], rng)

    def real(self, formula: Formula, rng: random.Random | None) -> tuple[Formula, Drawing]:
        """Draw a formula's own strokes.

        With `rng`, symbols shift, and some are replaced by other writers', of the same or of another letter.
        """
        writing, tokens = _opened(formula.picture), formula.tokens.split()
        size, places, redrawn = estimate_size(writing), defaultdict(list), set[int]()
        strokes = [stroke / size for stroke in writing.strokes]
        groups = [(token_of_label(label), own) for label, own in sorted(writing.symbols, key=lambda symbol: symbol[1])]
        swaps = self._swaps(tokens, [name for name, _ in groups], rng) if rng else {}
        for name, own in groups:
            points = np.concatenate([strokes[index] for index in own])
            low, high = points.min(0), points.max(0)
            places[name].append((low + high) / 2 if name != ROOT else np.array([low[0] + 0.35, high[1] - 0.4]))
            if rng and name not in (ROOT, "-"):  # those two must keep their reach
                shape = self._varied(Shape.of([strokes[index] for index in own]), swaps.get(name), rng)
                corner = places[name][-1] - shape.extent / 2 + (rng.gauss(0, 0.035), rng.gauss(0, 0.035))
                strokes += [stroke + corner for stroke in shape.strokes]
                redrawn.update(own)
        strokes = [stroke for index, stroke in enumerate(strokes) if index not in redrawn]
        # Equal symbols are taken to be written in reading order. Where the counts differ, nothing is known.
        glyphs = [_glyph(token) for token in tokens]
        known = {name: iter(own) for name, own in places.items() if name and len(own) == glyphs.count(name)}
        centres = [next(known[glyph]) if glyph in known else _NOWHERE for glyph in glyphs]
        tokens = [swaps.get(token, token) for token in tokens]
        written = formula._replace(source=to_latex(from_tokens(tokens)), tokens=" ".join(tokens)) if swaps else formula
        return written, _drawn(strokes, centres, rng)

    def _varied(self, shape: Shape, replacement: str | None, rng: random.Random) -> Shape:
        if replacement:
            other = self._symbols.sample(replacement, rng)
            across, down = shape.extent / other.extent
            shape = other.scaled(np.array([np.clip(across, 0.6 * down, 1.3 * down), down]))
        else:
            shape = shape.bent(rng)
        return shape.scaled(np.exp(rng.gauss(0, 0.07) + np.array([rng.gauss(0, 0.06), 0])))

    def _swaps(self, tokens: list[str], names: list[str], rng: random.Random) -> dict[str, str]:
        if rng.random() >= self._mutated:
            return {}
        swaps = {}
        for name in sorted(set(names) & set(_ALIKE)):
            if tokens.count(name) == names.count(name) and rng.random() < 0.6:
                other = rng.choice(_ALIKE[name])
                swaps[name] = other if other in self._symbols and rng.random() < 0.6 else name
        return swaps


def _drawn(strokes: list[Stroke], centres: list[Stroke], rng: random.Random | None) -> Drawing:
    """Draw strokes whose size is 1. With `rng`, they are bent, and the pen varies."""
    places, pen = np.array(centres), PEN
    if rng:
        ends = np.cumsum([len(stroke) for stroke in strokes])
        *strokes, places = np.split(bent_line(np.concatenate([*strokes, places]), rng), ends)
        pen = rng.choice((PEN - 1, PEN, PEN, PEN, PEN, PEN + 1, PEN + 1, PEN + 2))
    image, origin = draw(strokes, 1.0, pen)
    points = (places * SIZE + origin)[:, ::-1]
    return Drawing(np.asarray(image), points.astype(np.float32), DPI)
