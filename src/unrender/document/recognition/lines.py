"""Read one line of text: its words and its formulas, in order and with the spaces between them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unrender.document.geometry.boxes import Indices, phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.layout.blanks import blanks_of
from unrender.document.model.box import PixelBox
from unrender.document.model.content import OBJECT, Maths, Part, Parts
from unrender.document.model.spans import Picture, Text
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.bars import BAR, with_bars_written
from unrender.document.recognition.bullets import bullet_of
from unrender.document.recognition.choices import choice_mark, has_choices
from unrender.document.recognition.clusters import is_shaped
from unrender.document.recognition.direction import in_reading_order
from unrender.document.recognition.end_signs import end_sign
from unrender.document.recognition.plain import (
    as_text,
    has_maths_letters,
    is_algebra,
    is_number,
    is_surely_read,
    says_the_same,
)
from unrender.document.recognition.prose import IllegibleError, ProseReader
from unrender.document.recognition.scripts import ILLEGIBLE
from unrender.document.recognition.spaces import BLANK, DOTS, Placed, with_spaces
from unrender.document.recognition.stacks import with_stacks
from unrender.document.recognition.text_or_maths import is_better_as_prose, with_ends_moved
from unrender.document.recognition.words import Word
from unrender.errors import UnrenderError
from unrender.pipeline.confidence import LOW

_Known = dict[tuple[float, float], Part]  # what was read between two columns

_KANA = re.compile("[ぁ-ヺ]+")
_BETWEEN_CHOICES, _SPACE, _WIDEST_KANA = 0.9, 0.2, 2.2  # ems
_DASH = (0.2, 0.0), (1.1, 0.25)  # ems: the least and the greatest width and height of one


@dataclass(frozen=True)
class LineReader:
    prepared: PreparedPage
    prose: ProseReader
    formula: Callable[[Indices, float], Maths]  # reads some pieces, in type of a size
    picture: Callable[[PixelBox, str | None], Picture]  # keeps a part of the page, for a reason
    is_plain: bool = False  # the page has next to no algebra
    in_cell: bool = False

    @property
    def page(self) -> LabelledInk:
        return self.prepared.labelled

    def cell(self, lines: Sequence[Region]) -> tuple[Parts, ...]:
        if lines and (turned := self.prose.turned_text(self.page.joined("text", list(lines)))):
            return ((turned,),)
        if len(lines) == 1 and not self.prepared.text_layer and _is_dashed(self.page, lines[0]):
            return ((Text("-" * len(lines[0].pieces)),),)
        reader = replace(self, in_cell=True)
        return tuple(reader.line(line, stacks) for line, stacks in with_stacks(self.page, lines))

    def line(self, region: Region, stacks: Sequence[Indices] = ()) -> Parts:
        """Its `stacks` are formulas, whatever the finder says."""
        try:
            return self._line(region, stacks)
        except IllegibleError as error:
            return (self.picture(self.page.ink.box(np.concatenate(region.all_pieces)), str(error)),)

    def _line(self, region: Region, stacks: Sequence[Indices]) -> Parts:
        if self.prepared.text_layer and (turned := self.prose.turned_text(region)):
            return (turned,)
        bullet, sign = bullet_of(self.page.ink, region) or (region.pieces[:0], "")
        line = self.page.region(region.role, np.setdiff1d(region.pieces, bullet))
        layer = self.prepared.text_layer
        stretches = self.page.stretches(line, layer.maths_evidence > 0 if layer else None)
        formulas = [pieces for is_maths, pieces in stretches if is_maths]
        if layer:
            formulas = [pieces for pieces in formulas if not is_shaped(layer.within(pieces))]
        if region.kind == "code":
            formulas = []
        for stack in (np.intersect1d(stack, line.pieces) for stack in stacks):
            touched = [pieces for pieces in formulas if np.isin(pieces, stack).any()]
            formulas = [pieces for pieces in formulas if not np.isin(pieces, stack).any()]
            formulas.append(np.unique(np.concatenate([stack, *touched])))
        read = self._read(line, formulas, {})
        if not layer and any(isinstance(placed.part, Text) and _KANA.search(placed.part.text) for placed in read):
            kept = [pieces for pieces in formulas if not self._is_kana(pieces, line)]
            if len(kept) < len(formulas):
                formulas, read = kept, self._read(line, kept, {})
        if (wider := with_ends_moved(self.page, line, formulas, read)) is not None:
            read = self._read(line, wider, {(placed.left, placed.right): placed.part for placed in read})
        opening = [Text(sign + " ")] * bool(sign)
        if region.drop_cap:
            is_word = any(isinstance(first.part, Text) and first.part.text[:2].istitle() for first in read[:1])
            opening.append(Text(self._as_words(region.drop_cap).upper() + " " * is_word))
        return *opening, *in_reading_order(tuple(with_spaces(read, line.size)))

    def number(self, number: Region) -> str:
        """Read an equation's number, without its brackets. If OCR reads none, it is read as a formula."""
        text = self._as_words(number)
        if not text and isinstance(maths := self._formula(number.pieces, number.size), Maths):
            text = re.sub(r"\\[a-zA-Z]+|\\.|[{}^]", "", "".join(maths.tokens).replace(r"\ast", "*"))
        return re.sub(r"(?<=\))[.,]$", "", text).strip("()（）[]|")

    def _as_words(self, region: Region) -> str:
        try:
            return "".join(word.text for word in self.prose.words(region.pieces, region)).replace(OBJECT, "")
        except IllegibleError:
            return ""

    def _is_kana(self, pieces: Indices, line: Region) -> bool:
        """The finder has seen no Japanese, and takes the commonest of its letters for a script capital."""
        is_short = np.ptp(self.page.ink.boxes[pieces, ::2]) < _WIDEST_KANA * line.size
        return bool(is_short and _KANA.fullmatch(self._as_words(replace(line, pieces=pieces))))

    def _read(self, line: Region, formulas: list[Indices], known: _Known) -> list[Placed]:
        """Read some formulas of a line, unless they are known by their ends, and the rest of it as prose."""
        bars = np.intersect1d(line.pieces, np.array(self.page.ink.bars, np.intp))
        gaps = np.union1d(blanks_of(self.page, line), bars)
        read, prose = [], line.pieces
        for pieces, part in (found for whole in formulas for found in self._apart(whole, line, known)):
            if not (np.isin(pieces, gaps).all() or self._is_prose(part, pieces, line)):
                read.append(Placed(*self.page.ink.box(pieces)[::2], part, spelt=self._spelt(part, pieces, line)))
                prose = np.setdiff1d(prose, pieces)
        for gap in np.intersect1d(prose, gaps):
            sign = BAR if gap in bars else DOTS if gap in self.page.ink.dotted else BLANK
            read.append(Placed(*self.page.ink.box(np.array([gap]))[::2], Text(sign)))
        prose, taken = np.setdiff1d(prose, gaps), sorted((int(placed.left), int(placed.right)) for placed in read)
        words = self.prose.words(prose, line, taken)
        read += [Placed(word.left, word.right, self._part(word, prose, line), word.spaced) for word in words]
        return sorted(read, key=lambda placed: placed.left + placed.right)

    def _is_prose(self, part: Maths | Picture, pieces: Indices, line: Region) -> bool:
        """On a plain page, that is also what is no algebra, and what OCR is surer of than the network."""
        layer = self.prepared.text_layer
        if is_better_as_prose(part, pieces, line, layer):
            return True
        is_typed = layer is not None and bool(layer.covered[pieces].all())
        is_unsure = isinstance(part, Picture) or part.confidence < LOW
        flat = part.tokens if isinstance(part, Maths) and self._is_flat(part, pieces) else None
        if not (flat or (self.is_plain and is_unsure and not is_typed)):
            return False
        try:
            words = self.prose.words(pieces, line)
        except IllegibleError:
            return False
        return bool(flat and says_the_same(words, flat)) or (is_unsure and not is_typed and is_surely_read(words))

    def _is_flat(self, maths: Maths, pieces: Indices) -> bool:
        """Whether a formula is to be written as text, here."""
        if not (not is_algebra(maths.tokens) if self.is_plain else self.in_cell and is_number(maths.tokens)):
            return False
        return not ((layer := self.prepared.text_layer) and has_maths_letters(layer.within(pieces)))

    def _spelt(self, part: Part, pieces: Indices, line: Region) -> Text | None:
        """Write as text a flat formula that only the network has read rightly."""
        if not (isinstance(part, Maths) and part.confidence >= LOW and self._is_flat(part, pieces)):
            return None
        text = as_text(part.tokens, len(phrases(self.page.ink.boxes, pieces, _SPACE * line.size)) > 1)
        return Text(text, confidence=part.confidence) if text else None

    def _part(self, word: Word, prose: Indices, line: Region) -> Text | Picture:
        if word.text != OBJECT:
            return Text(word.text, word.bold, word.italic, word.link, word.struck, word.confidence)
        pieces = self.page.between(word.left, word.right, prose)
        if sign := end_sign(self.page.ink, pieces, line):
            return Text(sign)
        _, top, _, bottom = self.page.ink.box(pieces) if len(pieces) else line.box
        return self.picture((int(word.left), top, int(word.right), bottom), ILLEGIBLE)

    def _apart(self, pieces: Indices, line: Region, known: _Known) -> Iterator[tuple[Indices, Maths | Picture]]:
        """Read a formula; or, if it turns out to hold choices, each of them without its mark."""
        whole = known.get(self.page.ink.box(pieces)[::2])
        whole = whole if isinstance(whole, Maths) else self._formula(pieces, line.size)
        if not (isinstance(whole, Maths) and has_choices(whole.tokens)):
            yield pieces, whole
            return
        for choice in phrases(self.page.ink.boxes, pieces, _BETWEEN_CHOICES * line.size):
            part = self._formula(choice, line.size)
            mark = choice_mark(part.tokens) if isinstance(part, Maths) else 0
            if mark < len(choice):
                yield choice[mark:], self._formula(choice[mark:], line.size) if mark else part

    def _formula(self, pieces: Indices, size: float) -> Maths | Picture:
        try:
            return with_bars_written(self.formula(pieces, size), pieces, self.page.ink)
        except UnrenderError as error:
            return self.picture(self.page.ink.box(pieces), str(error))


def _is_dashed(page: LabelledInk, line: Region) -> bool:
    """Whether it is nothing but dashes, in which OCR would see letters."""
    sides = (page.ink.boxes[line.pieces, 2:] - page.ink.boxes[line.pieces, :2]) / page.em
    return bool(((sides > _DASH[0]) & (sides < _DASH[1])).all())
