"""Read one line of text: its words and its formulas, in order and with the spaces between them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices, PixelBox, centred_in, phrases
from unrender.document.ink.labelled import MATHS, LabelledInk, Region
from unrender.document.layout.blanks import BLANK, blanks_of
from unrender.document.layout.drop_caps import CAPITAL, dropped_initial
from unrender.document.model.blocks import Figure, Text
from unrender.document.recognition.choices import choice_mark, has_choices
from unrender.document.recognition.formula_ends import Item, widened
from unrender.document.recognition.formulas import FormulaReader, Maths
from unrender.document.recognition.text_or_maths import is_only_text
from unrender.document.recognition.words import Word, as_typed, ocr_words, words_of
from unrender.document.text_layer.layer import TextLayer
from unrender.errors import UnrenderError
from unrender.inputs.page import NAMELESS, UNKNOWN
from unrender.runtime import ocr

Part = Text | Maths | Figure
_Known = dict[tuple[float, float], Part]  # what was read between two columns

UNREAD = "[…]"  # stands for prose that nothing could read
BULLET = "•"
_SPACE = 0.17  # ems between the ink of a formula and of a word
_BETWEEN_CHOICES = 0.9  # ems
_CLOSING, _OPENING = tuple(",.;:!?)]}’”-–%，。；：、）"), tuple("([{‘“-–（，。；：、")
_COVERED = 0.6  # the share of a line's prose that the text layer must have


class _Placed(NamedTuple):
    left: float
    right: float
    part: Part
    spaced: bool = True  # from a word before it


@dataclass(frozen=True)
class Transcriber:
    page: LabelledInk
    layer: TextLayer | None
    formulas: FormulaReader
    picture: Callable[[PixelBox, str | None], Figure]  # keeps a part of the page, for a reason

    def line(self, line: Region) -> list[Part]:
        bullet, initial = self._bullet(line), dropped_initial(self.page, line)
        line = self.page.region(line.role, np.setdiff1d(line.pieces, np.concatenate([bullet, initial])))
        formulas = [pieces for is_maths, pieces in self.page.stretches(line) if is_maths]
        placed = self._read(line, formulas, {})
        if wider := widened([self._item(own, line) for own in placed], line.size):
            taken = [pieces for ends in wider if len(pieces := self._between(*ends, line.pieces))]
            kept = [own for own in formulas if not any(np.isin(own, other).any() for other in taken)]
            placed = self._read(line, kept + taken, {(own.left, own.right): own.part for own in placed})
        parts: list[Part] = [Text(BULLET + " ")] * len(bullet[:1])
        if len(initial):
            parts.append(Text(self._initial(initial)))
        for before, own in zip([None, *placed], placed, strict=False):
            parts += [Text(" "), own.part] if before and _is_spaced(before, own, line.size) else [own.part]
        return parts

    def number(self, number: Region) -> str:
        """Read an equation's number, without its brackets. Where nothing reads prose, it is read as a formula."""
        text = "".join(word.text for word in self.words(number.pieces, number, []))
        if text in ("", UNREAD) and isinstance(maths := self._formula(number.pieces, number.size), Maths):
            text = re.sub(r"\\[a-zA-Z]+|\\.|[{}^]", "", "".join(maths.tokens).replace(r"\ast", "*"))
        return re.sub(r"(?<=\))[.,]$", "", text).strip("()（）[]|")

    def _read(self, line: Region, formulas: list[Indices], known: _Known) -> list[_Placed]:
        """Read some formulas of a line, unless they are known by their ends, and the rest of it as prose."""
        blanks = blanks_of(self.page, line)
        placed, prose = [], line.pieces
        for pieces, part in (own for whole in formulas for own in self._apart(whole, line, known)):
            if not (np.isin(pieces, blanks).all() or self._is_prose(part, pieces, line)):
                placed.append(_Placed(*self.page.ink.box(pieces)[::2], part))
                prose = np.setdiff1d(prose, pieces)
        for left, _, right, _ in self.page.ink.boxes[np.intersect1d(prose, blanks)].tolist():
            placed.append(_Placed(left, right, Text(BLANK)))
        prose, taken = np.setdiff1d(prose, blanks), sorted((int(own.left), int(own.right)) for own in placed)
        placed += [
            _Placed(word.left, word.right, Text(word.text, word.bold, word.italic), word.spaced)
            for word in self.words(prose, line, taken)
        ]
        return sorted(placed, key=lambda own: own.left + own.right)

    def _apart(self, pieces: Indices, line: Region, known: _Known) -> Iterator[tuple[Indices, Maths | Figure]]:
        """Read a formula; or, if it turns out to hold choices, each of them without its mark."""
        whole = known.get(self.page.ink.box(pieces)[::2])
        whole = whole if isinstance(whole, Maths) else self._formula(pieces, line.size)
        if not (isinstance(whole, Maths) and has_choices(whole.tokens)):
            yield pieces, whole
            return
        for own in phrases(self.page.ink.boxes, pieces, _BETWEEN_CHOICES * line.size):
            part = self._formula(own, line.size)
            mark = choice_mark(part.tokens) if isinstance(part, Maths) else 0
            if mark < len(own):
                yield own[mark:], self._formula(own[mark:], line.size) if mark else part

    def _is_prose(self, part: Maths | Figure, pieces: Indices, line: Region) -> bool:
        """Whether what was read as a formula is better read as words, and can be."""
        is_text = isinstance(part, Maths) and is_only_text(part.tokens)
        if not (self.layer and self.layer.covered[pieces].all()):
            return is_text and ocr.is_installed()
        has_maths = (self.layer.maths_evidence[pieces] > 0).any()
        return not has_maths and (is_text or self.layer.is_in_prose_font(pieces, line.pieces))

    def _item(self, placed: _Placed, line: Region) -> Item:
        left, right, part, _ = placed
        if not isinstance(part, Text):
            return Item(left, right, tokens=part.tokens if isinstance(part, Maths) else ())
        own = self._between(left, right, line.pieces)
        return Item(left, right, part.text, chance=self.page.chance(own, MATHS) if len(own) else 0.0)

    def _between(self, left: float, right: float, pieces: Indices) -> Indices:
        return pieces[centred_in((left, 0, right, np.inf), self.page.ink.boxes[pieces])]

    def words(self, prose: Indices, line: Region, formulas: list[tuple[int, int]]) -> list[Word]:
        """Read the prose of a line, whose formulas lie between these columns."""
        if not len(prose):
            return []
        if self.layer and self.layer.covered[prose].mean() > _COVERED:
            words = words_of(glyphs := self.layer.within(prose))
            if any(glyph.font.startswith(NAMELESS) for glyph in glyphs):
                words = [self._styled(word, prose) for word in words]
            if not (any(UNKNOWN in word.text for word in words) and ocr.is_installed()):
                return words
            seen = self._seen(prose, line, formulas)
            return [_spelt_by(word, seen) if UNKNOWN in word.text else word for word in words]
        if not ocr.is_installed():
            stretches = np.searchsorted([left for left, _ in formulas], self.page.ink.boxes[prose, 0])
            return [Word(UNREAD, *self.page.ink.box(prose[stretches == own])[::2]) for own in np.unique(stretches)]
        return self._seen(prose, line, formulas)

    def _seen(self, prose: Indices, line: Region, formulas: list[tuple[int, int]]) -> list[Word]:
        ink, margin = self.page.ink, 4
        left, top = np.array(ink.box(prose)[:2]) - np.minimum(ink.box(prose)[:2], 2) - margin
        spans = [(start - left, end - left) for start, end in formulas]
        words = ocr_words(ink.cut_out(prose, margin), line.size, line.baseline - top, spans)
        return [self._styled(word._replace(left=word.left + left, right=word.right + left), prose) for word in words]

    def _styled(self, word: Word, prose: Indices) -> Word:
        own = self._between(word.left, word.right, prose)
        bold, italic = (
            2 * chances[own].sum() > len(own) for chances in (self.page.labels.bold, self.page.labels.italic)
        )
        return word._replace(text=as_typed(word.text, self.page.ink.boxes[own]), bold=bool(bold), italic=bool(italic))

    def _formula(self, pieces: Indices, size: float) -> Maths | Figure:
        try:
            return self.formulas.read(pieces, size)
        except UnrenderError as error:
            return self.picture(self.page.ink.box(pieces), str(error))

    def _initial(self, initial: Indices) -> str:
        """Read a dropped capital, as a line of its own size."""
        _, top, _, bottom = box = self.page.ink.box(initial)
        alone = Region("text", initial, box, (bottom - top) / CAPITAL, bottom)
        return "".join(word.text for word in self.words(initial, alone, [])).upper()

    def _bullet(self, line: Region) -> Indices:
        """Find the disc, ring or square that a line begins with, which no font need name and OCR may misread."""
        first, *rest = phrases(self.page.ink.boxes, line.pieces, 0.02 * line.size)
        left, top, right, bottom = self.page.ink.box(first)
        width, height = (right - left) / line.size, (bottom - top) / line.size
        if not (rest and len(first) == 1 and 0.18 < height < 0.8 and 0.8 < width / height < 1.25):
            return first[:0]
        inked = self.page.ink.owners[top:bottom, left:right] == first[0]
        is_frame = all((sides > 0.8)[:2].any() and (sides > 0.8)[-2:].any() for sides in (inked.mean(0), inked.mean(1)))
        is_apart = self.page.ink.box(rest[0])[0] - right > 0.2 * line.size
        is_raised = height < 0.4 and 0.05 < (line.baseline - bottom) / line.size < 0.3
        is_square = is_frame and not inked[len(inked) // 2, inked.shape[1] // 2] and width / height > 0.95
        return first if is_square or (is_apart and (inked.mean() > 0.72 or is_raised)) else first[:0]


def _spelt_by(word: Word, seen: list[Word]) -> Word:
    """Spell a word with glyphs that the PDF does not name as OCR has read it, if OCR has cut it alike."""
    own = [other for other in seen if min(other.right, word.right) > max(other.left, word.left)]
    text = "".join(other.text for other in own)
    return (
        word._replace(text=text) if text and abs(len(text) - len(word.text)) <= 1 + word.text.count(UNKNOWN) else word
    )


def _is_spaced(before: _Placed, after: _Placed, em: float) -> bool:
    if all(isinstance(own.part, Text) and own.part.text != BLANK for own in (before, after)):
        return after.spaced
    closes = isinstance(after.part, Text) and after.part.text.startswith(_CLOSING)
    opens = isinstance(before.part, Text) and before.part.text.endswith(_OPENING)
    is_word = any(isinstance(own.part, Text) and own.part.text not in ("s", "th") for own in (before, after))
    return after.left - before.right > (0.45 if closes or opens else 0.08 if is_word else _SPACE) * em
