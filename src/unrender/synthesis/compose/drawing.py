"""Compose a formula: choose a house style, lay the formula out, print it, and wear it."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.latex.languages import LETTERS, is_cjk
from unrender.latex.printer import to_latex
from unrender.latex.tokens import Role, from_tokens, has_glyph, role, symbol_of
from unrender.latex.tree import Style
from unrender.synthesis.compose.boxes import Box, Placed, Stamp, Stroke
from unrender.synthesis.compose.house_style import HouseStyle, house_style
from unrender.synthesis.compose.layout import Layout
from unrender.synthesis.compose.typefaces import glyph_of
from unrender.synthesis.compose.wear import faded, worn
from unrender.synthesis.formulas.plain_spelling import for_compositor
from unrender.synthesis.image_augment import Drawing, Points, drawing_dpi

MARGIN = 0.4  # ems
_MOST_AREA = 1500  # square ems
_SHADES = (255, 255, 255, 180, 125)  # of black and of coloured ink, which like letters share
_BOLD = (r"\mathbf", r"\boldsymbol", r"\textbf")
_OLD_SIGNS = {r"\leq": r"\leqq", r"\geq": r"\geqq", r"\rho": r"\varrho", r"\kappa": r"\varkappa", r"\cdot": "."}
_OLD_SIGNS_SHARE = 0.2  # of formulas in metal type, which are written with those


def compose(formula: Formula, font: str, rng: random.Random, **habits: Any) -> tuple[Formula, Drawing]:
    """Draw a formula, and return it as the drawing shows it. Raises `LatexError` if it cannot be set.

    `habits` are fields of the house style that are not left to chance.
    """
    tokens = for_compositor(formula.tokens.split(), rng)
    if font == "composed-metal" and rng.random() < _OLD_SIGNS_SHARE:
        tokens = [_OLD_SIGNS.get(token, token) for token in tokens]
    house, tree = replace(house_for(tokens, font, rng), **habits), from_tokens(tokens)
    box = Layout(house, rng, any(is_cjk(symbol_of(token).name) for token in tokens)).row(tree, Style.DISPLAY)
    return formula._replace(source=to_latex(tree), tokens=" ".join(tokens)), impression(box, tokens, house, rng)


def house_for(tokens: list[str], font: str, rng: random.Random) -> HouseStyle:
    """Imagine a house that can set these tokens."""
    while not _suits(house := house_style(font, rng), tokens):
        pass
    return house


def impression(box: Box, tokens: list[str], house: HouseStyle, rng: random.Random) -> Drawing:
    """Print a box in a random size, with the house's wear."""
    if not box.parts or box.width * box.height > _MOST_AREA:
        raise LatexError("the formula is blank or too large")
    em = rng.uniform(42, 54)
    ink, anchors = printed(box, tokens, em, _SHADES if house.is_coloured else _SHADES[:1])
    dpi = em * 72.27 / 12
    if house.fading:
        ink = faded(ink, em, house.fading, rng)
    elif house.is_worn:
        ink = worn(ink, em, rng, house.unevenness)
    zoom = (rng.uniform(130, 250) if house.is_worn else drawing_dpi(rng)) / dpi
    ink = ink.resize((round(ink.width * zoom), round(ink.height * zoom)), Image.Resampling.HAMMING)
    return Drawing(np.asarray(ImageOps.invert(ink)), anchors * zoom, dpi * zoom)


def _suits(house: HouseStyle, tokens: list[str]) -> bool:
    """Whether a house style can show what is bold, and has the letters beyond ASCII."""
    if house.is_bold and any(token.startswith(_BOLD) for token in tokens):
        return False
    return all(glyph_of(house.family.roman, name) for name in LETTERS & {symbol_of(token).name for token in tokens})


def _is_blank(tokens: list[str]) -> bool:
    """Whether the first token underlines nothing but space, and so is a mark of its own."""
    inked = (token for token in tokens[1:] if role(token) != Role.SPACE)
    return tokens[0] == r"\underline{" and next(inked) == "}"


def printed(box: Box, tokens: list[str], em: float, shades: tuple[int, ...]) -> tuple[Image.Image, Points]:
    """Paint a box white on black, with `em` pixels to the em. Also returns the y and x of each token's glyph."""
    size = (math.ceil((side + 2 * MARGIN) * em) for side in (box.width, box.height))
    ink = Image.new("L", (next(size), next(size)))
    pen, centres = ImageDraw.Draw(ink), []
    for part, x, y in _leaves(box, MARGIN, MARGIN - box.top):
        if isinstance(part, Stamp):
            left, top, width, height = (x + part.left) * em, (y + part.top) * em, part.width * em, part.height * em
            mask = part.mask.resize((max(round(width), 1), max(round(height), 1)), Image.Resampling.BILINEAR)
            ink.paste(shades[part.mask.width % len(shades)], (round(left), round(top + height) - mask.height), mask)
            centres += [(top + height / 2, left + width / 2)] * part.is_anchor
        elif len(points := [((x + px) * em, (y + py) * em) for px, py in part.points]) == 1:
            pen.circle(points[0], part.thickness * em / 2, 255)
        else:
            pen.line(points, 255, max(round(part.thickness * em), 1), "curve")
    anchors = np.full((len(tokens), 2), np.nan, np.float32)
    is_anchored = [has_glyph(token) or _is_blank(tokens[index:]) for index, token in enumerate(tokens)]
    anchors[is_anchored] = np.reshape(centres, (-1, 2))
    return ink, anchors


def _leaves(box: Box, x: float, y: float) -> Iterator[tuple[Stamp | Stroke, float, float]]:
    for part in box.parts:
        if isinstance(part, Placed):
            yield from _leaves(part.box, x + part.x, y + part.y)
        else:
            yield part, x, y
