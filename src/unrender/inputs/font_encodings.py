"""The characters of maths fonts, by their codes. Many PDFs do not name them, or name them wrongly."""

import re
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits

from unrender.inputs.page import UNKNOWN

# TeX's encodings, from code 0. The tips of a horizontal brace stand for the brace that they begin or end.
_OMX = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⎪"
    "⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√⎪⎪‖↑↓⏞⏞⏟⏟⇑⇓"
)
_OMS = (
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338⊦∀∃¬∅ℜℑ⊤⊥"
    f"ℵ{ascii_uppercase}∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{{}}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
)
_OML = (
    f"ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁˓˒▷◁{digits}.,</>⋆∂{ascii_uppercase}♭♮♯⌣⌢ℓ{ascii_lowercase}ıȷ℘\u20d7⁀"
)
_MSAM = (
    "⊡⊞⊠□■⋅◊⧫↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵-≓≒≽≧⩾≷"
    "⊏⊐⊳⊲⊵⊴★≬▼▶◀→←△▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝"
)
_MSBM = (
    "≨≩≰≱≮≯⊀⊁≨≩≰≱⪇⪈⋠⋡⋨⋩⋦⋧≰≱⪵⪶⪹⪺⪉⪊≁≇╱╲⊊⊋⊈⊉⫋⫌⫋⫌⊊⊋⊈⊉∦∤∤∦⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅"
    f"∄{ascii_uppercase}ˆˆ˜˜{UNKNOWN}Ⅎ⅁{UNKNOWN * 4}℧ð≂ℶℷℸ⋖⋗⋉⋊∣∥∖∼≈≊⪸⪷↶↷ϝϰ𝕜ℏħ϶"
)
_TEXT = dict(zip((*range(11, 18), 21, 22, *range(27, 32), 39, 96), "ﬀﬁﬂﬃﬄ“”–—ﬀﬁﬂﬃﬄ’‘", strict=True))
_EXTENSION = re.compile(r"^(cm|eu|r?[nt]?[tp]x|yhcm|ntx)exs?\d*$|Extension|-M-Ex-|^MTEX|^BLEX|^TeX-mathx", re.I)
_SYMBOLS = re.compile(r"^(cmb?sy\d|[tp]xb?sys?$|MTSY)|MathSymbols|-Symbol-|-M-Sy-", re.I)
_ITALICS = re.compile(r"^(cmmi|r?[tp]xb?mi\d*$|eur[mb])|MathItalic", re.I)
_ENCODINGS = (
    (_EXTENSION, _OMX),
    (_SYMBOLS, _OMS),
    (_ITALICS, _OML),
    (re.compile(r"^(msam|[tp]xsya)", re.I), _MSAM),
    (re.compile(r"^(msbm|[tp]xsyb)", re.I), _MSBM),
    (re.compile(r"SymbolA-|Calligraphy"), UNKNOWN * 65 + ascii_uppercase),
)


def _pairs(table: str) -> dict[str, str]:
    return {pair[0]: pair[1] for pair in table.split()}


# Fonts whose glyphs bear the names of other characters, with those that are known. The first two are mathabx's.
_MISNAMED: tuple[tuple[re.Pattern[str], dict[str, str]], ...] = (
    (
        re.compile(r"^TeX-matha"),
        _pairs(
            '“= ‰≠ ”≡ „∼ «≈ »≃ –≅ ď≤ ě≥ ă< ą> !≪ "≫ P∈ R∉ Q∋ Ă⊂ Ą⊃ Ď⊆ Ě⊇ Ñ→ Ð← Ø↔ ñ⇒ ô⇔ Þ⊦ `+ ´− ˆ× ¨· ˚∗ ˝∘ ‚• ˘±'
            " ‹⋆ :† b⊗ ‘⊕ X∩ Y∪ ^∧ _∨ p( q) r[ s] t{ u} x⟨ y⟩ {/ z\\ || }‖ 1′ 8∞ B∂ H∅ @∀ D∃ K⊥ J⊤"
        ),
    ),
    (
        re.compile(r"^TeX-mathx"),
        _pairs(
            "`( ˘) ´( ¯) a√ b√ c√ d√ ˆ( ˙) ˜( ¸) “[ ‰] ”[ ı] „[ ȷ] !{ )} ˇ| ›‖"
            " ř∑ ÿ∑ ş∫ ż∫ ś∏ ź∏ Ť⋃ ď⋃ Ş⋂ č⋂ À⨁ à⨁ pˆ xˆ r˜ Ă˜"
        ),
    ),
    (
        re.compile(r"^(AdvP4C4E74|AdvMacMthSy|TeX_?CM_?Maths_?Symbols)"),  # in many publishers' journals
        _pairs("¼= þ+ ð( Þ)") | {sign: sign for sign in "−×±·≤≥∼≈∞→∈"},
    ),
    (re.compile(r"^stmary"), _pairs("J⟦ K⟧ ⟦⟦ ⟧⟧")),
    (re.compile(r"^esint"), _pairs("´∫ ˆ∫ ˜∬ ¨∬ ¸∮ ˛∮")),
    (
        re.compile(r"^(lasy|lcircle|line\d|xy[a-z]{3,}|TeX-mathb|yhcmex|wasy|(wing|web)dings|MT-?Extra)", re.I),
        {},
    ),
)
# The parts of tall delimiters, and a few more, as Adobe's list of glyphs has them in the private use area.
_PRIVATE = dict(zip(range(0xF8EB, 0xF8FF), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True)) | {0xF6BE: "ȷ", 0xF0B7: "•"}
_PRIVATE[0xE020] = "\u0338"  # the slash of KaTeX's \not
_MISREAD_GREEK = {"ǫ": "ϵ", "̺": "ϱ", "̟": "ϖ"}  # by Ghostscript, in a font of maths


def is_extension(font: str) -> bool:
    """Whether it is a font of large operators, tall delimiters and wide accents."""
    return bool(_EXTENSION.search(font))


def is_symbol_font(font: str) -> bool:
    """Whether it is one of TeX's fonts of signs, whose capitals are calligraphic."""
    return bool(_SYMBOLS.search(font))


def is_italic_font(font: str) -> bool:
    """Whether it is one of TeX's fonts of variables, which hold the Greek letters."""
    return bool(_ITALICS.search(font))


@lru_cache(maxsize=8192)
def character_of(font: str, code: int, is_mapped: bool) -> str:
    """The character that pdfium reports as `code`: a code point if it `is_mapped`, and else the font's own code."""
    given = chr(code) if code < 0x110000 else UNKNOWN
    for pattern, table in _MISNAMED:
        if pattern.search(font):
            return table.get(given, UNKNOWN)
    encoding = next((table for pattern, table in _ENCODINGS if pattern.search(font)), "")
    # Some programs pass a code off as a character, which shows where the font has no such character.
    is_code = code < 32 or (given.isalnum() and code < 128 and encoding != _OML)
    if (not is_mapped or is_code) and code < len(encoding):
        return encoding[code]
    if not is_mapped or code < 32 or 0xE000 <= code < 0xF900:
        return _PRIVATE.get(code, UNKNOWN)
    return _MISREAD_GREEK.get(given, given) if encoding else given


def text_character_of(code: int) -> str:
    """The character of a code in one of TeX's fonts of text."""
    is_shared = 32 < code < 127 or (code >= 192 and code not in (215, 223, 247, 255))  # with Latin-1
    return _TEXT.get(code) or (chr(code) if is_shared and code < 256 else UNKNOWN)
