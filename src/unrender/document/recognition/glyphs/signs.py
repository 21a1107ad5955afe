"""Make signs of a formula's glyphs, joining those that are parts of one, as an arrow's shaft and its head.

Lengths are in ems, unless they are a `Sign`'s.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from unrender.document.model.box import around as box_around
from unrender.document.recognition.glyphs.names import latex_of, table_of
from unrender.inputs.font_encodings import is_extension
from unrender.inputs.page import RULE, UNKNOWN, Box, Glyph
from unrender.latex import symbols
from unrender.latex.tokens import symbol_of
from unrender.latex.tree import Kind

AXIS = 0.25  # the height of a minus sign and of a fraction's bar
SMALLER = 0.88  # a script's size against its base's, at most
ARROWS = {r"\to": "right", r"\longrightarrow": "right", r"\leftarrow": "left", r"\longleftarrow": "left"}
_LARGE, _TALL_PHI = 1.15, 0.56  # the least height of an enlarged glyph, and of ϕ above its baseline
_UNDER_SLASH = 0.3  # from the pen of `\not` to that of its relation, at most
# Between two parts of one sign:
_SAME_SIZE, _SAME_PEN = 0.05, 0.05  # their sizes, and the pens of ↦'s bar and arrow
_OVERLAP, _PART_RISE, _PART_SHIFT = 0.1, 0.35, 0.3  # their least overlap; the most that the second rises or goes back
_TOUCHING, _IN_STACK = 0.03, 0.03  # their boxes and their pens, in a tall delimiter
_BRACE_GAP, _LONG_MAPSTO = 0.15, 0.3  # the most space in a brace, and the least from the pen of ⟼ to that of its head
_STEPS = 50
_ELLIPSIS = 3  # dots
# From one of them to the next:
_MOST_DOT_STEP, _UNEVEN_DOTS = 0.8, 0.1  # across, and by which the two steps may differ
_LEVEL_DOTS, _LEAST_DOT_DROP, _MOST_DOT_DROP = 0.05, 0.2, 0.7  # down: in a row, and in ⋮ or ⋱
_SLANTED_DOTS, _SPACED_DOTS = 0.1, 0.08  # across in ⋱, and the space that tells … from three full stops
# Signs that TeX builds from two glyphs that overlap. ⊦ is the bar of ↦, and ˓ the hook of ↪.
_JOINED = table_of(
    """−−:− −→:⟶ ←−:⟵ ⟵−:⟵ ←→:⟷ ⟵→:⟷ =⇒:⟹ ⇐=:⟸ ⇐⇒:⟺ ⊦→:↦ ↦→:↦ ⊦−:⊦ ˓→:↪ ←˒:↩ |=:⊨ ∼=:≅ ∫∫:∬ ∬∫:∭ ▷◁:⋈ /∈:∉ ∈/:∉
    /=:≠ =/:≠ ≠=:≠ IR:ℝ IN:ℕ IE:𝔼 IP:ℙ"""
)
_PARTS = table_of("⎛:( ⎝:( ⎞:) ⎠:) ⎡:⌈ ⎣:⌊ ⎤:⌉ ⎦:⌋ ⎧:{ ⎨:{ ⎩:{ ⎫:} ⎬:} ⎭:} ⌈⎣:[ ⌉⎦:] ⌊⎡:[ ⌋⎤:]")
_STACKED = frozenset("⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭|‖∣∥√")


class Shape(NamedTuple):
    """What all prints of one glyph have in common. Its measures tell it from another of its font that has its name."""

    font: str
    text: str
    measures: tuple[int, ...]  # its ink's width, top and bottom, in `_STEPS` of an em


@dataclass(frozen=True)
class Sign:
    """A symbol, or a part of a formula that has been put together. Lengths are in pixels."""

    latex: str  # `RULE` for a line, and `UNKNOWN` for what the PDF does not name
    box: Box  # of its ink
    left: float  # where the pen stood before it
    right: float
    axis: float
    size: float
    shape: Shape
    is_tall: bool = False  # it is centred on the axis, so its size says nothing of its level

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def token(self) -> str:
        """How an answer writes the sign of one glyph."""
        return self.latex + "{" * (self.latex in (*symbols.ACCENTS, r"\sqrt"))

    @property
    def kind(self) -> Kind:
        if self.latex.startswith((r"\not ", r"\xright", r"\xleft")):
            return Kind.REL
        return symbols.KINDS.get(symbol_of(self.latex.partition(r"\limits")[0]).name, Kind.ORD)


def signs_of(glyphs: Sequence[Glyph]) -> list[Sign]:
    """The signs of a formula, in the order that they were drawn."""
    joined: list[Glyph] = []
    em = max((glyph.size for glyph in glyphs), default=0)
    for glyph in (part for whole in glyphs for part in _letters(whole)):
        if joined and (text := _joined(joined[-1], glyph)):
            joined[-1] = _merged(joined[-1], glyph, text)
        else:
            joined.append(glyph)
        if dots := _dots(joined[-3:], em):
            joined[-3:] = [
                _merged(_merged(joined[-3], joined[-2], dots), joined[-1], dots)._replace(baseline=glyph.baseline)
            ]
    signs = [_sign(glyph) for glyph in joined]
    for index, (sign, after) in enumerate(zip(signs, [*signs[1:], None], strict=False)):
        # pdfium loses a glyph that has the code and the place of the one before it, as in \not\leqslant.
        if sign.latex == r"\not" and not (after and after.left < sign.left + _UNDER_SLASH * sign.size):
            signs[index] = replace(sign, latex=UNKNOWN)
    return signs


def around(signs: Sequence[Sign], latex: str, like: Sign) -> Sign:
    """A sign that covers others, and has the level and the size of `like`."""
    left, right = min(sign.left for sign in signs), max(sign.right for sign in signs)
    return replace(like, latex=latex, box=box_around([sign.box for sign in signs]), left=left, right=right)


def _letters(glyph: Glyph) -> list[Glyph]:
    """Split a ligature."""
    text = unicodedata.normalize("NFKC", glyph.text) if "ﬀ" <= glyph.text <= "ﬆ" else glyph.text
    if len(text) == 1 or not text.isalpha():
        return [glyph]
    width = glyph.advance / len(text)
    return [glyph._replace(text=letter, x=glyph.x + index * width, advance=width) for index, letter in enumerate(text)]


def _merged(first: Glyph, second: Glyph, text: str) -> Glyph:
    left, right = min(first.x, second.x), max(first.x + first.advance, second.x + second.advance)
    baseline = second.baseline if text == "≅" else first.baseline
    return first._replace(
        text=text, box=box_around([first.box, second.box]), x=left, advance=right - left, baseline=baseline
    )


def _joined(first: Glyph, second: Glyph) -> str | None:
    """The sign of which two glyphs are parts, if they are."""
    em, gap = first.size, second.x - first.x - first.advance
    if first.text in "⏟⏞" and second.text in ("⏟", "⏞", RULE):
        return first.text if abs(gap) < _BRACE_GAP * em and abs(second.box[1] - first.box[1]) < 0.5 * em else None
    if abs(first.size - second.size) > _SAME_SIZE * em:
        return None
    touches = max(first.box[1], second.box[1]) < min(first.box[3], second.box[3]) + _TOUCHING * em
    if second.text in _STACKED and abs(second.x - first.x) < _IN_STACK * em and touches:
        return (
            _PARTS.get(_PARTS.get(first.text, first.text) + second.text)
            or _PARTS.get(first.text)
            or _PARTS.get(second.text, first.text)
        )
    overlaps = (gap < -_OVERLAP * em and not (first.italic and first.text == "I")) or (
        first.text in "⊦↦" and abs(second.x - first.x) < _SAME_PEN * em
    )
    is_near = abs(first.baseline - second.baseline) < _PART_RISE * em and second.x > first.x - _PART_SHIFT * em
    if overlaps and is_near and first.text == "/" and "\u2200" <= second.text < "\u2b00" and second.text != "∈":
        return UNKNOWN  # some relation, struck through
    if not (overlaps and is_near and (text := _JOINED.get(first.text + second.text))):
        return None
    return "⟼" if text == "↦" and first.advance > 0.5 * em and second.x > first.x + _LONG_MAPSTO * em else text


def _dots(three: Sequence[Glyph], em: float) -> str | None:
    """The ellipsis that three dots make. Those that were typed as `...` stand closer, but for scripts."""
    if len(three) < _ELLIPSIS or {dot.text for dot in three} not in ({"."}, {"·"}, {"⋅"}):
        return None
    a, b, c = three
    across, down = (b.x - a.x) / a.size, (b.baseline - a.baseline) / a.size
    is_uneven = abs(a.x - 2 * b.x + c.x) + abs(a.baseline - 2 * b.baseline + c.baseline) > _UNEVEN_DOTS * a.size
    if is_uneven or across > _MOST_DOT_STEP:
        return None
    if not (abs(down) < _LEVEL_DOTS or _LEAST_DOT_DROP < down < _MOST_DOT_DROP):
        return None
    if down > _LEAST_DOT_DROP:
        return "⋱" if across > _SLANTED_DOTS else "⋮"
    if a.text != ".":
        return "⋯"
    return "…" if across > a.advance / a.size + _SPACED_DOTS or a.size < SMALLER * em else None


def _sign(glyph: Glyph) -> Sign:
    left, top, right, bottom = glyph.box
    text = glyph.text if glyph.upright else UNKNOWN
    if text in "φϕ":  # PDFs mix their names up, but only ϕ is tall
        text = "ϕ" if glyph.baseline - top > _TALL_PHI * glyph.size else "φ"
    latex = RULE if text == RULE else latex_of(text, glyph.font, glyph.bold, glyph.italic)
    is_large = is_extension(glyph.font) or bottom - top > _LARGE * glyph.size
    if latex in (r"\hat", r"\tilde") and (is_large or right - left > 0.5 * glyph.size):
        latex = r"\wide" + latex[1:]
    is_tall = latex in (RULE, *symbols.LARGE_OPERATORS) or (is_large and latex in (*symbols.DELIMITERS, UNKNOWN))
    axis = (top + bottom) / 2 if is_tall else glyph.baseline - AXIS * glyph.size
    lengths = right - left, top - glyph.baseline, bottom - glyph.baseline
    shape = Shape(glyph.font, text, tuple(round(_STEPS * length / glyph.size) for length in lengths if glyph.size))
    return Sign(latex, glyph.box, glyph.x, glyph.x + glyph.advance, axis, glyph.size, shape, is_tall)
