"""The words of a line of prose, from the text layer's glyphs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress, pairwise
from math import ceil
from typing import NamedTuple

from unrender.document.text_layer.contents import with_leader_shortened
from unrender.document.text_layer.drawing_order import gap_between
from unrender.inputs.page import RULE, Glyph
from unrender.util.text import is_right_to_left

# TeX draws an accent as a separate glyph.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), 0x132, 0x133)}
_LIGATURES |= {0xAD: "-"}
_JOINED = {unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFC00, 0xFDFC), *range(0xFEF5, 0xFEFD))}
_JOINED |= {"لله"}
SCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉"
RAISED = str.maketrans("0123456789+-−–∗◦∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻*°°′")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MARKS = RAISED | str.maketrans("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ")
_UNDERSCORE, _ON_BASELINE = 0.6, 0.05  # in ems: the widest one, and how near to the baseline it lies
_SMALL, _RISE = 0.85, 0.2  # a raised mark's size and its height above the baseline, against its line's size
_DROP = 0.08  # of a subscript
_BODY = 0.75  # the quantile of a line's sizes that is its body's
_SPACE = 0.14  # in ems: the least gap between the pens of two words
_NARROW_SPACE = 0.04  # the same, where the text layer has a space
_LEAST_SPREAD, _WORD_SPACE, _WIDEST_SPREAD, _FEWEST_SPREAD = 0.07, 0.21, 0.6, 5  # ems; and pairs of letters


class Word(NamedTuple):
    """A run of characters with no space in it. A change of style or a formula ends one too."""

    text: str
    left: float
    right: float
    bold: bool = False
    italic: bool = False
    spaced: bool = True  # a space comes before it, if another word does
    link: str | None = None
    struck: bool = False
    confidence: float | None = None  # OCR's, in the least sure of its characters


def words_of(glyphs: Sequence[Glyph]) -> list[Word]:
    """Join the glyphs of one line's prose into words, from left to right."""
    ordered = _with_accents(_with_underscores(sorted(glyphs, key=_place)))
    ordered = with_leader_shortened(_with_scripts(ordered))
    words: list[Word] = []
    before, tracking = None, _tracking(ordered)
    for glyph in ordered:
        text, spaced = _letters(glyph), before is None or is_spaced(before, glyph, tracking)
        before = glyph if before is None or not _is_within(glyph, before) else before
        if not spaced and _has_style_of(words[-1], glyph):
            words[-1] = words[-1]._replace(text=words[-1].text + text, right=glyph.box[2])
        else:
            words.append(
                Word(text, glyph.box[0], glyph.box[2], glyph.bold, glyph.italic, spaced, glyph.link, glyph.struck)
            )
    return [word._replace(text=unicodedata.normalize("NFC", word.text)) for word in words]


def _is_within(glyph: Glyph, before: Glyph) -> bool:
    """Whether a letter from right to left ends before the pen of its neighbour does."""
    return is_right_to_left(glyph.text[0]) and glyph.x + glyph.advance < before.x + before.advance


def _place(glyph: Glyph) -> tuple[float, float]:
    """The two glyphs of Arabic's lam and alef may stand at one pen."""
    return (round(glyph.x, 1), glyph.box[0] + glyph.box[2]) if is_right_to_left(glyph.text[0]) else (glyph.x, 0)


def _letters(glyph: Glyph) -> str:
    """Spell out a ligature or one of Arabic's forms, from left to right as all else on the line.

    pdfium has mostly turned the name of an Arabic ligature round already. Only some letters join, which tells.
    """
    if glyph.text.isascii() or not is_right_to_left(glyph.text[0]):
        return glyph.text.translate(_LIGATURES)
    letters = re.findall(r".\W*", unicodedata.normalize("NFKC", glyph.text))
    plain = "".join(letter[0] for letter in letters)
    is_turned = len(glyph.text) > 1 and plain == glyph.text and (plain not in _JOINED or plain[::-1] in _JOINED)
    return "".join(letters if is_turned else letters[::-1])


