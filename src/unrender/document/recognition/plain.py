"""Tell algebra from what only looks like maths: a measure, a range, a p-value, a chemical's name.

On a page that has next to no algebra those are written as text, as numbers are in any table.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from unrender.document.model.content import OBJECT
from unrender.document.recognition.glyphs.names import may_be_pi_font
from unrender.document.recognition.words import LOWERED, RAISED, SCRIPTS, Word
from unrender.document.text_layer.maths_evidence import is_maths
from unrender.errors import LatexError
from unrender.inputs.page import UNKNOWN, Glyph
from unrender.latex import symbols
from unrender.latex.characters import character
from unrender.latex.tokens import Role, role, symbol_of

# A formula is matched as a line of text in which `v` is an italic letter, `g` a Greek one, `a` any other, `0` a digit,
# and a script lies between `^` or `_` and `}`.
_SIGNS = r"-−+±×·⋅÷=<>≤≥⩽⩾≠≈∼~≃→←↔↑↓%‰°′'/.,;:!?&#$£€¥§†‡∗⋆…()\[\]√✓∙•⋄◊♦∘®"
_FLAT = re.compile(rf"(?:[{_SIGNS}vga0]|\^[-+−0a∗⋆†‡∘′,.()\[\]]+}}|_[0.]+}})+")
_ALGEBRA = re.compile(r"[vg][(\[^_+−×⋅/]|[+−×⋅/][vg]|0v(?!v)|[vg][=<>≤≥≠][vg]")
_EXPONENT = re.compile(r"(?<=\d )E [-+](?= \d)")  # of a number, as a program prints it
_WORD = re.compile("v{3,}")
_NUMBER = re.compile(rf"(?:[{_SIGNS}a0]|\^[∗⋆†‡∘]+}})+")
_PLAIN_FONTS = ("", r"\mathrm", r"\mathbf", r"\mathsf", r"\mathit", r"\boldsymbol", r"\mathtt")
_ITALIC = ("", r"\mathit", r"\boldsymbol")
_ALIKE = str.maketrans("∼⩽⩾∗⋆⋅∙∘◦º′’–—−", "~≤≥**··°°°''---")
_CHECKED = re.compile("[-±×÷=<>≤≥≠≈~≃→←↔↑↓%‰°+α-ωΑ-Ω]")
_BETWEEN_SPACES = re.compile(r"(?<=[^\s(\[])[±×=<>≤≥≠≈→](?=.)")
_HYPHEN = re.compile(r"(?<=[^\W\d])−|−(?=[^\W\d])")
_PIECES_FOR_ALGEBRA = 1000  # a page that has one such formula for so many pieces of ink is mathematical
_SURE = 0.8  # OCR's confidence in words that the network could not read as a formula


def is_algebra(tokens: Sequence[str]) -> bool:
    """Whether a formula needs LaTeX, or reckons with variables."""
    shape = _shape(tokens)
    return not _FLAT.fullmatch(shape) or bool(_ALGEBRA.search(shape))


def has_variables(tokens: Sequence[str]) -> bool:
    """Whether a formula reckons with letters that stand alone, or has them in a fraction or the like."""
    shape = _WORD.sub("a", _shape(tokens))
    return bool(_ALGEBRA.search(shape)) or (OBJECT in shape and bool(set(shape) & set("vg")))


def has_maths_letters(glyphs: Iterable[Glyph]) -> bool:
    """Whether the author has set a Latin letter as maths."""
    letters = (glyph for glyph in glyphs if re.fullmatch("[A-Za-z]", unicodedata.normalize("NFKC", glyph.text)))
    return any(is_maths(glyph) and not may_be_pi_font(glyph.font) for glyph in letters)


def is_number(tokens: Sequence[str]) -> bool:
    """Whether a formula has no variable, and no script but the stars of significance."""
    return bool(_NUMBER.fullmatch(_shape(tokens)))


def is_plain_page(algebra: int, pieces: int, has_text_layer: bool) -> bool:
    """Without fonts to go by, a few lines are too few to tell."""
    return (algebra + (not has_text_layer)) * _PIECES_FOR_ALGEBRA < pieces


def says_the_same(words: Sequence[Word], tokens: Sequence[str]) -> bool:
    """Whether some words have all the signs and scripts of a formula, which a font may misname and OCR may miss."""
    text, scripts = _text(words), re.findall(r"[\^_][^}]*}", _shape(tokens))
    in_scripts = sum(script.count("0") + script.count("+") + script.count("−") for script in scripts)
    lacking = _signs("".join(map(_printed, tokens))) - _signs(text)
    return _is_whole(text) and not lacking and sum(sign in SCRIPTS for sign in text) >= in_scripts


def as_text(tokens: Sequence[str], has_spaces: bool) -> str | None:
    """Spell a formula that is no algebra in Unicode. None if it has letters in a script."""
    text, script = "", None
    for token in tokens:
        if role(token) in (Role.SUP, Role.SUB, Role.CLOSE):
            script = {Role.SUP: RAISED, Role.SUB: LOWERED}.get(role(token))
        elif script is not None and _printed(token).isalpha():
            return None
        else:
            printed = " " if role(token) == Role.SPACE else _printed(token)
            text += printed.translate(script) if script else printed.replace("∗", "*")
    spaced = _BETWEEN_SPACES.sub(r" \g<0> ", text) if has_spaces else text
    return " ".join(_HYPHEN.sub("-", spaced).split())


def is_surely_read(words: Sequence[Word]) -> bool:
    text = _text(words)
    return _is_whole(text) and all(word.confidence is None or word.confidence > _SURE for word in words)


def _text(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words)


def _is_whole(text: str) -> bool:
    return bool(text) and OBJECT not in text and UNKNOWN not in text


def _signs(text: str) -> Counter[str]:
    return Counter(_CHECKED.findall(unicodedata.normalize("NFKC", text.translate(_ALIKE))))


def _shape(tokens: Sequence[str]) -> str:
    tokens = _EXPONENT.sub("0 0", " ".join(tokens)).split(" ") if "E" in tokens else tokens
    return "".join(map(_shape_of, tokens)).replace("^∘}", "°")


def _shape_of(token: str) -> str:
    match role(token):
        case Role.SUP | Role.SUB | Role.CLOSE:
            return token[0]
        case Role.SPACE:
            return ""
        case Role.SYMBOL | Role.LEFT | Role.RIGHT if (
            symbol := symbol_of(token)
        ).font in _PLAIN_FONTS or symbol.is_text:
            if symbol.name in symbols.FUNCTIONS:
                return "a"
            return "".join(_class_of(sign, symbol.font in _ITALIC) for sign in _printed(token) if sign != " ")
    return OBJECT


def _class_of(sign: str, is_italic: bool) -> str:
    if sign.isalpha() and sign != "μ":  # which is mostly a millionth
        return "g" if "GREEK" in unicodedata.name(sign, "") else "v" if is_italic else "a"
    return "a" if sign == "μ" else "0" if sign.isdigit() else sign


def _printed(token: str) -> str:
    if role(token) in (Role.LEFT, Role.RIGHT):
        return re.sub(r"^\\(?:left|right)\.?", "", token)
    try:
        return character(symbol_of(token).name) if role(token) == Role.SYMBOL else ""
    except LatexError:
        return OBJECT
