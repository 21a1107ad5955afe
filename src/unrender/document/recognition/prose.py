"""Read the prose of a line from what can tell it: the text layer, or else OCR. Ink that neither reads is marked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.model.content import OBJECT
from unrender.document.model.spans import Text
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.direction import as_read
from unrender.document.recognition.ocr_words import as_typed, ocr_words
from unrender.document.recognition.other_scripts import confidence
from unrender.document.recognition.scripts import ILLEGIBLE, Scripts
from unrender.document.recognition.strips import LOWEST_LETTER, Strip, blackened
from unrender.document.recognition.two_readers import MayAsk
from unrender.document.recognition.words import Word, words_of
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.document.text_layer.layer import TextLayer
from unrender.errors import UnrenderError
from unrender.inputs.page import NAMELESS, RULE, UNKNOWN
from unrender.runtime import ocr
from unrender.util.text import is_right_to_left

UNREAD = "[…]"  # stands in furniture for what nothing could read
_COVERED = 0.6  # the share of a line's prose that the text layer must have
_MARGIN, _RIM = 4, 2  # pixels: of paper around what OCR is shown, and of faint ink that `cut_out` keeps
_TALLEST_LINE = 2.0  # ems; a stamp that runs upwards is taller
_SURE, _FEWEST_LETTERS = 0.9, 2  # OCR's confidence in words that the text layer lacks; less than those is an emblem
_TURNED, _FEWEST_TURNED = 1.8, 3  # the least height of a turned word against its width, and its fewest letters
_SPACE = 0.17  # ems between the ink of two words

_Gaps = Sequence[tuple[int, int]]  # the columns between which a line's formulas lie


class IllegibleError(UnrenderError):
    """So little of a line can be read that it is better kept whole."""


class ProseReader:
    """Reads the prose of one page. It takes OCR at its word until `settle` has weighed all that OCR has read."""

    def __init__(self, prepared: PreparedPage, may_ask: MayAsk, language: str | None = None) -> None:
        self._may_ask = may_ask
        self._page, self._layer, self._language = prepared.labelled, prepared.text_layer, language
        self._strips: dict[tuple[bytes, float, float], Strip] = {}
        self._scripts: Scripts | None = None
        self.warning: str | None = None  # why whole lines were not read

    @property
    def lacks_chinese(self) -> bool:
        return self._scripts is not None and self._scripts.chinese.is_absent

    def settle(self) -> bool:
        """Judge the page by the lines read so far. Returns whether any of them would now be read otherwise."""
        typed = "".join(glyph.text for glyph in self._layer.glyphs) if self._layer else ""
        self._scripts = Scripts(list(self._strips.values()), typed, self._language)
        return any(map(self._scripts.changes, self._strips.values()))

    def words(self, prose: Indices, line: Region, formulas: _Gaps = ()) -> list[Word]:
        """A word that could not be read is `OBJECT`. Raises `IllegibleError` if most of them are."""
        if not len(prose):
            return []
        if self._layer and self._layer.covered[prose].mean() > _COVERED:
            words = self._typed(self._layer, prose, line, formulas)
            added = [word for pieces in self._untyped(self._layer, prose, line) for word in self._drawn(pieces, line)]
            return _with_added(words, added, line.size) if added else words
        if (seen := self._seen(prose, line, formulas)) is None:
            self.warning = self._scripts.warning if self._scripts else None
            raise IllegibleError(self.warning or ILLEGIBLE)
        return seen

    def turned_text(self, region: Region) -> Text | None:
        """Read words that do not run level, such as a table's turned heading. None if they are level."""
        if self._layer and self._layer.covered[region.pieces].mean() > _COVERED:
            glyphs = [glyph for glyph in self._layer.within(region.pieces) if glyph.text != RULE]
            is_turned = 2 * sum(glyph.upright for glyph in glyphs) < len(glyphs)
            return Text(text_as_drawn(glyphs), glyphs[0].bold) if is_turned else None
        left, top, right, bottom = region.box
        is_one_line = _TURNED * (right - left) < bottom - top and right - left < _TALLEST_LINE * self._page.em
        if not (is_one_line and len(region.pieces) >= _FEWEST_TURNED and ocr.is_installed()):
            return None
        pixels = self._page.ink.cut_out(region.pieces, _MARGIN)
        read = max((ocr.read_line(np.rot90(pixels, turns)) for turns in (-1, 1)), key=confidence)
        text = "".join(character.text for character in read).strip()
        is_word = confidence(read) > _SURE and sum(map(str.isalpha, text)) >= _FEWEST_TURNED
        return Text(text, confidence=round(confidence(read), 4)) if is_word else None

    def furniture_text(self, region: Region) -> str:
        """Read furniture as plain text: a PDF's in the order of drawing, since it may run in any direction."""
        if self._layer and self._layer.covered[region.pieces].mean() > _COVERED:
            text = text_as_drawn(glyphs := self._layer.within(region.pieces))
            if not (any(map(is_right_to_left, text)) and all(glyph.upright for glyph in glyphs)):
                return text
            words = words_of(glyphs)
        elif region.box[3] - region.box[1] > _TALLEST_LINE * region.size:
            return ""
        else:
            seen = self._seen(region.pieces, region)
            words = [Word(OBJECT, *region.box[::2])] if seen is None else seen
        return as_read("".join(" " * word.spaced + word.text for word in words).strip()).replace(OBJECT, UNREAD)

    def _typed(self, layer: TextLayer, prose: Indices, line: Region, formulas: _Gaps) -> list[Word]:
        words = words_of(glyphs := layer.within(prose))
        if any(glyph.font.startswith(NAMELESS) for glyph in glyphs):
            words = [_styled(self._page, word, prose) for word in words]
        if not any(UNKNOWN in word.text for word in words):
            return words
        strip, left = self._cut_out(prose, line)
        characters = self._scripts.chinese.believed(strip) if self._scripts else strip.characters
        seen = self._placed(ocr_words(strip, characters, _moved(formulas, left)), left, prose)
        return [_spelt_by(word, seen) if UNKNOWN in word.text else word for word in words]

    def _untyped(self, layer: TextLayer, prose: Indices, line: Region) -> Iterator[Indices]:
        """Find the runs of a line's prose that no glyph accounts for: a picture, or letters drawn as outlines.

        What lies over, under or around glyphs only adorns them.
        """
        if layer.covered[prose].all():
            return
        boxes, loose = self._page.ink.boxes, prose[~layer.covered[prose]]
        others = boxes[np.setdiff1d(line.pieces, loose)]
        shared = np.minimum(boxes[loose, 2, None], others[:, 2]) - np.maximum(boxes[loose, 0, None], others[:, 0])
        narrower = np.minimum((boxes[loose, 2] - boxes[loose, 0])[:, None], others[:, 2] - others[:, 0])
        loose = loose[(2 * shared < narrower).all(1)]
        runs = np.searchsorted(np.sort(others[:, 0]), boxes[loose, 0])
        for pieces in (loose[runs == run] for run in np.unique(runs)):
            if (boxes[pieces, 3] - boxes[pieces, 1]).max() > LOWEST_LETTER * line.size:
                yield pieces

    def _drawn(self, pieces: Indices, line: Region) -> list[Word]:
        """Read ink amid a text layer. It may be any emblem, so only sure words are believed."""
        strip, left = self._strip(pieces, line)
        characters = (self._scripts.characters(strip) if self._scripts else strip.characters) or []
        if confidence(characters) > _SURE and sum(read.text.isalnum() for read in characters) >= _FEWEST_LETTERS:
            return self._placed(ocr_words(strip, characters), left, pieces)
        return [Word(OBJECT, *self._page.ink.box(pieces)[::2])]

    def _seen(self, prose: Indices, line: Region, formulas: _Gaps = ()) -> list[Word] | None:
        strip, left = self._strip(prose, line)
        if (characters := self._scripts.characters(strip) if self._scripts else strip.characters) is None:
            return None
        return self._placed(ocr_words(strip, characters, _moved(formulas, left)), left, prose)

    def _strip(self, prose: Indices, line: Region) -> tuple[Strip, int]:
        """Cut out a line that has a say in the page's verdict, and is read only once."""
        strip, left = self._cut_out(prose, line)
        return self._strips.setdefault((np.sort(prose).tobytes(), line.size, line.baseline), strip), left

    def _cut_out(self, prose: Indices, line: Region) -> tuple[Strip, int]:
        """Give also the page's column at which it begins."""
        corner = np.array(self._page.ink.box(prose)[:2])
        left, top = corner - np.minimum(corner, _RIM) - _MARGIN
        return Strip(
            blackened(self._page.ink.cut_out(prose, _MARGIN)), line.size, line.baseline - top, self._may_ask
        ), left

    def _placed(self, words: list[Word], left: int, prose: Indices) -> list[Word]:
        moved = (word._replace(left=word.left + left, right=word.right + left) for word in words)
        return [_styled(self._page, word, prose) for word in moved]


