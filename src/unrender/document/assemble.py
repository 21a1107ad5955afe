"""Read one page: find what it is laid out in, read each part, and make blocks of them."""

import io
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from unrender.document.geometry.boxes import PixelBox, around
from unrender.document.ink.labelled import Region
from unrender.document.layout.display_rows import without_leader
from unrender.document.layout.from_text_layer import known_regions
from unrender.document.layout.listings import find_listings
from unrender.document.layout.reading_order import Placed, in_reading_order
from unrender.document.layout.regions import find_regions
from unrender.document.layout.tables.unruled import find_cells
from unrender.document.model.blocks import Block, BlockKind, Figure, Formula, Span, Text
from unrender.document.prepare.page import labelled
from unrender.document.recognition.formulas import FormulaReader, Maths
from unrender.document.recognition.glyphs.check import is_complete
from unrender.document.recognition.glyphs.misnamed import MisnamedError, misnamed_font, with_negations, without_names
from unrender.document.recognition.lines import UNREAD, Part, Transcriber
from unrender.document.recognition.text_or_maths import is_only_text
from unrender.document.structure.hyphens import vocabulary_of
from unrender.document.structure.paragraphs import (
    Line,
    Paragraph,
    find_paragraphs,
    heading_level,
    parts_of,
    split_marker,
)
from unrender.document.structure.spelling import as_written, split_brackets, split_punctuation
from unrender.errors import CancelledError, UnrenderError
from unrender.inputs.page import Page
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.confidence import LOW
from unrender.pipeline.recognizer import Recognizer
from unrender.runtime import ocr

_MARGIN = 0.3  # ems of paper around a figure
_DOUBTFUL_CELLS = 0.25  # the share of a table that is still worth having as text
_NESTED = 0.8  # ems by which an item is indented further than the one that it belongs to


def read_page(
    recognizer: Recognizer, page: Page, is_cancelled: IsCancelled
) -> tuple[tuple[Block, ...], tuple[str, ...]]:
    """Returns the page's blocks in reading order, and warnings for the user."""
    page = with_negations(page)
    while font := misnamed_font(page.glyphs):
        page = without_names(page, font)
    try:
        blocks = tuple(_PageReader(recognizer, page, is_cancelled).blocks())
    except MisnamedError as error:
        return read_page(recognizer, without_names(page, error.font), is_cancelled)
    is_unread = any(isinstance(span, Text) and UNREAD in span.text for own in blocks for span in own.all_spans())
    is_unread |= any(r"\text{?" in formula.latex for own in blocks for formula in own.formulas)  # Chinese
    return blocks, (ocr.INSTALL,) if is_unread and not ocr.is_installed() else ()