def _has_style_of(word: Word, glyph: Glyph) -> bool:
    """Punctuation is not told apart by its font."""
    return (word.link, word.struck) == (glyph.link, glyph.struck) and (
        (word.bold, word.italic) == (glyph.bold, glyph.italic) or not glyph.text.isalnum()
    )


def is_spaced(before: Glyph, after: Glyph, tracking: float = 0) -> bool:
    """Whether a space lies between two neighbours on a line. The text layer takes wide tracking for spaces."""
    return gap_between(before, after) - tracking > (_NARROW_SPACE if after.spaced and not tracking else _SPACE)


def _tracking(glyphs: list[Glyph]) -> float:
    """The ems by which a line's letters are spread. If that is as wide as a space, only wider gaps show it."""
    gaps = sorted(gap_between(*pair) for pair in pairwise(glyphs) if all(_is_alphabetic(glyph.text) for glyph in pair))
    if len(gaps) < _FEWEST_SPREAD or (usual := gaps[len(gaps) // 2]) < _LEAST_SPREAD or gaps[1] < usual - _SPACE:
        return 0
    return usual if usual < _WORD_SPACE or (usual < _WIDEST_SPREAD and gaps[-1] > usual + _WORD_SPACE) else 0


def _is_alphabetic(text: str) -> bool:
    return text.isupper() or text.islower()


def _with_underscores(glyphs: list[Glyph]) -> list[Glyph]:
    """Leave out the rules, but for a short one on the baseline after a character: that is TeX's underscore."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text != RULE:
            kept.append(glyph)
        elif (
            kept
            and glyph.advance < _UNDERSCORE * kept[-1].size
            and abs(glyph.baseline - kept[-1].baseline) < _ON_BASELINE * kept[-1].size
        ):
            kept.append(kept[-1]._replace(text="_", box=glyph.box, x=glyph.x, advance=glyph.advance, spaced=False))
    return kept


def _with_scripts(glyphs: list[Glyph]) -> list[Glyph]:
    """Keep a note's mark or a power raised, and an index lowered, so that neither is part of a number or a word."""
    if not (plain := [glyph for glyph in glyphs if glyph.text.isalnum()]):
        return glyphs
    body = sorted(plain, key=lambda glyph: glyph.size)[ceil(_BODY * (len(plain) - 1))]
    is_raised = [
        glyph.size < _SMALL * body.size and glyph.baseline < body.baseline - _RISE * body.size for glyph in glyphs
    ]
    is_letter = [
        False,
        *(raised and glyph.text.isalpha() for raised, glyph in zip(is_raised, glyphs, strict=True)),
        False,
    ]
    found = [
        glyph._replace(text=glyph.text.translate(LOWERED))
        if glyph.size < _SMALL * body.size and glyph.baseline > body.baseline + _DROP * body.size
        else glyph
        for glyph in glyphs
    ]
    for index in compress(range(len(glyphs)), is_raised):
        is_suffix = is_letter[index] or is_letter[index + 2]  # as in 2nd
        found[index] = glyphs[index]._replace(text=glyphs[index].text.translate(RAISED if is_suffix else _MARKS))
    return found


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """Put each accent on the letter that it lies over or under."""
    for index in reversed(range(len(glyphs))):
        if mark := _ACCENTS.get(glyphs[index].text):
            accent = glyphs[index]
            middle = (accent.box[0] + accent.box[2]) / 2
            for near in (index + 1, index - 1):
                letter = glyphs[near] if 0 <= near < len(glyphs) else accent
                if letter is not accent and letter.text.isalpha() and 0 < middle - letter.x < letter.advance:
                    text = letter.text.replace("ı", "i").replace("ȷ", "j") + mark
                    glyphs[near] = letter._replace(text=text, spaced=letter.spaced or accent.spaced)
                    del glyphs[index]
                    break
    return glyphs
