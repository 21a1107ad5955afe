"""Set single symbols in a house style: letters, signs, large operators and brackets. Lengths are in ems."""

import random
from functools import cache

import numpy as np
from PIL import Image

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.characters import character, in_font
from unrender.latex.languages import FULL_WIDTH, LETTERS, is_cjk
from unrender.latex.tree import Kind, Symbol
from unrender.synthesis.compose.boxes import Box, Stamp, Stroke, bar, below, beside, centred, moved_down
from unrender.synthesis.compose.house_style import HouseStyle
from unrender.synthesis.compose.recut import Cut, back_to_back, recut, sheared
from unrender.synthesis.compose.typefaces import (
    BOLD_CHINESE,
    CALLIGRAPHIC,
    CHINESE,
    COMPLETE,
    HELD_OUT,
    HELD_OUT_CHINESE,
    SANS,
    SCRIPT,
    TYPEWRITER,
    Glyph,
    glyph_of,
)

AXIS = -0.25
# Text faces disagree on which of the two forms these have, so they come from a maths font.
_TWO_FORMS = frozenset("εϵθϑκϰφϕρϱπϖβ")
_IN_TEXT_FACES = frozenset("()[],.;:!?/%&#@'\"-_$")
_WIDE_SIGNS = frozenset("=−≡")
_BORROWED = {r"\sum": "Σ", r"\prod": "Π", r"\langle": "<", r"\rangle": ">"}
_STEMMED = frozenset("BDEFHKLMNPR")
_FULL_WIDTH_OF = {plain: wide for wide, plain in FULL_WIDTH.items()}
_OVERSTRUCK = {r"\neq": "=|", r"\leq": "<_", r"\geq": ">_", r"\pm": "+_", r"\equiv": "=_", r"\div": "-:"}
_NEGATION = "\u0338"
_SLANT = 0.22
_SCRIPT_SIZE = 0.79  # the largest
_KERN = 0.035  # the most by which a glyph reaches out of its box