class _PageReader:
    def __init__(self, recognizer: Recognizer, original: Page, is_cancelled: IsCancelled) -> None:
        self._number, self._is_cancelled = original.number, is_cancelled
        self._view, self._page, layer = labelled(original)
        self._formulas = FormulaReader(recognizer, self._page, layer, is_cancelled)
        self._transcriber = Transcriber(self._page, layer, self._formulas, self._picture)
        self._listings = find_listings(self._page, layer) if layer else {}
        self._known = known_regions(self._page, layer, self._listings) if layer else []
        self._figure_numbers = count(1)

    def blocks(self) -> Iterator[Block]:
        lines = [
            Line(placed, self._line(placed.region) if placed.region.role in ("text", "heading") else [])
            for placed in in_reading_order(self._page, find_regions(self._page, self._known))
        ]
        vocabulary = vocabulary_of(word for line in lines for word in line.text.split())
        indents: list[float] = []  # of the lists that are open
        for paragraph in find_paragraphs(self._page, lines):
            placed = paragraph.lines[0].placed
            if paragraph.role == "display":
                yield self._display(placed)
            elif paragraph.role == "code":
                code = Text(self._listings[placed.region])
                yield Block(page=self._number, kind="code", box=self._view.region(placed.region.box), spans=(code,))
            elif paragraph.role == "table":
                yield self._table(placed.region)
            elif paragraph.role == "figure":
                yield self._figure(placed.region.box)
            elif parts := parts_of((line.parts for line in paragraph.lines), vocabulary):
                yield self._text(paragraph, parts, indents)

    def _line(self, line: Region) -> list[Part]:
        if self._is_cancelled():
            raise CancelledError
        return self._transcriber.line(line)

    def _text(self, paragraph: Paragraph, parts: list[Part], indents: list[float]) -> Block:
        kind: BlockKind = "paragraph"
        first, level, marker = paragraph.lines[0].placed, 0, ""
        if paragraph.role != "heading" and (item := split_marker(parts)):
            indent = (first.region.box[0] - first.column[0]) / self._page.em
            indents[:] = [*(outer for outer in indents if outer < indent - _NESTED), indent]
            kind, level, (marker, parts) = "item", len(indents) - 1, item
        else:
            indents.clear()
        if paragraph.role == "heading":
            kind, level = "heading", heading_level(paragraph, self._page.em)
        box = self._view.region(around([line.placed.region.box for line in paragraph.lines]))
        return Block(page=self._number, kind=kind, box=box, spans=self._spans(parts), level=level, marker=marker)

    def _display(self, placed: Placed) -> Block:
        box = around([region.box for region in (placed.region, *placed.numbers)])
        display = without_leader(self._page, placed.region) if placed.numbers else placed.region
        try:
            maths = self._formulas.read_display(display)
        except UnrenderError as error:
            return self._figure(box, str(error))
        if not placed.numbers and is_only_text(maths.tokens) and (parts := self._line(placed.region)):
            return Block(page=self._number, kind="paragraph", box=self._view.region(box), spans=self._spans(parts))
        number = ", ".join(filter(None, map(self._transcriber.number, placed.numbers))) or maths.number
        formula = self._formula(maths._replace(number=number), display=True)
        return Block(page=formula.page, kind="display", box=self._view.region(box), spans=(formula,))

    def _table(self, table: Region) -> Block:
        if not (cells := find_cells(self._page, table)):
            return self._figure(table.box, "the table is not a plain grid")
        rows = tuple(tuple(self._spans(parts_of(map(self._line, cell))) for cell in row) for row in cells)
        block = Block(page=self._number, kind="table", box=self._view.region(table.box), rows=rows)
        doubtful = sum(formula.confidence < LOW for formula in block.formulas) + len(block.figures)
        is_legible = doubtful <= _DOUBTFUL_CELLS * sum(bool(cell) for row in rows for cell in row)
        return block if is_legible else self._figure(table.box, "too many of the table's cells are doubtful")

    def _figure(self, box: PixelBox, reason: str | None = None) -> Block:
        figure = self._picture(box, reason)
        return Block(page=figure.page, kind="figure", box=figure.box, spans=(figure,))

    def _picture(self, box: PixelBox, reason: str | None) -> Figure:
        image, page, png = self._view.page.image, self._number, io.BytesIO()
        corners = np.array(box).reshape(2, 2) + np.array([[-1], [1]]) * round(_MARGIN * self._page.em)
        image.crop(tuple(corners.clip(0, image.size).ravel())).save(png, "PNG", compress_level=3)
        name = f"page-{page}-{next(self._figure_numbers)}.png"
        return Figure(name=name, page=page, box=self._view.region(box), png=png.getvalue(), reason=reason)

    def _spans(self, parts: Sequence[Part]) -> tuple[Span, ...]:
        """Spell the formulas, and join the words of one style into runs."""
        spans: list[Span] = []
        for part in (own for whole in parts for own in _without_punctuation(whole)):
            last = spans[-1] if spans else None
            if isinstance(part, Maths):
                spans.append(self._formula(part))
            elif isinstance(part, Text) and isinstance(last, Text) and _has_style(part, last):
                spans[-1] = Text(last.text + part.text, last.bold, last.italic)
            else:
                spans.append(part)
        return tuple(spans)

    def _formula(self, maths: Maths, display: bool = False) -> Formula:
        return Formula(
            latex=as_written(maths.tokens, display),
            display=display,
            number=maths.number if display else None,
            page=self._number,
            box=self._view.region(maths.box),
            confidence=maths.confidence,
            verified=maths.verified and (is_complete(maths.tokens) or None),
        )


def _without_punctuation(part: Part) -> list[Part]:
    """Give back to the sentence what an inline formula has taken of it."""
    if not isinstance(part, Maths):
        return [part]
    tokens, punctuation = split_punctuation(part.tokens)
    opening, tokens, closing = split_brackets(tokens)
    maths = part._replace(tokens=tokens, verified=part.verified and (not (opening or closing) or None))
    return [own for own in (Text(opening), maths, Text(closing + punctuation)) if own != Text("")]


def _has_style(text: Text, of: Text) -> bool:
    return text.text.isspace() or (text.bold, text.italic) == (of.bold, of.italic)
