"""Find a page's footnotes, and the marks that refer to them."""

import re
import unicodedata
from collections.abc import Sequence

from unrender.document.model.blocks import Footnote, Leaf, Paragraph
from unrender.document.model.content import Line, PageContent, text_of
from unrender.document.model.patterns import RAISED_DIGITS
from unrender.document.model.spans import NoteMark, split_at
from unrender.document.structure.paragraphs import NOTE_SIZE

_MARK = re.compile(rf"[{RAISED_DIGITS}]+|[ᵃᵇᶜᵈᵉᶠᵍʰ]|[*∗†‡]+")
_NOTE = re.compile(rf"{_MARK.pattern}|\d{{1,2}}(?= ?[A-Z])")  # OCR does not tell that a digit is raised


def as_footnote(paragraph: Paragraph, lines: Sequence[Line], page: PageContent, id: str) -> Footnote | None:
    """A footnote begins with a mark and is in small type, with no larger type beneath it."""
    if not (mark := _NOTE.match(text_of(paragraph.spans))):
        return None
    left, top, right, _ = lines[0].box
    beneath = (
        line
        for line in page.body
        if isinstance(line, Line) and line.box[1] >= top and line.box[0] < right and line.box[2] > left
    )
    if any(line.size >= NOTE_SIZE * page.em for line in beneath):
        return None
    return Footnote(id, mark[0], split_at(paragraph.spans, mark.end())[1], places=paragraph.places)


def with_marks_linked(leaves: Sequence[Leaf]) -> list[Leaf]:
    """Make a `NoteMark` of the first mark in a paragraph that is like a later footnote's."""
    linked = list(leaves)
    for end, note in enumerate(leaves):
        for index, leaf in enumerate(linked[:end] if isinstance(note, Footnote) else ()):
            if isinstance(leaf, Paragraph) and isinstance(note, Footnote) and (marked := _marked(leaf, note)):
                linked[index] = marked
                break
    return linked


def _marked(paragraph: Paragraph, note: Footnote) -> Paragraph | None:
    for mark in _MARK.finditer(text_of(paragraph.spans), 1):
        if _plain(mark[0]) == _plain(note.mark):
            before, after = split_at(paragraph.spans, mark.start())[0], split_at(paragraph.spans, mark.end())[1]
            return Paragraph((*before, NoteMark(mark[0], note.id), *after), places=paragraph.places)
    return None


def _plain(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).replace("∗", "*")
