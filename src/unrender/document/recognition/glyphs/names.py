"""Name a glyph in LaTeX, by its character and its font."""

import re
import unicodedata
from functools import lru_cache

from unrender.errors import LatexError
from unrender.inputs.font_encodings import is_italic_font, is_symbol_font
from unrender.inputs.page import NAMELESS, UNKNOWN
from unrender.latex import symbols
from unrender.latex.characters import spellings
from unrender.latex.fonts import Font, styled_symbol

_CACHED_NAMES = 4096
_HEXADECIMAL = 16


def table_of(pairs: str) -> dict[str, str]:
    return dict(pair.split(":", 1) for pair in pairs.split())


_NAMES = table_of(
    r"""{:\{ }:\} \:\backslash %:\% #:\# &:\& _:\_ $:\$ ˆ:\hat ^:\hat ̂:\hat ˜:\tilde ̃:\tilde ¯:\bar ˉ:\bar ̄:\bar
    ̅:\bar ˙:\dot ̇:\dot ¨:\ddot ̈:\ddot ˇ:\check ̌:\check ˘:\breve ̆:\breve ´:\acute ́:\acute `:\grave ̀:\grave
    ˚:\mathring ̊:\mathring ⃗:\vec ̸:\not ⏟:\underbrace ⏞:\overbrace √:\sqrt ′:\prime ∣:| ∥:\| ◦:\circ ⋅:\cdot ∙:\bullet
    ∅:\emptyset ◊:\lozenge ♦:\lozenge □:\square ■:\blacksquare ⨿:\amalg ⊨:\models ⟂:\perp ∖:\setminus ~:\sim
    –:- ħ:\hbar ℏ:\hbar ı:\imath ȷ:\jmath ⋯:\cdots ⋮:\vdots ⋱:\ddots ≔::= °:^{\circ} ’:\text{'} ◁:\triangleleft
    ▷:\triangleright ♢:\diamondsuit ◯:\bigcirc △:\triangle ▽:\bigtriangledown ‖:\| 𝕜:\Bbbk
    ↝:\rightsquigarrow ⟦:\llbracket ⟧:\rrbracket"""
)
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


@lru_cache(maxsize=_CACHED_NAMES)
def latex_of(text: str, font: str, bold: bool, italic: bool) -> str:
    if len(text) != 1 or font.startswith(NAMELESS) or ((text.isascii() or text in "ðÞþ¼½") and _NOT_LATIN.search(font)):
        return UNKNOWN
    style, text = "", unicodedata.normalize("NFC", text)
    is_styled = unicodedata.decomposition(text).startswith("<font>") and text not in "ℓℜℑℏ𝕜"
    if is_styled:
        style, text = unicodedata.name(text), chr(int(unicodedata.decomposition(text).split()[1], _HEXADECIMAL))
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


@lru_cache(maxsize=_CACHED_NAMES)
def may_be_pi_font(font: str) -> bool:
    """Whether its signs may bear the names of Latin letters and digits."""
    return bool(_NOT_LATIN.search(font)) and not font.startswith(("AdvOT", "AdvTT"))


def is_known_font(font: str) -> bool:
    """Whether a font's name tells its alphabet."""
    return is_italic_font(font) or bool(_PLAIN.search(font)) or any(pattern.search(font) for _, pattern in _ALPHABETS)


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
