"""A document's tables alone, as CSV or as a workbook. No cell becomes a formula."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from unrender.document.model.blocks import Block, Caption, Environment, List, Table
from unrender.document.model.page import PageResult
from unrender.errors import UnrenderError
from unrender.writers import csv_file
from unrender.writers.manuscript.heads import caption_head
from unrender.writers.text import TextCell, cells_of, rows_of

_NUMBER = re.compile(r"(\$?)(?P<sign>[-−+]?)(?P<whole>0|[1-9][0-9]*)(?:\.(?P<decimals>[0-9]+))?(?P<share>\\?%)?\1")
_MOST_DIGITS = 15  # that a spreadsheet keeps
_LONGEST_CELL, _LONGEST_NAME = 32767, 24  # characters; a sheet's name may have 31, with what makes it unique
_WIDTHS = (8, 50)  # of a column, in characters
_CREATED = datetime(2000, 1, 1)  # so that the same tables give the same bytes


class _Number(NamedTuple):
    plain: str  # with ASCII's minus, and without dollars
    value: float
    format: str  # which shows the digits as they are printed


def csv(pages: Iterable[PageResult]) -> bytes:
    """An empty line parts the tables."""
    rows = [row for _, table in _tables(pages) for row in (*rows_of(table), [])]
    return csv_file.encoded(map(_harmless, row) for row in rows[:-1])


def xlsx(pages: Iterable[PageResult]) -> bytes:
    """A sheet for each table, with a doubtful one's picture beside it."""
    import xlsxwriter

    tables, file, taken = _tables(pages), io.BytesIO(), set[str]()
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    book.set_properties({"created": _CREATED})

    @cache
    def style(is_header: bool, format: str) -> Any:
        return book.add_format({"bold": is_header, "num_format": format, "text_wrap": True, "valign": "top"})

    for name, table in tables:
        sheet, cells = book.add_worksheet(_unique(name, taken)), cells_of(table)
        for cell in cells:
            number = _number(cell.text)
            look = style(cell.is_header, number.format if number else "@")
            if cell.row_span > 1 or cell.column_span > 1:
                last = cell.row + cell.row_span - 1, cell.column + cell.column_span - 1
                sheet.merge_range(cell.row, cell.column, *last, "", look)
            if number:
                sheet.write_number(cell.row, cell.column, number.value, look)
            elif cell.text:
                sheet.write_string(cell.row, cell.column, _fitting(cell.text), look)
        for column, width in enumerate(widths := _widths(cells)):
            sheet.set_column(column, column, width)
        if picture := table.picture:
            shown = {"image_data": io.BytesIO(picture.png), "description": "The table as it is printed"}
            sheet.insert_image(0, len(widths) + 1, "table.png", shown)
    book.close()
    return file.getvalue()


def _tables(pages: Iterable[PageResult]) -> list[tuple[str, Table]]:
    if found := [named for page in pages for named in _named(page.tree, f"Page {page.number}")]:
        return found
    raise UnrenderError("no table was found")


def _named(blocks: Iterable[Block], name: str) -> Iterator[tuple[str, Table]]:
    """Yield the tables, each with the name and number in its caption if it has one."""
    for block in blocks:
        if isinstance(block, Table) and block.slots():
            yield name, block
        elif isinstance(block, List):
            yield from _named((inner for item in block.items for inner in item.blocks), name)
        elif isinstance(block, Environment):
            heads = (caption_head(inner.spans) for inner in block.blocks if isinstance(inner, Caption))
            yield from _named(block.blocks, next((f"{head.name} {head.number}" for head in heads if head), name))


def _unique(name: str, taken: set[str]) -> str:
    name = found = name[:_LONGEST_NAME]
    count = 1
    while found.casefold() in taken:
        found = f"{name} ({(count := count + 1)})"
    taken.add(found.casefold())
    return found


def _number(text: str) -> _Number | None:
    """Only a plain decimal is one. `007`, `1,200` and `3-4` are not, as a number would show or mean another thing."""
    if not (found := _NUMBER.fullmatch(text)) or len(found["whole"] + (found["decimals"] or "")) > _MOST_DIGITS:
        return None
    plain, share = re.sub(r"[$\\]", "", text).replace("−", "-"), "%" * bool(found["share"])
    format = "+" * (found["sign"] == "+") + ("0." + "0" * len(found["decimals"] or "")).rstrip(".") + share
    return _Number(plain, float(plain.replace("%", "e-2")), format)


def _harmless(text: str) -> str:
    """An apostrophe keeps a cell from being run. A number or a lone sign needs none."""
    if number := _number(text):
        return number.plain
    return "'" * bool(len(text) > 1 and csv_file.STARTS_A_FORMULA.match(text)) + text


def _fitting(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        raise UnrenderError(f"a cell has over {_LONGEST_CELL:,} characters, which a workbook cannot hold; use .csv")
    return text


def _widths(cells: list[TextCell]) -> list[int]:
    widths = [_WIDTHS[0]] * max(cell.column + cell.column_span for cell in cells)
    for cell in cells:
        widths[cell.column] = max(widths[cell.column], min(len(cell.text) // cell.column_span + 2, _WIDTHS[1]))
    return widths
