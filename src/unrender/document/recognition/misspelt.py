"""Give their true names to the glyphs of prose that a text layer names wrongly, as in `e↵ect` and `5rst`.

A glyph is suspected where it hardly can stand: a digit, a sign or a capital amid small letters. Its pixels are then
looked at, once for the page. Lengths are in ems.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unrender.document.recognition.ligatures import ligature_of
from unrender.document.recognition.strips import Strip
from unrender.document.recognition.words import is_spaced
from unrender.document.text_layer.drawing_order import SAME_BASELINE
from unrender.document.text_layer.maths_evidence import is_maths
from unrender.inputs.page import UNKNOWN, Glyph, Page
from unrender.runtime import ocr
from unrender.runtime.backend import Character

_Place = tuple[Sequence[Glyph], int]  # a word, and a glyph of it

_LIGATURES = frozenset("ff fi fl ffi ffl ft fj fb fh fk tt ti tti tf st ct Th".split())
_FEWEST_LETTERS = 2  # small ones in a row beside a suspect
_SMALL_LETTERS = re.compile(f"[a-z]{{{_FEWEST_LETTERS}}}")
_WIDEST_MARK, _TALLEST_MARK = 0.42, 0.4  # punctuation is narrow or flat
_LOOK_ALIKES = "0oO°º 1lIi|!¡/ 2zZ 3E 4A 5sS$§ 6b 7T 8B& 9gq @a€e ¢c©C ®R ×x*+t†f £L ¥Y".split()
_MOST_SUSPECTS, _LOOKS = 12, 2  # on a page; and the words in which each is looked at
_SURE, _SURE_OF_LETTER = 0.8, 0.97  # OCR's confidence in a ligature's letters, and in a single one
_SAME_WIDTH, _MARGIN = 0.015, 0.1


def with_true_names(page: Page) -> Page:
    suspects: dict[tuple[str, str, float], list[_Place]] = defaultdict(list)
    for word, index in _suspects(page.glyphs):
        glyph = word[index]
        suspects[next((key for key in suspects if _is(glyph, *key)), (glyph.font, glyph.text, _width(glyph)))].append(
            (word, index)
        )
    commonest = sorted(suspects, key=lambda key: -len(suspects[key]))[:_MOST_SUSPECTS]
    names = {key: name for key in commonest if (name := _true_name(page, suspects[key]))}
    if not names:
        return page

    def renamed(glyph: Glyph) -> Glyph:
        return next((glyph._replace(text=name) for key, name in names.items() if _is(glyph, *key)), glyph)

    return replace(page, glyphs=tuple(map(renamed, page.glyphs)))


def _is(glyph: Glyph, font: str, text: str, width: float) -> bool:
    """A font may have two glyphs of one name, of which one bears it rightly."""
    return glyph.text == text and glyph.font == font and abs(_width(glyph) - width) < _SAME_WIDTH


def _width(glyph: Glyph) -> float:
    return (glyph.box[2] - glyph.box[0]) / max(glyph.size, 1)


def _suspects(glyphs: Sequence[Glyph]) -> Iterator[_Place]:
    starts = [index for index, pair in enumerate(pairwise(glyphs), 1) if not _is_one_word(*pair)]
    for start, end in pairwise([0, *starts, len(glyphs)]):
        word = glyphs[start:end]
        text = "".join(glyph.text[0] for glyph in word)
        if (text.isascii() and text.isalpha() and text[1:].islower()) or not _SMALL_LETTERS.search(text):
            continue
        for index, glyph in enumerate(word):
            before, after = text[max(index - _FEWEST_LETTERS, 0) : index], text[index + 1 :][:_FEWEST_LETTERS]
            if (_SMALL_LETTERS.match(before) or _SMALL_LETTERS.match(after)) and _is_odd(glyph, before, after):
                yield word, index


def _is_one_word(before: Glyph, after: Glyph) -> bool:
    return (
        before.font == after.font
        and after.x > before.x
        and abs(before.baseline - after.baseline) < SAME_BASELINE * after.size
        and not (is_spaced(before, after) or before.hidden or after.hidden)
    )


def _is_odd(glyph: Glyph, before: str, after: str) -> bool:
    """Whether it is out of place beside small letters. One without a name is spelt word by word."""
    name = glyph.text
    if len(name) > 1 or name == UNKNOWN or glyph.monospaced or not glyph.upright or is_maths(glyph._replace(text="a")):
        return False
    if name.isascii() and name.isalpha():
        return name.isupper() and before.islower() and not after.isupper()
    if name.isalpha():
        return not unicodedata.decomposition(name)
    return name.isdigit() or (_width(glyph) > _WIDEST_MARK and glyph.box[3] - glyph.box[1] > _TALLEST_MARK * glyph.size)


def _true_name(page: Page, places: list[_Place]) -> str | None:
    """Every look by OCR that tells anything must tell the same. If none does, the shape may."""
    longest = sorted(places, key=lambda place: -len(place[0]))[:_LOOKS]
    glyph, names = longest[0][0][longest[0][1]], set()
    for word, index in longest:
        if (name := _read(page, word, index)) == glyph.text:
            return None
        names |= {name} - {None}
    if names:
        return names.pop() if len(names) == 1 else None
    return ligature_of(glyph, page.pixels)


def characters_seen(page: Page, glyphs: Sequence[Glyph], glyph: Glyph) -> list[Character]:
    """What OCR reads where some glyphs lie, on the line of one of them. Each `x` is a column of the page."""
    boxes = np.array([other.box for other in glyphs])
    margin = _MARGIN * glyph.size
    left, top = (boxes[:, :2].min(0) - margin).clip(0).astype(int).tolist()
    right, bottom = (boxes[:, 2:].max(0) + margin).astype(int).tolist()
    if not (pixels := page.pixels[top:bottom, left:right]).size or right - left > ocr.MAX_ASPECT * glyph.size:
        return []
    characters = Strip(pixels, glyph.size, glyph.baseline - top).characters
    return [read._replace(x=read.x + left) for read in characters if read.text != " "]


def _read(page: Page, word: Sequence[Glyph], index: int) -> str | None:
    """Tell what OCR surely reads in a glyph's place, if it agrees on the word's small letters."""
    characters = characters_seen(page, word, glyph := word[index])
    parts = [other.text if other.text.isascii() and other.text.islower() else ".{1,3}?" for other in word]
    parts[index] = "(.{1,3})"
    if not (found := re.fullmatch("".join(parts), "".join(read.text[0] for read in characters))):
        return None
    name, confidence = found[1], min(read.probability for read in characters[slice(*found.span(1))])
    if name in _LIGATURES and confidence > _SURE:
        return name
    # It may take a ligature for a plain f.
    is_letter = len(name) == 1 and name != "f" and name.isascii() and name.isalpha() and not glyph.text.isalpha()
    is_alike = any(name in group and glyph.text in group for group in _LOOK_ALIKES)
    return name if name == glyph.text or (is_letter and not is_alike and confidence > _SURE_OF_LETTER) else None
