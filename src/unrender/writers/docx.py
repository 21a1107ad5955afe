"""A document as a Word file: prose as prose, equations that can be edited, and a comment on each doubtful one."""

from collections.abc import Iterable
from html import escape
from typing import assert_never

from msgspec.structs import replace

from unrender.document.model.blocks import (
    Caption,
    Code,
    Display,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Paragraph,
    Slot,
    Table,
    spans_of,
    width_of,
)
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula, Picture, Span, Text
from unrender.errors import UnrenderError
from unrender.writers.inline import Run, address_of, failure_of, is_doubtful, latex_of, lines_of, one_line, printed_runs
from unrender.writers.pictures import size_of
from unrender.writers.word_file import WordFile, equation

# Lengths are in twentieths of a point, and sizes of type in halves. The page is A4.
_PAGE = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1418" w:bottom="1418" w:left="1418" '
    'w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
)
_TEXT_AREA = (9070, 13000)
_INDENT = 480
_HEADING_SIZES = (32, 27, 24, 22, 22, 22)
_MARK = '<w:shd w:val="clear" w:color="auto" w:fill="FFE699"/>'
_CODE = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="18"/>'
_LINK = '<w:color w:val="0563C1"/><w:u w:val="single"/>'
_CENTRED = '<w:jc w:val="center"/>'
_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")
_BORDERS = "".join(f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="auto"/>' for side in _SIDES)
_STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Cambria" w:hAnsi="Cambria"/><w:sz w:val="22"/></w:rPr>'
    '</w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="120"/></w:pPr></w:pPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>'
) + "".join(
    f'<w:style w:type="paragraph" w:styleId="Heading{level}"><w:name w:val="heading {level}"/>'
    '<w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/><w:pPr><w:keepNext/><w:spacing w:before="240"/>'
    f'<w:outlineLvl w:val="{level - 1}"/></w:pPr><w:rPr><w:b/><w:sz w:val="{size}"/></w:rPr></w:style>'
    for level, size in enumerate(_HEADING_SIZES, 1)
)


def write(pages: Iterable[PageResult]) -> bytes:
    writer = _Writer()
    body = "".join(writer.block(block, page) for page in pages for block in page.blocks)
    return writer.file.finished((body or "<w:p/>") + _PAGE, styles=_STYLES, comments="".join(writer.comments))


class _Writer:
    def __init__(self) -> None:
        self.file = WordFile()
        self.comments: list[str] = []

    def block(self, block: FlatBlock, page: PageResult) -> str:
        """An item's marker is text, since Word would count for itself."""
        marker = "" if block.marker is None else _text(block.marker or "•") + "<w:r><w:tab/></w:r>"
        hanging = f' w:hanging="{_INDENT}"' if marker else ""
        indent = f'<w:ind w:left="{_INDENT * block.depth}"{hanging}/>' if block.depth else ""
        match leaf := block.leaf:
            case Paragraph() | Caption() | Footnote():
                return _paragraph(marker + self._runs(spans_of(leaf), page), indent)
            case Heading():
                style = f'<w:pStyle w:val="Heading{min(max(leaf.level, 1), len(_HEADING_SIZES))}"/>'
                return _paragraph(marker + self._runs(leaf.spans, page), style + indent)
            case Display() | Figure():
                return _paragraph(marker + self._runs(spans_of(leaf), page), indent + _CENTRED)
            case Code():
                lines = (_as_typed(line, _CODE) for line in lines_of(leaf))
                return _paragraph(marker + "<w:r><w:br/></w:r>".join(lines), indent)
            case Table():
                picture = _paragraph(self._run(leaf.picture, page), _CENTRED) if leaf.picture else ""
                return (marker and _paragraph(marker, indent)) + self._table(leaf, page) + picture
            case Failure():
                return _paragraph(_text(failure_of(leaf), _MARK))
            case Furniture():
                return ""
            case _:
                assert_never(leaf)

    def _table(self, table: Table, page: PageResult) -> str:
        """An empty paragraph follows it, or Word would join it to the next table."""
        if not (slots := table.slots()):
            return ""
        grid = f'<w:gridCol w:w="{_TEXT_AREA[0] // width_of(slots[0])}"/>' * width_of(slots[0])
        rows = ("".join(self._cell(slot, page) for slot in row) for row in slots)
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>{_BORDERS}</w:tblBorders></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl><w:p/>"
        )

    def _cell(self, slot: Slot, page: PageResult) -> str:
        cell, is_continued = slot
        across = f'<w:gridSpan w:val="{cell.column_span}"/>' * (cell.column_span > 1)
        down = f'<w:vMerge w:val="{"continue" if is_continued else "restart"}"/>' * (cell.row_span > 1)
        runs = "" if is_continued else self._runs(cell.spans, page)
        return f"<w:tc><w:tcPr>{across}{down}</w:tcPr>{_paragraph(runs)}</w:tc>"

    def _runs(self, spans: Iterable[Span], page: PageResult) -> str:
        return "".join(self._run(run, page) for run in printed_runs(spans))

    def _run(self, run: Run, page: PageResult) -> str:
        match run:
            case Text() if (run.link or run.struck) and run.text.endswith(" "):  # whose line would run on
                return self._run(run.with_text(run.text.rstrip(" ")), page) + _text(" ")
            case Text():
                style = "<w:b/>" * run.bold + "<w:i/>" * run.italic + "<w:strike/>" * run.struck
                address = address_of(run)
                return (
                    self.file.hyperlink(address, _text(run.text, style + _LINK)) if address else _text(run.text, style)
                )
            case Formula():
                return self._formula(run)
            case Picture():
                width, height = size_of(run, page, (_TEXT_AREA[0] / 20, _TEXT_AREA[1] / 20))
                return self.file.picture(run.png, "png", 20 * width, 20 * height)
            case _:
                assert_never(run)

    def _formula(self, formula: Formula) -> str:
        latex = latex_of(replace(formula, numbers=()))
        try:
            written = equation(latex, "center" if formula.display else None)
        except UnrenderError as error:
            return self._commented(_text(latex, _MARK), f"This is left as LaTeX: {error}")
        if not is_doubtful(formula):
            return written
        doubt = f"Check this formula, from page {formula.page}: its confidence is only {formula.confidence:.2f}."
        return self._commented(written.replace("</w:rPr>", _MARK + "</w:rPr>"), doubt)

    def _commented(self, runs: str, comment: str) -> str:
        number = f'w:id="{len(self.comments)}"'
        self.comments.append(f'<w:comment {number} w:author="unrender">{_paragraph(_text(comment))}</w:comment>')
        reference = f"<w:r><w:commentReference {number}/></w:r>"
        return f"<w:commentRangeStart {number}/>{runs}<w:commentRangeEnd {number}/>{reference}"


def _paragraph(runs: str, properties: str = "") -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def _text(text: str, properties: str = "") -> str:
    return _as_typed(one_line(text), properties)


def _as_typed(text: str, properties: str) -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'
