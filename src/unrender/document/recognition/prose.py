"""Read the prose of a line from what can tell it: the text layer, or else OCR."""

from collections.abc import Sequence

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.ocr_words import as_typed, ocr_words
from unrender.document.recognition.words import Word, words_of
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.inputs.page import NAMELESS, UNKNOWN
from unrender.runtime import ocr

UNREAD = "[…]"  # stands for prose that nothing could read
_COVERED = 0.6  # the share of a line's prose that the text layer must have
_MARGIN, _RIM = 4, 2  # pixels: of paper around what OCR is shown, and of faint ink that `cut_out` keeps
_TALLEST_LINE = 2.0  # ems; a stamp that runs upwards is taller

_Gaps = Sequence[tuple[int, int]]  # the columns between which a line's formulas lie


def read_words(prepared: PreparedPage, prose: Indices, line: Region, formulas: _Gaps = ()) -> list[Word]:
    page, layer = prepared.labelled, prepared.text_layer
    if not len(prose):
        return []
    if layer and layer.covered[prose].mean() > _COVERED:
        words = words_of(glyphs := layer.within(prose))
        if any(glyph.font.startswith(NAMELESS) for glyph in glyphs):
            words = [_styled(page, word, prose) for word in words]
        if not (any(UNKNOWN in word.text for word in words) and ocr.is_installed()):
            return words
        seen = _seen(page, prose, line, formulas)
        return [_spelt_by(word, seen) if UNKNOWN in word.text else word for word in words]
    if not ocr.is_installed():
        stretches = np.searchsorted([left for left, _ in formulas], page.ink.boxes[prose, 0])
        return [Word(UNREAD, *page.ink.box(prose[stretches == stretch])[::2]) for stretch in np.unique(stretches)]
    return _seen(page, prose, line, formulas)


def furniture_text(prepared: PreparedPage, region: Region) -> str:
    """Read furniture as plain text: a PDF's in the order of drawing, since it may run in any direction."""
    layer = prepared.text_layer
    if layer and layer.covered[region.pieces].mean() > _COVERED:
        return text_as_drawn(layer.within(region.pieces))
    if region.box[3] - region.box[1] > _TALLEST_LINE * region.size or not ocr.is_installed():
        return ""
    return " ".join(word.text for word in _seen(prepared.labelled, region.pieces, region, ()))


def _seen(page: LabelledInk, prose: Indices, line: Region, formulas: _Gaps) -> list[Word]:
    corner = np.array(page.ink.box(prose)[:2])
    left, top = corner - np.minimum(corner, _RIM) - _MARGIN
    gaps = [(start - left, end - left) for start, end in formulas]
    words = ocr_words(page.ink.cut_out(prose, _MARGIN), line.size, line.baseline - top, gaps)
    return [_styled(page, word._replace(left=word.left + left, right=word.right + left), prose) for word in words]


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
