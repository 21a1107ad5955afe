"""Print a formula with a gap, and fill that in by hand, as on a worksheet."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from unrender.data.formula import Formula
from unrender.inputs.strokes import DPI, SIZE
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.latex.tree import Kind, Row, Style, Symbol
from unrender.preprocess.ops import Pixels
from unrender.synthesis.compose.drawing import MARGIN, printed
from unrender.synthesis.compose.house_style import house_style
from unrender.synthesis.compose.layout import Layout
from unrender.synthesis.compose.sorts import AXIS
from unrender.synthesis.compose.typefaces import CAP_HEIGHT
from unrender.synthesis.formulas.swap_symbols import with_source
from unrender.synthesis.handwriting.drawing import HandwritingRenderer
from unrender.synthesis.handwriting.pens import with_any_pen
from unrender.synthesis.image_augment import Drawing, cropped

_SUMS = 0.6  # their share; the lists of formulas have little arithmetic
_WORKED, _PALE, _BLURRED = 0.22, 0.25, 0.25  # shares: with a partial result, in pencil, and out of focus
_HOUSES = {"composed-office": 6, "composed-sans": 3, "composed-typewriter": 1}


class _Piece(NamedTuple):
    drawing: Drawing
    axis: float  # the y that is level in all pieces


def filled_in(formula: Formula, hands: HandwritingRenderer, rng: random.Random) -> tuple[Formula, Drawing]:
    """Draw a formula or a sum, and return it with its drawing. Raises `LatexError` if it cannot be set."""
    formula = with_source(formula, _sum(rng)) if rng.random() < _SUMS else formula
    row = from_tokens(formula.tokens.split())
    start, end = _gap(row, rng)
    layout = Layout(house_style(rng.choices(list(_HOUSES), list(_HOUSES.values()))[0], rng), rng)
    size = rng.uniform(0.5, 1.05)  # of the print, against the hand
    em = size * SIZE / CAP_HEIGHT
    pieces = [_printed(row[:start], layout, em, rng)] if start else []
    if start < end:
        pieces.append(_written(formula._replace(tokens=" ".join(to_tokens(row[start:end]))), hands, rng))
    if end < len(row):
        pieces.append(_printed(row[end:], layout, em, rng))
    drawing = _joined(pieces, rng)
    if start and rng.random() < _WORKED:
        drawing = _with_working(drawing, pieces[0].drawing.pixels.shape[1], formula, hands, rng)
    if rng.random() < _BLURRED:
        blurred = Image.fromarray(drawing.pixels).filter(ImageFilter.GaussianBlur(rng.uniform(0.02, 0.06) * em))
        drawing = drawing._replace(pixels=np.asarray(ImageOps.autocontrast(blurred)))
    return formula, drawing._replace(dpi=DPI * size ** (0.7 if start < end else 1))


def _sum(rng: random.Random) -> str:
    """Make up a sum. Its answer is random, so that the network must read it."""

    def number() -> str:
        whole = str(rng.randrange(10 ** rng.choice((1, 1, 2, 2, 2, 3, 3, 4))))
        whole += "0" * (whole != "0" and rng.random() < 0.15)
        if kind == "fractions" and rng.random() < 0.7:
            return rf"\frac{{{rng.randint(1, 19)}}}{{{rng.randint(2, 30)}}}"
        return f"{whole[:2]}.{rng.randrange(100)}" if kind == "decimals" and rng.random() < 0.7 else whole

    kind, signs = rng.choice(("whole",) * 5 + ("decimals",) * 2 + ("fractions",)), ("+", "-", r"\times ", r"\div ")
    question = number() + rng.choice(signs) + number()
    while rng.random() < 0.25:
        parts = [f"({question})" if rng.random() < 0.3 else question, number()]
        question = rng.choice(signs).join(parts[:: rng.choice((1, -1))])
    return question + rng.choice(("=",) * 16 + ("<", ">", r"\approx ", r"\approx ")) + number() * (rng.random() < 0.95)


def _gap(row: Row, rng: random.Random) -> tuple[int, int]:
    """Choose the nodes that are written by hand: mostly those after the last relation, or else any one."""
    relations = [index for index, node in enumerate(row) if isinstance(node, Symbol) and kind_of(node) == Kind.REL]
    if relations and rng.random() < 0.85:
        return relations[-1] + (rng.random() < 0.9), len(row)
    start = rng.randrange(len(row))
    return start, start + 1


def _printed(row: Row, layout: Layout, em: float, rng: random.Random) -> _Piece:
    box = layout.row(row, Style.DISPLAY)
    ink, anchors = printed(box, to_tokens(row), em, (rng.randint(170, 255),))
    if rng.random() < 0.06:  # underlined while working it out
        y = ink.height - rng.uniform(0.05, 0.3) * em
        ends = [(rng.uniform(*span) * ink.width, y + rng.gauss(0, 0.04) * em) for span in ((0, 0.4), (0.6, 1))]
        ImageDraw.Draw(ink).line(ends, rng.randint(90, 220), rng.randint(2, 4))
    margin = round(MARGIN * em) - 2
    pixels = np.asarray(ImageOps.invert(ink))[:, margin:-margin]
    return _Piece(Drawing(pixels, anchors - (0, margin), DPI), (MARGIN - box.top + AXIS) * em)


def _written(formula: Formula, hands: HandwritingRenderer, rng: random.Random) -> _Piece:
    drawing = cropped(with_any_pen(hands.synthetic(formula, rng), rng), 0)
    if rng.random() < _PALE:
        drawing = drawing._replace(pixels=_faded(drawing.pixels, rng))
    if rng.random() < 0.16:
        drawing = _in_blank(cropped(drawing, rng.randint(2, 16)), rng)
    return _Piece(drawing, len(drawing.pixels) / 2 + rng.gauss(0.03, 0.13) * SIZE)


def _faded(pixels: Pixels, rng: random.Random) -> Pixels:
    return (255 - (255 - pixels) * rng.uniform(0.35, 0.8)).astype(np.uint8)


def _with_working(
    drawing: Drawing, reach: int, formula: Formula, hands: HandwritingRenderer, rng: random.Random
) -> Drawing:
    """Jot a partial result above or beneath the first `reach` columns. It is no part of the formula, and may be cut."""
    number = formula._replace(tokens=" ".join(str(rng.randrange(10 ** rng.choice((1, 2, 2))))))
    note = Image.fromarray(_faded(cropped(with_any_pen(hands.synthetic(number, rng), rng), 0).pixels, rng))
    note = ImageOps.scale(note, rng.uniform(0.5, 0.9))
    rows = np.flatnonzero(drawing.pixels[:, :reach].min(1) < 128)
    is_above, margin = rng.random() < 0.55, note.height
    gap = round(rng.uniform(-0.25, 0.2) * note.height)
    top = margin + int(
        rows.min(initial=len(drawing.pixels)) - gap - note.height if is_above else rows.max(initial=0) + gap
    )
    sheet = np.pad(drawing.pixels, ((margin, margin), (0, 0)), constant_values=255)
    layer = Image.new("L", sheet.shape[::-1], 255)
    layer.paste(note, (round(rng.uniform(0.1, 0.6) * reach), top))
    if not is_above:
        ImageDraw.Draw(layer).line(
            [(rng.uniform(*span) * reach, top + rng.gauss(0, 2)) for span in ((0, 0.2), (0.5, 0.9))],
            rng.randint(60, 190),
            3,
        )
    cut = round(rng.uniform(0, 0.6) * note.height)
    shown = np.array(layer)
    shown[np.s_[: max(top + cut, 0)] if is_above else np.s_[top + note.height - cut :]] = 255
    return drawing._replace(pixels=np.minimum(sheet, shown), points=drawing.points + np.array((margin, 0), np.float32))


def _in_blank(drawing: Drawing, rng: random.Random) -> Drawing:
    """Print the box, the ring or the line that marks where the answer goes."""
    blank = Image.new("L", drawing.pixels.shape[::-1], 255)
    pen, (right, bottom) = ImageDraw.Draw(blank), (side - 1 for side in blank.size)
    grey, width = rng.randint(0, 170), rng.randint(1, 3)
    if rng.random() < 0.4:
        pen.line((0, bottom - 2, right, bottom - 2), grey, width)
    else:
        pen.rounded_rectangle((0, 0, right, bottom), rng.choice((0, 0, SIZE)), None, grey, width)
    return drawing._replace(pixels=np.minimum(drawing.pixels, np.asarray(blank)))


def _joined(pieces: Sequence[_Piece], rng: random.Random) -> Drawing:
    """Set pieces side by side. A hand may run into the print."""
    axis = max(piece.axis for piece in pieces)
    corners, x = [], 0
    for drawing, own in pieces:
        corners.append((round(axis - own), x))
        x += max(drawing.pixels.shape[1] + round(rng.triangular(-0.35, 0.9, 0.05) * SIZE), 0)
    ends = [np.add(corner, piece.drawing.pixels.shape) for corner, piece in zip(corners, pieces, strict=True)]
    sheet = np.full(np.max(ends, axis=0), 255, np.uint8)
    for (top, left), (bottom, right), piece in zip(corners, ends, pieces, strict=True):
        np.minimum(part := sheet[top:bottom, left:right], piece.drawing.pixels, out=part)
    points = [piece.drawing.points + corner for corner, piece in zip(corners, pieces, strict=True)]
    return Drawing(sheet, np.concatenate(points).astype(np.float32), DPI)