class Sorts:
    def __init__(self, style: HouseStyle, rng: random.Random) -> None:
        self._style, self._rng = style, rng
        self._letters: dict[tuple[str, str], Glyph] = {}
        is_bold = rng.random() < (0.7 if style.is_bold else 0.1)
        self._chinese = rng.choice(
            HELD_OUT_CHINESE if style.family in HELD_OUT else BOLD_CHINESE if is_bold else CHINESE
        )
        self._chinese_size = rng.uniform(0.85, 1.12)

    def symbol(self, symbol: Symbol, size: float) -> Box:
        """Set a symbol, or the letters of a function's name. Raises `LatexError` if no font has it."""
        name, font = symbol.name, symbol.font
        if is_cjk(name):
            return self._square(name, size)
        if name == r"\not":
            return self._slash(size, True)
        if name in (r"\varinjlim", r"\varprojlim") or font == r"\textsc":
            raise LatexError(f"no sort for {symbol}")
        if name in symbols.FUNCTIONS or name == r"\bmod":
            name, font = name.removeprefix(r"\b").removeprefix("\\"), r"\mathrm"
        if name.startswith(r"\var") and name[4].isupper():
            name, font = "\\" + name[4:], r"\mathit"
        text = name if symbol.is_text and len(name) == 1 else character(name)
        if self._style.borrows and font == r"\mathbb" and name in _STEMMED:
            stem, letter = (self._set(own, "", size, False, own == name) for own in ("I", name))
            return beside([stem._replace(width=0.17 * size), letter])
        if name in _OVERSTRUCK and (self._style.overstrikes or (self._style.upright_negation and name == r"\neq")):
            return self._overstruck(_OVERSTRUCK[name][0], _OVERSTRUCK[name][1], size)
        text = self._style.other_forms.get(name, text)
        text = _BORROWED.get(name, text) if self._style.borrows else text
        is_sign = symbols.KINDS.get(name) in (Kind.BIN, Kind.REL) and text not in _IN_TEXT_FACES
        if text.endswith(_NEGATION):
            return beside([self._slash(size, False), self._set(text[0], font, size, is_sign, True)])
        return beside(self._set(letter, font, size, is_sign, not index) for index, letter in enumerate(text))

    def asterisk(self, size: float) -> Box:
        """Set the large asterisk of prose, on the baseline."""
        box = self._set("*", r"\mathrm", size, False, True)
        return moved_down(box, 0.1 * size - box.bottom)

    def word(self, text: str, size: float) -> Box:
        """Set upright characters that are no tokens."""
        return beside(self._set(letter, r"\mathrm", size, False, False) for letter in text)

    def full_width(self, name: str, size: float) -> Box:
        """Set a punctuation mark as Chinese text has it."""
        box = self._square(_FULL_WIDTH_OF[name], size)
        return box if name == "(" else box._replace(width=box.width * self._rng.uniform(0.6, 1.0))

    def _square(self, letter: str, size: float) -> Box:
        """Set a Chinese character, which is an em wide."""
        if not (glyph := glyph_of(self._chinese, letter)):
            glyph = _first(letter, BOLD_CHINESE[0] if self._chinese in BOLD_CHINESE else CHINESE[1])
        scale = size * self._chinese_size / glyph.advance
        return self._stamped(glyph, scale, scale)

    def _overstruck(self, first: str, second: str, size: float) -> Box:
        """Set a sign of two: the second runs through the first, or lies under it."""
        rng, sign = self._rng, self._set(first, "", size, True, True)
        if second == "_":
            line = bar(sign.width * rng.uniform(0.75, 1.0), rng.uniform(0.04, 0.07) * size)
            return centred((sign, 0.0), below(line, sign, rng.uniform(0.07, 0.2) * size))
        second = rng.choice("||/") if second == "|" and self._style.overstrikes else second
        mark = self._set(second, "", rng.uniform(0.75, 1.05) * size, False, False)
        return centred((sign, 0.0), (mark, sign.middle - mark.middle))

    def _blotted(self, sign: Box) -> Box:
        """Let the ink run between the bars of an equals sign, mostly near one end."""
        rng = self._rng
        x = sign.width * rng.choice((rng.uniform(0.15, 0.85), rng.uniform(0.75, 0.9), rng.uniform(0.1, 0.25)))
        blot = Stroke([(x, sign.middle + rng.gauss(0, 0.15) * sign.height)], rng.uniform(0.45, 1.0) * sign.height)
        return sign._replace(parts=[*sign.parts, blot])

    def _slash(self, size: float, is_anchor: bool) -> Box:
        """Set a slash that strikes through the sign after it."""
        slash = self._stamped(self._from_maths("/"), size, size * 1.1, is_anchor)
        slash = moved_down(slash, AXIS * size - slash.middle)
        return beside([Box(0.37 * size - slash.width / 2), slash])._replace(width=0.0)

    def operator(self, name: str, size: float, is_display: bool) -> Box:
        style, glyph = self._style, self._from_maths(character(name))
        if style.borrows and name in _BORROWED:
            glyph = self._greek(_BORROWED[name], False, False)
        if name in symbols.INTEGRALS:
            glyph = sheared(glyph, style.integral_shear)
            tall = (style.integral_size if is_display else 1.1) / glyph.height
            box = self._stamped(glyph, size * tall**0.6, size * tall)
        else:
            scale = size * min(0.9 / glyph.height, 1.2) * (style.operator_size if is_display else 0.95)
            box = self._stamped(glyph, scale * style.widening, scale)
        return moved_down(box, AXIS * size - box.middle)

    def bracket(self, name: str, height: float, size: float, is_anchor: bool = True) -> Box:
        """Set a delimiter of at least its natural height, centred on the axis."""
        glyph = self._glyph(text := character(name), "")
        growth = max(height / (glyph.height * size), 1.0)
        roundness = max(self._style.roundness, text in "{}") if growth > 1.3 else growth
        scaled = min(growth, roundness if text in "(){}" else growth if text in "⟨⟩/\\∖" else 1.0)
        mask = _lengthened(glyph.mask, growth / scaled, (0.27, 0.73) if text in "{}" else (0.5,))
        box = self._stamped(glyph._replace(mask=mask), size * max(scaled, 1) ** 0.35, size * growth, is_anchor)
        return moved_down(box, AXIS * size - box.middle)

    def _set(self, letter: str, font: str, size: float, is_sign: bool, is_anchor: bool) -> Box:
        style = self._style
        glyph = self._recut("l", r"\mathrm") if style.l_for_one and letter == "1" else self._recut(letter, font)
        if style.script_weight and size < _SCRIPT_SIZE and letter.isalnum():
            glyph = recut(glyph, Cut(stems=style.script_weight, hairlines=style.script_weight // 2), self._rng)
        if style.overstrikes and letter in "{}":
            glyph = self._narrowed(glyph)
        if style.misfit and not letter.isascii():
            growth, shift = (self._rng.gauss(0, style.misfit) for _ in range(2))
            glyph = glyph._replace(top=glyph.top + shift)
            size *= 1 - abs(2 * growth)
        if is_sign:
            tall = size * style.sign_size
            is_wide = letter in _WIDE_SIGNS or (letter == "+" and style.wide_plus)
            box = self._stamped(glyph, tall * (style.sign_widening if is_wide else 1), tall, is_anchor)
            box = self._blotted(box) if letter == "=" and self._rng.random() < style.blots else box
            return moved_down(box, AXIS * (size - tall))
        if style.old_style_digits and letter.isdigit():
            glyph = self._recut("I", r"\mathrm") if letter == "1" and style.roman_one else glyph
            box = self._stamped(glyph, size * 0.95, size * (0.7 if letter in "012" else 1), is_anchor)
            return moved_down(box, 0.2 * size * (letter in "34579"))
        return self._stamped(glyph, size * style.widening, size * style.x_height ** letter.islower(), is_anchor)

    def _narrowed(self, brace: Glyph) -> Glyph:
        """Squeeze a brace until little is left of its point, and keep its weight."""
        squeeze = 0.5 + self._style.misfit * 3
        heavier = recut(brace, Cut(stems=4), self._rng)
        return heavier._replace(width=heavier.width * squeeze, left=heavier.left + heavier.width * (1 - squeeze) / 2)

    def _recut(self, letter: str, font: str) -> Glyph:
        """Return a letter in the house's cut, alike wherever it stands in the formula."""
        if (letter, font) not in self._letters:
            glyph, cut = self._glyph(letter, font), self._style.cuts[not letter.isascii()]
            self._letters[letter, font] = recut(glyph, cut, self._rng) if letter.isalnum() else glyph
        return self._letters[letter, font]

    def _stamped(self, glyph: Glyph, wide: float, tall: float, is_anchor: bool = True) -> Box:
        """Scale a glyph, and set it a little off its place."""
        left = max(glyph.left, -_KERN)
        advance = max(glyph.advance + left - glyph.left, left + glyph.width - _KERN)
        dx, dy, growth = (self._rng.gauss(0, self._style.jitter) for _ in range(3))
        top, height = glyph.top * tall * (1 + growth) + dy * min(tall, 1), glyph.height * tall * (1 + growth)
        stamp = Stamp(glyph.mask, left * wide + dx, top, glyph.width * wide * (1 + growth), height, is_anchor)
        return Box(advance * wide, top, top + height, [stamp])

    def _glyph(self, letter: str, font: str) -> Glyph:
        style = self._style
        is_bold = style.is_bold or font in (r"\mathbf", r"\textbf", symbols.BOLD)
        if font in (r"\mathcal", r"\mathscr", symbols.BOLD_CALLIGRAPHIC):
            return _first(in_font(letter, font), SCRIPT if font == r"\mathscr" else CALLIGRAPHIC)
        if font in (r"\mathbb", r"\mathfrak"):
            return self._from_maths(in_font(letter, font))
        if "Α" <= letter <= "ϵ":
            return self._greek(letter, is_bold, font == r"\mathit")
        family = SANS[0] if font.endswith("sf") else TYPEWRITER[3] if font.endswith("tt") else style.family
        is_variable = letter.isalpha() and font in ("", symbols.BOLD)
        is_upright = style.upright == "all" or (style.upright == "capitals" and letter.isupper())
        is_italic = font.endswith("it") or (is_variable and not is_upright)
        is_italic |= style.italic_digits and letter.isdigit() and not font
        is_typed = bool(style.misfit) and letter in "=+<>|{}"
        is_in_family = letter.isascii() and (letter.isalnum() or letter in _IN_TEXT_FACES or is_typed or bool(font))
        if style.curled_x and letter == "x" and font == "" and is_italic:
            return back_to_back(self._glyph("c", font), self._rng.uniform(0.2, 0.4))
        found = glyph_of(family[2 * is_bold + is_italic], letter) if is_in_family or letter in LETTERS else None
        return found or self._from_maths(in_font(letter, symbols.BOLD) if is_bold else letter)

    def _greek(self, letter: str, is_bold: bool, is_italic: bool) -> Glyph:
        style = self._style
        is_italic |= (letter.islower() or style.italic_greek_capitals) and style.greek != "upright"
        is_italic &= not (is_bold and style.upright_bold and not style.is_bold)
        own = glyph_of(style.family[2 * is_bold + is_italic], letter)
        if style.greek == "family" and own and letter not in _TWO_FORMS and not style.misfit:
            return own
        if not is_italic or style.greek == "slanted":
            upright = self._from_maths(in_font(letter, r"\mathbf") if is_bold else letter)
            return sheared(upright, _SLANT * is_italic)
        return self._from_maths(in_font(letter, symbols.BOLD if is_bold else r"\mathit"))

    def _from_maths(self, letter: str) -> Glyph:
        return _first(letter, self._style.maths)


@cache
def _first(letter: str, file: str) -> Glyph:
    if glyph := glyph_of(file, letter) or glyph_of(COMPLETE, letter):
        return glyph
    raise LatexError(f"no sort for {letter}")


def _lengthened(mask: Image.Image, growth: float, places: tuple[float, ...]) -> Image.Image:
    """Make a bracket taller by repeating its rows at these shares of its height."""
    repeats = np.ones(mask.height, np.intp)
    repeats[[int(place * mask.height) for place in places]] += round((growth - 1) * mask.height / len(places))
    return Image.fromarray(np.repeat(np.asarray(mask), repeats, 0))
