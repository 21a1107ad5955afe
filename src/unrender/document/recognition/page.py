"""Read each region of a page. Lengths are in ems."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from unrender.document.geometry.boxes import phrases
from unrender.document.ink.region import Region, TableCell
from unrender.document.layout.leaders import without_leader
from unrender.document.layout.shapes import with_its_lines
from unrender.document.model.box import around
from unrender.document.model.content import (
    Drawing,
    Element,
    Equation,
    Grid,
    GridCell,
    Line,
    Listing,
    Maths,
    PageContent,
    Part,
    Parts,
    Remark,
    parts_of,
    text_of,
)
from unrender.document.model.spans import Picture, Text
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.bars import with_bars_written
from unrender.document.recognition.budget import LineBudget
from unrender.document.recognition.formulas import FormulaReader
from unrender.document.recognition.furniture import sort_furniture
from unrender.document.recognition.lines import LineReader
from unrender.document.recognition.page_formulas import PageFormulas
from unrender.document.recognition.pictures import Pictures
from unrender.document.recognition.prose import ProseReader
from unrender.document.recognition.row_numbers import numbers_of_rows
from unrender.document.recognition.scripts import ILLEGIBLE
from unrender.errors import CancelledError, UnrenderError
from unrender.latex.languages import FOREIGN
from unrender.pipeline.budget import IsCancelled, never
from unrender.pipeline.confidence import LOW
from unrender.pipeline.recognizer import Recognizer
from unrender.runtime import ocr
from unrender.util.text import is_full_width, runs_right_to_left

_WORD_SPACE = 0.22
_DOUBTFUL_TABLE = 0.75  # the confidence under which a table keeps its picture
_LEAST_READ = 0.2  # the mean confidence of its cells under which it is only a picture
_FEW_WORDS = 0.02
_GREEK, _LARGER = "\u0370", 1.15  # the first letter after Latin; and the size of a heading that is not bold


class Misnamed(NamedTuple):
    """A font of the text layer whose glyphs bear the names of others. What was read with its help is void."""

    font: str


def recognise(
    recognizer: Recognizer,
    prepared: PreparedPage,
    regions: Sequence[Region],
    is_cancelled: IsCancelled = never,
    language: str | None = None,
) -> PageContent | Misnamed:
    """Read a page. It is put together anew if the whole of it casts doubt on what OCR read, or has no algebra."""
    budget = LineBudget()
    regions = [budget.affordable(region, bool(prepared.text_layer)) for region in regions]
    prose = ProseReader(prepared, budget.may_ask, language)
    formulas = PageFormulas(FormulaReader(recognizer, prepared, is_cancelled), prose)
    content = _content(prepared, regions, prose, formulas)
    if isinstance(content, Misnamed):
        return content
    is_changed = prose.settle()
    is_changed |= any(formulas.is_invented(part) for element in content.body for part in parts_of(element))
    is_plain = formulas.is_plain(
        sum(isinstance(found, Equation) and found.maths.confidence > LOW for found in content.body)
    )
    return _content(prepared, regions, prose, formulas, is_plain) if is_changed or is_plain else content


def _content(
    prepared: PreparedPage,
    regions: Sequence[Region],
    prose: ProseReader,
    formulas: PageFormulas,
    is_plain: bool = False,
) -> PageContent | Misnamed:
    reader, view, read = _RegionReader(prepared, prose, formulas, is_plain), prepared.view, {}
    body, furniture = sort_furniture(prepared, regions, prose)
    # Lines come first: their short formulas confirm most of the glyphs that the displays and tables have.
    for region in sorted(body, key=lambda region: region.role not in ("text", "heading")):
        read[region] = replace(reader.element(region), starts_column=region.starts_column)
        if formulas.reader.misnamed:
            return Misnamed(formulas.reader.misnamed[0])
    parts = [part for element in read.values() for part in parts_of(element)]
    lacks_ocr = not ocr.is_installed() and (bool(prose.warning) or _needs_recogniser(parts))
    return PageContent(
        number=view.original.number,
        size=view.size,
        em=prepared.labelled.em,
        body=tuple(read[region] for region in body),
        furniture=tuple(furniture),
        warnings=tuple(filter(None, (ocr.INSTALL * lacks_ocr, prose.warning))),
    )


class _RegionReader:
    def __init__(self, prepared: PreparedPage, prose: ProseReader, formulas: PageFormulas, is_plain: bool) -> None:
        self._view, self._page, self._formulas = prepared.view, prepared.labelled, formulas
        self._pictures = Pictures(self._view, self._page.em)
        self._lines = LineReader(prepared, prose, formulas.inline, self._pictures.picture, is_plain)

    def element(self, region: Region) -> Element:
        self._stop_if_cancelled()
        match region.role:
            case "text" | "heading":
                return self._line(region)
            case "display":
                return self._display(region)
            case "code":
                return Listing(region.text, place=self._view.region(region.box))
            case "remark":
                return Remark((Text(region.text),), place=self._view.region(region.box))
            case "table":
                return self._table(region)
            case _:
                return self._pictures.drawing(region.box, region.reason)

    def _cell(self, cell: TableCell) -> GridCell:
        self._stop_if_cancelled()
        return GridCell(self._lines.cell(cell.lines), cell.row_span, cell.column_span, cell.is_header)

    def _stop_if_cancelled(self) -> None:
        if self._formulas.reader.is_cancelled():
            raise CancelledError

    def _line(self, line: Region) -> Line:
        """One that runs from right to left is mirrored in its column, so that paragraphs need know no direction."""
        parts, words = self._lines.line(line), phrases(self._page.ink.boxes, line.pieces, _WORD_SPACE * line.size)
        is_mirrored, axis = runs_right_to_left(text_of(parts)), sum(line.column)
        (left, _, right, _), *second = map(self._page.ink.box, (words[::-1] if is_mirrored else words)[:2])
        is_heading = line.kind in ("title", "heading") if line.kind else line.role == "heading"
        return Line(
            parts=parts,
            box=(axis - line.box[2], line.box[1], axis - line.box[0], line.box[3]) if is_mirrored else line.box,
            size=line.size,
            baseline=line.baseline,
            column=line.column,
            first_word=right - left,
            is_heading=is_heading and not self._is_plain_in_other_script(line, parts),
            kind=line.kind,
            block=line.block,
            after_marker=next((axis - word[2] if is_mirrored else word[0] for word in second), 0),
            place=self._view.region(line.box),
        )

    def _is_plain_in_other_script(self, line: Region, parts: Parts) -> bool:
        """The finder has not seen such letters, and may take their height for a heading's."""
        letters = [
            (letter, part.bold) for part in parts if isinstance(part, Text) for letter in part.text if letter.isalpha()
        ]
        plain = sum(letter >= _GREEK and not (is_bold or is_full_width(letter)) for letter, is_bold in letters)
        return 2 * plain > len(letters) and line.size < _LARGER * self._page.em

    def _display(self, display: Region) -> Equation | Drawing:
        box = around(region.box for region in (display, *display.numbers))
        try:
            maths = self._formulas.display(without_leader(self._page, display) if display.numbers else display)
            maths = with_bars_written(maths, display.pieces, self._page.ink)
        except UnrenderError as error:
            return replace(self._pictures.drawing(box, str(error)), floats=False)
        numbers = {number: text for number in display.numbers if (text := self._lines.number(number))}
        of_rows = numbers_of_rows(self._page.ink, display, maths.tokens, numbers)
        maths = maths._replace(number=", ".join(numbers.values()) or maths.number, numbers=of_rows)
        return Equation(maths, place=self._view.region(box))

    def _table(self, table: Region) -> Grid | Drawing:
        rows = tuple(tuple(map(self._cell, row)) for row in table.cells)
        box = with_its_lines(self._page, table.box)
        cells = [min(map(_confidence, chain(*cell.lines))) for row in rows for cell in row if any(cell.lines)]
        if (read := sum(cells) / max(len(cells), 1)) < _LEAST_READ:
            return self._pictures.drawing(box, "next to nothing in the table could be read")
        confidence = round(table.confidence * read, 4)
        picture = self._pictures.picture(box, "the table is doubtful") if confidence < _DOUBTFUL_TABLE else None
        return Grid(rows, confidence, picture, place=self._view.region(box))


def _confidence(part: Part) -> float:
    return 0.0 if isinstance(part, Picture) else 1.0 if part.confidence is None else part.confidence


def _needs_recogniser(parts: Sequence[Part]) -> bool:
    """Whether a formula has Chinese, or more than a few words are illegible or doubtful."""
    words = [part for part in parts if isinstance(part, Text) and part.text.strip()]
    lost = sum(part.is_doubtful for part in words) + sum(
        isinstance(part, Picture) and part.reason == ILLEGIBLE for part in parts
    )
    is_chinese = any(isinstance(part, Maths) and FOREIGN in part.tokens for part in parts)
    return is_chinese or lost > _FEW_WORDS * len(words)
