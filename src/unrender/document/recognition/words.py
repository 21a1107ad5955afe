"""The words of a line of prose, from the text layer's glyphs or by OCR."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.document.text_layer.contents import with_leader_shortened
from unrender.inputs.page import RULE, Glyph
from unrender.preprocess.ops import Pixels, runs
from unrender.runtime.backend import Character
from unrender.runtime.ocr import read_line
from unrender.util.text import is_full_width

# TeX draws an accent as a glyph of its own.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), 0x132, 0x133)}
_LIGATURES |= {0xAD: "-"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKS = _RAISED | str.maketrans("abcdefgh", "ᵃᵇᶜᵈᵉᶠᵍʰ")
_SPACE = 0.14  # in ems: the least gap between the pens of two words
_NARROW_SPACE = 0.04  # the same, where the text layer has a space
_OVER_SMALL = 1.17  # the least height of a capital, over that of a small capital
_SQUEEZE = 0.85  # narrower letters are read as well, for less; at 0.6 some are lost


class Word(NamedTuple):
    """A run of characters with no space in it. A change of style or a formula ends one too."""

    text: str
    left: float
    right: float
    bold: bool = False
    italic: bool = False
    spaced: bool = True  # a space comes before it, if another word does


def words_of(glyphs: Sequence[Glyph]) -> list[Word]:
    """Join the glyphs of one line's prose into words, from left to right."""
    ordered = _with_accents(_with_underscores(sorted(glyphs, key=lambda glyph: glyph.x)))
    ordered = with_leader_shortened(_with_raised_marks(ordered))
    words: list[Word] = []
    for before, glyph in zip([None, *ordered], ordered, strict=False):
        text, spaced = glyph.text.translate(_LIGATURES), before is None or is_spaced(before, glyph)
        if not spaced and ((glyph.bold, glyph.italic) == words[-1][3:5] or not text.isalnum()):
            words[-1] = words[-1]._replace(text=words[-1].text + text, right=glyph.box[2])
        else:
            words.append(Word(text, glyph.box[0], glyph.box[2], glyph.bold, glyph.italic, spaced))
    return [word._replace(text=unicodedata.normalize("NFC", word.text)) for word in words]


def is_spaced(before: Glyph, after: Glyph) -> bool:
    """Whether a space lies between two neighbours on a line."""
    gap = (after.x - before.x - before.advance) / max(before.size, after.size, 1)
    return gap > (_NARROW_SPACE if after.spaced else _SPACE)


def _with_underscores(glyphs: list[Glyph]) -> list[Glyph]:
    """Leave out the rules, but for a short one on the baseline after a character: that is TeX's underscore."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text != RULE:
            kept.append(glyph)
        elif (
            kept
            and glyph.advance < 0.6 * kept[-1].size
            and abs(glyph.baseline - kept[-1].baseline) < 0.05 * kept[-1].size
        ):
            kept.append(kept[-1]._replace(text="_", box=glyph.box, x=glyph.x, advance=glyph.advance, spaced=False))
    return kept


def _with_raised_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Keep the mark of a note or a citation raised, so that it is not taken for part of a number or a word."""
    if not (plain := [glyph for glyph in glyphs if glyph.text.isalnum()]):
        return glyphs
    body = max(plain[(len(plain) - 1) // 2 :][:2], key=lambda glyph: glyph.size)
    is_raised = [own.size < 0.85 * body.size and own.baseline < body.baseline - 0.2 * body.size for own in glyphs]
    is_letter = [False, *(raised and own.text.isalpha() for raised, own in zip(is_raised, glyphs, strict=True)), False]
    found = list(glyphs)
    for index in compress(range(len(glyphs)), is_raised):
        is_suffix = is_letter[index] or is_letter[index + 2]  # as in 2nd
        found[index] = glyphs[index]._replace(text=glyphs[index].text.translate(_RAISED if is_suffix else _MARKS))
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


def ocr_words(pixels: Pixels, em: float, baseline: float, formulas: Sequence[tuple[float, float]] = ()) -> list[Word]:
    """Read the words of a line, black on white, whose formulas have been wiped and lay between these columns.

    The line is read at once, so that each word has its context. Wide gaps are closed first: they cost as much as ink.
    """
    inked = [(int(left), int(right)) for left, right in runs(pixels.min(0) < 160)]
    if not inked:
        return []
    kept = np.zeros(pixels.shape[1], bool)
    for left, right in inked:
        kept[max(left - round(0.3 * em), 0) : right + round(0.3 * em)] = True
    columns = np.flatnonzero(kept)
    margin = round(1.5 * em)
    top, bottom = (
        min(max(round(baseline + offset * em) + margin, 0), len(pixels) + 2 * margin) for offset in (-1.0, 0.4)
    )
    line = np.pad(pixels[:, columns], ((margin, margin), (round(0.2 * em),) * 2), constant_values=255)[top:bottom]
    places = np.arange(len(columns)) + round(0.2 * em)
    characters = [own._replace(x=float(np.interp(own.x, places, columns))) for own in read_line(line, _SQUEEZE)]
    return _grouped(characters, inked, em, formulas)


def _grouped(
    characters: Sequence[Character],
    inked: Sequence[tuple[int, int]],
    em: float,
    formulas: Sequence[tuple[float, float]],
) -> list[Word]:
    """Cut characters into words: at a space that was read, at a formula, and at a gap too wide for anything else."""
    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    shown = [(index, own) for index, own in enumerate(characters) if not own.text.isspace()]
    if not shown:
        return []
    words = [Word(shown[0][1].text, inked[0][0], inked[-1][1])]
    for (last, before), (index, after) in pairwise(shown):
        between = [gap for gap in gaps if before.x < (gap[0] + gap[1]) / 2 <= after.x]
        left, right = max(between, key=lambda gap: gap[1] - gap[0], default=((before.x + after.x) / 2,) * 2)
        has_formula = any(left < (start + end) / 2 < right for start, end in formulas)
        is_wide = right - left > (1.2 if _is_wide(before.text + after.text) else 0.5) * em
        if has_formula or is_wide or index > last + 1:
            words[-1] = words[-1]._replace(right=left)
            words.append(Word(after.text, right, inked[-1][1]))
        else:
            words[-1] = words[-1]._replace(text=words[-1].text + after.text)
    return words


def as_typed(text: str, boxes: NDArray[np.integer]) -> str:
    """Mend a word whose pieces of ink are a capital and then small ones, which OCR reads in any mixture of cases."""
    heights = (boxes[:, 3] - boxes[:, 1])[np.argsort(boxes[:, 0])]
    heights = heights[heights > heights.max(initial=0) / 2]
    has_capitals = text[0].isupper() and sum(map(str.isupper, text)) > 2
    if has_capitals and len(heights) > 3 and heights[0] > _OVER_SMALL * np.percentile(heights[1:], 75):
        return re.sub(r"\w{2,}", lambda letters: letters[0].capitalize(), text)
    return text


def _is_wide(text: str) -> bool:
    return any(map(is_full_width, text))
