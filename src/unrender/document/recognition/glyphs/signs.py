"""Name a formula's glyphs in LaTeX, and join those that are parts of one sign, as an arrow's shaft and its head."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from unrender.document.model.box import around as box_around
from unrender.errors import LatexError
from unrender.inputs.font_encodings import is_extension, is_symbol_font
from unrender.inputs.page import NAMELESS, RULE, UNKNOWN, Box, Glyph
from unrender.latex import symbols
from unrender.latex.characters import spellings
from unrender.latex.fonts import Font, styled_symbol
from unrender.latex.tokens import symbol_of
from unrender.latex.tree import Kind

AXIS = 0.25  # the height of a minus sign and of a fraction's bar, in ems
SMALLER = 0.88  # a script's size against its base's, at most
ARROWS = {r"\to": "right", r"\longrightarrow": "right", r"\leftarrow": "left", r"\longleftarrow": "left"}


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split(":", 1) for pair in pairs.split())


_NAMES = _table(
    r"""{:\{ }:\} \:\backslash %:\% #:\# &:\& _:\_ $:\$ ˆ:\hat ^:\hat ̂:\hat ˜:\tilde ̃:\tilde ¯:\bar ˉ:\bar ̄:\bar
    ̅:\bar ˙:\dot ̇:\dot ¨:\ddot ̈:\ddot ˇ:\check ̌:\check ˘:\breve ̆:\breve ´:\acute ́:\acute `:\grave ̀:\grave
    ˚:\mathring ̊:\mathring ⃗:\vec ̸:\not ⏟:\underbrace ⏞:\overbrace √:\sqrt ′:\prime ∣:| ∥:\| ◦:\circ ⋅:\cdot ∙:\bullet
    ∅:\emptyset ◊:\lozenge ♦:\lozenge □:\square ■:\blacksquare ⨿:\amalg ⊨:\models ⟂:\perp ∖:\setminus ~:\sim
    –:- ħ:\hbar ℏ:\hbar ı:\imath ȷ:\jmath ⋯:\cdots ⋮:\vdots ⋱:\ddots ≔::= °:^{\circ} ’:\text{'} ◁:\triangleleft
    ▷:\triangleright ♢:\diamondsuit ◯:\bigcirc △:\triangle ▽:\bigtriangledown ‖:\| 𝕜:\Bbbk
    ↝:\rightsquigarrow ⟦:\llbracket ⟧:\rrbracket"""
)
# Signs that TeX builds from two glyphs that overlap. ⊦ is the bar of ↦, and ˓ the hook of ↪.
_JOINED = _table(
    """−−:− −→:⟶ ←−:⟵ ⟵−:⟵ ←→:⟷ ⟵→:⟷ =⇒:⟹ ⇐=:⟸ ⇐⇒:⟺ ⊦→:↦ ↦→:↦ ⊦−:⊦ ˓→:↪ ←˒:↩ |=:⊨ ∼=:≅ ∫∫:∬ ∬∫:∭ ▷◁:⋈ /∈:∉ ∈/:∉
    /=:≠ =/:≠ ≠=:≠ IR:ℝ IN:ℕ IE:𝔼 IP:ℙ"""
)
_PARTS = _table("⎛:( ⎝:( ⎞:) ⎠:) ⎡:⌈ ⎣:⌊ ⎤:⌉ ⎦:⌋ ⎧:{ ⎨:{ ⎩:{ ⎫:} ⎬:} ⎭:} ⌈⎣:[ ⌉⎦:] ⌊⎡:[ ⌋⎤:]")
_STACKED = frozenset("⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭|‖∣∥√")
_ALPHABETS = (
    (r"\mathbb", re.compile(r"DOUBLE-STRUCK|^(msbm|bbold|bbm|dsrom|[tp]xsyb)|Blackboard|_AMS|SymbolA-|-M-Syb", re.I)),
    (r"\mathfrak", re.compile(r"FRAKTUR|BLACK-LETTER|^euf|^[tp]xmia|^Kp--M-Regular", re.I)),
    (r"\mathscr", re.compile(r"^rsfs|_Script", re.I)),
    (r"\mathcal", re.compile(r"SCRIPT |^eus|^MnSymbol|Call?igr", re.I)),
    (r"\mathtt", re.compile(r"Mono|^(cm|sf|ec|t1x)tt|Courier", re.I)),
    (r"\mathit", re.compile(r"^(cm|sf|ec)ti|^LMRoman\d+-Italic", re.I)),
    ("", re.compile(r"ITALIC|PLANCK|^eur", re.I)),
    (r"\mathsf", re.compile(r"SANS-SERIF|^(cm|sf|ec)ss|^LMSans|^Sf-", re.I)),
)
# An upright capital in any other font may be of a special alphabet, whose font's name we do not know.
_PLAIN = re.compile(
    r"^(cm|sf|ec|lm|kp-)|Rom|Times|Termes|Pagella|Palla|Palat|Charter|Liber|Cambria|Calibri|Arial|Helvet|Serif|Sans|_Main"
    r"|Bold|Medi|Utopia|Garamond|Minion|Georgia|STIX|MATHEMATICAL",
    re.I,
)
# Fonts that may give a Greek letter or a sign the code of a Latin letter.
_NOT_LATIN = re.compile(r"^(Adv|Symbol|StandardSym|Mathematica|Euclid|GreekwithMath|Universal-?Greek)|Pi(Std|LT|-|$)")


@dataclass(frozen=True)
class Sign:
    """A symbol, or a part of a formula that has been put together. Lengths are in pixels."""

    latex: str  # `RULE` for a line, and `UNKNOWN` for what the PDF does not name
    box: Box  # of its ink
    left: float  # where the pen stood before it
    right: float
    axis: float
    size: float
    is_tall: bool = False  # it is centred on the axis, so its size says nothing of its level

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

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
        if sign.latex == r"\not" and not (after and after.left < sign.left + 0.3 * sign.size):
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
        return first.text if abs(gap) < 0.15 * em and abs(second.box[1] - first.box[1]) < 0.5 * em else None
    if abs(first.size - second.size) > 0.05 * em:
        return None
    touches = max(first.box[1], second.box[1]) < min(first.box[3], second.box[3]) + 0.03 * em
    if second.text in _STACKED and abs(second.x - first.x) < 0.03 * em and touches:
        return (
            _PARTS.get(_PARTS.get(first.text, first.text) + second.text)
            or _PARTS.get(first.text)
            or _PARTS.get(second.text, first.text)
        )
    overlaps = (gap < -0.1 * em and not (first.italic and first.text == "I")) or (
        first.text in "⊦↦" and abs(second.x - first.x) < 0.05 * em
    )
    is_near = abs(first.baseline - second.baseline) < 0.35 * em and second.x > first.x - 0.3 * em
    if overlaps and is_near and first.text == "/" and "\u2200" <= second.text < "\u2b00" and second.text != "∈":
        return UNKNOWN  # some relation, struck through
    if not (overlaps and is_near and (text := _JOINED.get(first.text + second.text))):
        return None
    return "⟼" if text == "↦" and first.advance > 0.5 * em and second.x > first.x + 0.3 * em else text


def _dots(three: Sequence[Glyph], em: float) -> str | None:
    """The ellipsis that three dots make. Those that were typed as `...` stand closer, but for scripts."""
    if len(three) < 3 or {dot.text for dot in three} not in ({"."}, {"·"}, {"⋅"}):
        return None
    a, b, c = three
    across, down = (b.x - a.x) / a.size, (b.baseline - a.baseline) / a.size
    if abs(a.x - 2 * b.x + c.x) + abs(a.baseline - 2 * b.baseline + c.baseline) > 0.1 * a.size or across > 0.8:
        return None
    if not (abs(down) < 0.05 or 0.2 < down < 0.7):
        return None
    if down > 0.2:
        return "⋱" if across > 0.1 else "⋮"
    return "⋯" if a.text != "." else "…" if across > a.advance / a.size + 0.08 or a.size < SMALLER * em else None


def _sign(glyph: Glyph) -> Sign:
    _, top, _, bottom = glyph.box
    text = glyph.text if glyph.upright else UNKNOWN
    if text in "φϕ":  # PDFs mix their names up, but only ϕ is tall
        text = "ϕ" if glyph.baseline - top > 0.56 * glyph.size else "φ"
    latex = RULE if text == RULE else _latex(text, glyph.font, glyph.bold, glyph.italic)
    is_large = is_extension(glyph.font) or bottom - top > 1.15 * glyph.size
    if latex in (r"\hat", r"\tilde") and (is_large or glyph.box[2] - glyph.box[0] > 0.5 * glyph.size):
        latex = r"\wide" + latex[1:]
    is_tall = latex in (RULE, *symbols.LARGE_OPERATORS) or (is_large and latex in (*symbols.DELIMITERS, UNKNOWN))
    axis = (top + bottom) / 2 if is_tall else glyph.baseline - AXIS * glyph.size
    return Sign(latex, glyph.box, glyph.x, glyph.x + glyph.advance, axis, glyph.size, is_tall)


@lru_cache(maxsize=4096)
def _latex(text: str, font: str, bold: bool, italic: bool) -> str:
    if len(text) != 1 or font.startswith(NAMELESS) or ((text.isascii() or text in "ðÞþ¼½") and _NOT_LATIN.search(font)):
        return UNKNOWN
    style, text = "", unicodedata.normalize("NFC", text)
    is_styled = unicodedata.decomposition(text).startswith("<font>") and text not in "ℓℜℑℏ𝕜"
    if is_styled:
        style, text = unicodedata.name(text), chr(int(unicodedata.decomposition(text).split()[1], 16))
    name = _NAMES.get(text) or spellings().get(text, text)
    if name == r"\emptyset" and re.match("msbm|[tp]xsyb", font, re.I):
        return r"\varnothing"
    if name == "-" == text and not re.search("Math|Sym", font):
        return r"\text{-}"
    if name not in symbols.KINDS:
        return name if text in _NAMES else UNKNOWN
    try:
        alphabet = _alphabet(name, style or font, italic and not is_styled)
        if alphabet == r"\mathrm" and name.isupper() and not _PLAIN.search(style or font):
            return UNKNOWN
        return str(styled_symbol(name, Font(alphabet, bold or "BOLD" in style)))
    except LatexError:
        return UNKNOWN


def _alphabet(name: str, font: str, italic: bool) -> str:
    """The alphabet of a symbol, by its font's name or by its own name in Unicode."""
    found = next((alphabet for alphabet, pattern in _ALPHABETS if pattern.search(font)), None)
    if name in symbols.GREEK_CAPITALS or not name.isalpha():
        return found if found == r"\mathbb" and name.isdigit() else ""
    if is_symbol_font(font):
        return r"\mathcal"
    if found is None or (italic and found == r"\mathsf"):
        return "" if italic else r"\mathrm"
    return found
