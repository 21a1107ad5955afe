"""Any text in a form that pdfLaTeX takes, whichever of its fonts are installed."""

import re
import unicodedata
from collections.abc import Iterable

from unrender.latex.characters import spellings
from unrender.latex.packages import packages_of

_SIGNS = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}"}
_SIGNS |= {sign: "\\" + sign for sign in "#$%&_{}"}
_SPECIAL = re.compile(r"[\\^~`#$%&_{}]|([-<>,'])(?=\1)")  # the last would become a ligature
_CYRILLIC = re.compile("[Ѐ-ӿ]+(?:[ ,.-]+[Ѐ-ӿ]+)*")
_LATIN_FONTS = r"""  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
"""
_CYRILLIC_FONTS = r"""  \IfFileExists{t2aenc.def}{\usepackage[T2A,T1]{fontenc}
    \newcommand{\cyrillicfont}{\fontencoding{T2A}\fontfamily{cmr}\selectfont}}{}
"""
_CHINESE_FONTS = r"""  \IfFileExists{c70gbsn.fd}{\usepackage{CJKutf8}
    \AtBeginDocument{\begin{CJK}{UTF8}{gbsn}}\AtEndDocument{\end{CJK}}}{
"""
_FALLBACK = r"""  % What to print for characters that pdfLaTeX lacks. LuaLaTeX takes them from the font that you choose.
  \newcommand{\fallback}[3]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi}
"""


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: _SIGNS.get(found[0], found[0] + "{}"), unicodedata.normalize("NFC", text))


def with_fonts(body: str) -> tuple[str, str]:
    """Return the lines of a preamble that provide for a body's characters, and the body as they need it."""
    body = re.sub("[^\0-\uffff]", lambda found: _stand_in(found[0]), body)  # CJKutf8 takes no fallback for these
    letters = sorted(letter for letter in set(body) if not letter.isascii())
    chinese = {letter for letter in letters if letter >= "\u3000" and letter.encode("gb2312", "ignore")}
    body, cyrillic = _CYRILLIC.subn(r"{\\cyrillicfont \g<0>}", body)
    lines = _LATIN_FONTS + _CYRILLIC_FONTS * bool(cyrillic) + _FALLBACK * bool(letters)
    lines += _fallbacks(letter for letter in letters if letter not in chinese)
    if chinese:
        lines += _CHINESE_FONTS + _fallbacks(sorted(chinese)) + "  }\n"
    return f"\\ifPDFTeX\n{lines}\\fi\n" + "\\providecommand{\\cyrillicfont}{}\n" * bool(cyrillic), body


def _fallbacks(letters: Iterable[str]) -> str:
    return "".join(f"  \\fallback{{{letter}}}{{{ord(letter):04X}}}{{{_stand_in(letter)}}}\n" for letter in letters)


def _stand_in(letter: str) -> str:
    """Its symbol of maths, or the plain letters that it is a form of, or else its code."""
    if letter == "█":
        return r"\rule[-0.2ex]{2em}{2ex}"
    if letter in spellings() and spellings()[letter].isascii() and not packages_of(spellings()[letter]):
        return rf"\ensuremath{{{spellings()[letter]}}}"
    plain = unicodedata.normalize("NFKC", letter)
    box = "textsuperscript" if unicodedata.decomposition(letter).startswith("<super>") else "mbox"
    return rf"\{box}{{{escaped(plain) if plain.isascii() else f'[U+{ord(letter):04X}]'}}}"
