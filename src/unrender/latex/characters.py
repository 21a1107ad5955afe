"""The Unicode characters of symbols, and the symbols of characters."""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from html import unescape
from string import ascii_letters, digits

import math_core

from unrender.errors import LatexError
from unrender.latex import symbols

# What math-core does not know, or spells in several characters.
_OWN = {
    "-": "−",
    "*": "∗",
    "{}": "",
    r"\ldots": "…",
    r"\surd": "√",
    r"\smallsetminus": "∖",
    r"\centerdot": "⋅",
    r"\shortparallel": "∥",
    r"\thicksim": "∼",
    r"\thickapprox": "≈",
    r"\varpropto": "∝",
    r"\smallfrown": "⌢",
    r"\smallsmile": "⌣",
    r"\shortmid": "∣",
    r"\nshortmid": "∤",
    r"\nshortparallel": "∦",
    r"\circledR": "®",
    r"\limsup": "lim sup",
    r"\liminf": "lim inf",
    r"\varinjlim": "lim→",
    r"\varprojlim": "lim←",
    r"\AA": "Å",
}
_NO_INK = re.compile("<[^>]*>|[\u2061\u2063\ufe00\ufe01]")
# Each font's name in Unicode's block of mathematical letters, and among the older letterlike symbols.
_UNICODE_FONTS = {
    r"\mathbb": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    r"\mathcal": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    r"\mathscr": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    r"\mathfrak": ("MATHEMATICAL FRAKTUR", "BLACK-LETTER"),
    r"\mathbf": ("MATHEMATICAL BOLD",),
    r"\mathsf": ("MATHEMATICAL SANS-SERIF",),
    r"\mathtt": ("MATHEMATICAL MONOSPACE",),
    r"\mathit": ("MATHEMATICAL ITALIC",),
    symbols.BOLD: ("MATHEMATICAL BOLD ITALIC", "MATHEMATICAL BOLD"),
    symbols.BOLD_CALLIGRAPHIC: ("MATHEMATICAL BOLD SCRIPT",),
}
_LOOKALIKES = {"·": r"\cdot", "•": r"\bullet", "′": "'", "″": "''", "‴": "'''", "∶": ":", "∆": r"\Delta", "µ": r"\mu"}
_LOOKALIKES |= {"\u2329": r"\langle", "\u232a": r"\rangle", "\u3008": r"\langle", "\u3009": r"\rangle", "⊥": r"\perp"}


@cache
def _converter() -> math_core.LatexToMathML:
    return math_core.LatexToMathML(fancy_error=False)


@lru_cache(maxsize=4096)
def character(name: str) -> str:
    """The text of a symbol. Raises `LatexError` for a command that is none."""
    if name in _OWN or not name.startswith("\\"):
        return _OWN.get(name, name)
    with suppress(math_core.LatexError):
        if text := unescape(_NO_INK.sub("", _converter().convert_with_local_state(name, displaystyle=True))):
            return text
    raise LatexError(f"unsupported: {name}")


def in_font(text: str, font: str) -> str:
    """Text in the characters that Unicode has for a maths font. Those that it lacks stay as they are."""
    return "".join(_letter_in_font(letter, font) for letter in text)


@lru_cache(maxsize=4096)
def _letter_in_font(letter: str, font: str) -> str:
    if (letter, font) == ("h", r"\mathit"):
        return "ℎ"
    name = re.sub("LATIN |GREEK |LUNATE |LETTER ", "", unicodedata.name(letter, ""))
    for prefix in _UNICODE_FONTS.get(font, ()):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return letter


@cache
def spellings() -> dict[str, str]:
    """The LaTeX for each character beyond ASCII that the normal form has."""
    found: dict[str, str] = {}
    for name in symbols.KINDS:
        if name not in (r"\not", r"\hline"):
            found.setdefault(character(name), name)
    for font in _UNICODE_FONTS:
        for letter in ascii_letters + digits:
            found.setdefault(in_font(letter, font), f"{font}{{{letter}}}" + "}" * font.count("{"))
    return {text: latex for text, latex in found.items() if not text.isascii()} | _LOOKALIKES