def _moved(formulas: _Gaps, left: int) -> _Gaps:
    return [(start - left, end - left) for start, end in formulas]


def _with_added(words: list[Word], added: list[Word], em: float) -> list[Word]:
    """Put words among the text layer's. The gap tells whether a space lies beside one."""
    line = sorted(words + added, key=lambda word: word.left + word.right)
    return line[:1] + [
        word._replace(spaced=word.left - before.right > _SPACE * em) if (before in added) != (word in added) else word
        for before, word in pairwise(line)
    ]


def _styled(page: LabelledInk, word: Word, prose: Indices) -> Word:
    """Give a word the style that the finder sees in most of its pieces."""
    pieces = page.between(word.left, word.right, prose)
    bold, italic = (2 * chances[pieces].sum() > len(pieces) for chances in (page.labels.bold, page.labels.italic))
    return word._replace(text=as_typed(word.text, page.ink.boxes[pieces]), bold=bool(bold), italic=bool(italic))


def _spelt_by(word: Word, seen: list[Word]) -> Word:
    """Spell a word with glyphs that the PDF does not name as OCR has read it, if OCR has cut it alike."""
    text = "".join(other.text for other in seen if min(other.right, word.right) > max(other.left, word.left))
    is_alike = text and abs(len(text) - len(word.text)) <= 1 + word.text.count(UNKNOWN)
    return word._replace(text=text) if is_alike else word
