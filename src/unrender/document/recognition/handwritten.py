"""Read a page of handwritten working, a row at a time. The finder and OCR have seen no such page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from unrender.decoding.hypothesis import Answer
from unrender.document.geometry.boxes import Indices
from unrender.document.ink.pieces import Ink
from unrender.document.model.content import Element, Equation, Maths, PageContent
from unrender.document.prepare.view import View
from unrender.document.recognition.pictures import Pictures
from unrender.errors import UnrenderError
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.recognizer import Recognizer

_SAMPLE = 5  # rows, of which half must be legible handwritten maths
_LEGIBLE = 0.15  # the least confidence of such a row
_MOST_ROWS = 120  # that are read; the rest are pictures
_MARGIN = 12  # pixels


def read_handwritten(
    recognizer: Recognizer, view: View, ink: Ink, rows: Sequence[Indices], is_cancelled: IsCancelled
) -> PageContent | None:
    """None if the page turns out to be print, or prose. What is not legible as maths is kept as a picture."""
    hand, pictures = recognizer.for_handwriting() or recognizer, Pictures(view, ink.em)

    @cache
    def answer_of(index: int, reader: Recognizer) -> Answer | None:
        try:
            answer = reader.read(ink.cut_out(rows[index], _MARGIN), is_cancelled=is_cancelled).answer
        except UnrenderError:
            return None
        return answer if answer.is_handwritten and answer.confidence > _LEGIBLE else None

    def element(index: int) -> Element:
        place = view.region(box := ink.box(rows[index]))
        if index < _MOST_ROWS and (answer := answer_of(index, hand)):
            number = answer.number.text if answer.number else None
            return Equation(Maths(tuple(answer.tokens), place, answer.confidence, number=number), place=place)
        return replace(pictures.drawing(box, "the handwriting is not legible as a formula"), floats=False)

    longest = sorted(range(len(rows)), key=lambda index: -len(rows[index]))[: len(rows) // 2 + 1]
    sample = longest[:: len(longest) // _SAMPLE + 1]
    if 2 * sum(answer_of(index, recognizer) is not None for index in sample) < max(len(sample), 1):
        return None
    body = tuple(map(element, range(len(rows))))
    return PageContent(number=view.original.number, size=view.size, em=ink.em, body=body)
