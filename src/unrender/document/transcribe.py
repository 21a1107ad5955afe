"""Read one line of text: its words and its formulas, in order and with the spaces between them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from unrender.document.blocks import Figure, Text
from unrender.document.boundaries import Item, widened
from unrender.document.formulas import FormulaReader, Maths
from unrender.document.grouping import Indices, PixelBox, centred_in, phrases
from unrender.document.labelled import LabelledInk, Region
from unrender.document.text_layer import TextLayer
from unrender.document.words import Word, ocr_words, words_of
from unrender.errors import UnrenderError
from unrender.runtime import ocr

Part = Text | Maths | Figure

UNREAD = "[…]"  # stands for prose that nothing could read
BULLET = "•"
_SPACE = 0.17  # ems between the ink of a formula and of a word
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
        bullet = self._bullet(line)
        line = self.page.region(line.role, np.setdiff1d(line.pieces, bullet))
        formulas = [pieces for is_maths, pieces in self.page.stretches(line) if is_maths]
        placed = self._read(line, formulas, {})
        if wider := widened([_item(own) for own in placed], line.size):
            spans = [(left, 0, right, np.inf) for left, right in wider]
            taken = [line.pieces[centred_in(span, self.page.ink.boxes[line.pieces])] for span in spans]
            kept = [pieces for pieces in formulas if not np.isin(pieces, np.concatenate(taken)).any()]
            placed = self._read(line, kept + taken, {(own.left, own.right): own.part for own in placed})
        parts: list[Part] = [Text(BULLET + " ")] * len(bullet[:1])
        for before, own in zip([None, *placed], placed, strict=False):
            parts += [Text(" "), own.part] if before and _is_spaced(before, own, line.size) else [own.part]
        return parts

    def _read(self, line: Region, formulas: list[Indices], known: dict[tuple[float, float], Part]) -> list[_Placed]:
        """Read some formulas of a line, unless they are known by their ends, and the rest of it as prose."""
        ends = [self.page.ink.box(pieces)[::2] for pieces in formulas]
        placed = [
            _Placed(*own, part if isinstance(part := known.get(own), Maths) else self._formula(pieces, line.size))
            for pieces, own in zip(formulas, ends, strict=True)
        ]
        prose = reduce(np.setdiff1d, formulas, line.pieces)
        placed += [
            _Placed(word.left, word.right, Text(word.text, word.bold, word.italic), word.spaced)
            for word in self.words(prose, line, sorted(ends))
        ]
        return sorted(placed, key=lambda own: own.left + own.right)

    def words(self, prose: Indices, line: Region, formulas: list[tuple[int, int]]) -> list[Word]:
        """Read the prose of a line, whose formulas lie between these columns."""
        if not len(prose):
            return []
        if self.layer and self.layer.covered[prose].mean() > _COVERED:
            return words_of(self.layer.within(prose))
        if not ocr.is_installed():
            stretches = np.searchsorted([left for left, _ in formulas], self.page.ink.boxes[prose, 0])
            return [Word(UNREAD, *self.page.ink.box(prose[stretches == own])[::2]) for own in np.unique(stretches)]
        ink, margin = self.page.ink, 4
        left, top = np.array(ink.box(prose)[:2]) - np.minimum(ink.box(prose)[:2], 2) - margin
        spans = [(start - left, end - left) for start, end in formulas]
        words = ocr_words(ink.cut_out(prose, margin), line.size, line.baseline - top, spans)
        return [self._styled(word._replace(left=word.left + left, right=word.right + left), prose) for word in words]

    def _styled(self, word: Word, prose: Indices) -> Word:
        own = prose[centred_in((word.left, 0, word.right, np.inf), self.page.ink.boxes[prose])]
        bold, italic = (
            2 * chances[own].sum() > len(own) for chances in (self.page.labels.bold, self.page.labels.italic)
        )
        return word._replace(bold=bool(bold), italic=bool(italic))

    def _formula(self, pieces: Indices, size: float) -> Maths | Figure:
        try:
            return self.formulas.read(pieces, size)
        except UnrenderError as error:
            return self.picture(self.page.ink.box(pieces), str(error))

    def _bullet(self, line: Region) -> Indices:
        """Find the disc or square that a line begins with, which no font need name and OCR may misread."""
        first, *rest = phrases(self.page.ink.boxes, line.pieces, 0.2 * line.size)
        left, top, right, bottom = self.page.ink.box(first)
        width, height = (right - left) / line.size, (bottom - top) / line.size
        is_solid = self.page.ink.areas[first].sum() > 0.72 * (right - left) * (bottom - top)
        is_bullet = rest and is_solid and 0.2 < height < 0.8 and 0.8 < width / height < 1.25
        return first if is_bullet and bottom < line.baseline + 0.1 * line.size else first[:0]


def _item(placed: _Placed) -> Item:
    left, right, part, _ = placed
    return Item(
        left, right, part.text if isinstance(part, Text) else "", part.tokens if isinstance(part, Maths) else ()
    )


def _is_spaced(before: _Placed, after: _Placed, em: float) -> bool:
    if isinstance(before.part, Text) and isinstance(after.part, Text):
        return after.spaced
    closes = isinstance(after.part, Text) and after.part.text.startswith(_CLOSING)
    opens = isinstance(before.part, Text) and before.part.text.endswith(_OPENING)
    is_word = any(isinstance(own.part, Text) and own.part.text not in ("s", "th") for own in (before, after))
    return after.left - before.right > (0.45 if closes or opens else 0.08 if is_word else _SPACE) * em
