import csv
import io

import openpyxl
import pytest
from msgspec.structs import replace

from unrender import UnrenderError
from unrender.document.model.blocks import Caption, Cell, Environment, Place, Table
from unrender.document.model.spans import Formula, Text
from unrender.writers import spreadsheets

AT = {"places": (Place(1, (0, 0, 9, 9)),)}
TEXTS = [
    "=1+1",
    "@SUM(A1)",
    "+cmd|' /C calc'!A0",
    "-2+3",
    "{=A1}",
    "https://example.org",
    "007",
    "1,200",
    "1" * 16,
    "-",
]


def row(*texts):
    return tuple(Cell((Text(text),)) for text in texts)


def with_tables(page, *blocks):
    return [replace(page, tree=blocks)]


def workbook(pages):
    return openpyxl.load_workbook(io.BytesIO(spreadsheets.xlsx(pages)))


def test_in_a_workbook_text_stays_text_and_a_number_keeps_its_digits(page_of):
    maths = Cell((Formula(latex=r"-1.5\%", page=1, box=(0, 0, 9, 9), confidence=1),))
    table = Table((row(*TEXTS), (*row("0.50", "−3", "+38%"), maths)), **AT)
    texts, numbers = workbook(with_tables(page_of(), table)).active.rows
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in texts] == [(text, "s", None) for text in TEXTS]
    shown = [(cell.value, cell.number_format) for cell in numbers[:4]]
    assert shown == [(0.5, "0.00"), (-3, "0"), (0.38, "+0%"), (-0.015, "0.0%")]


def test_each_table_is_a_sheet_with_its_merged_cells_and_its_picture(page_of):
    head = Cell((Text("Crop"),), 2, 1, True), Cell((Text("=Mass"),), 1, 2, True)
    merged = Table((head, row("a", "b"), (Cell((Text("7"),), 9),)), picture=page_of().tree[-1].picture, **AT)
    captioned = Environment("table", (Caption((Text("Table 2: Crops"),), **AT), merged))
    plain = Table((row("x"),), **AT)
    book = workbook(with_tables(page_of(), captioned, plain, plain))
    assert book.sheetnames == ["Table 2", "Page 1", "Page 1 (2)"]
    sheet = book["Table 2"]
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A1:A2", "B1:C1"]
    assert list(sheet.values) == [("Crop", "=Mass", None), (None, "a", "b"), (7, None, None)]
    assert (sheet["B1"].data_type, sheet["B1"].font.bold, len(sheet._images)) == ("s", True, 1)


def test_no_cell_of_a_csv_file_is_run(page_of):
    tables = Table((row(*TEXTS),), **AT), Table((row("−3", "é"),), **AT)
    written = spreadsheets.csv(with_tables(page_of(), *tables)).decode("utf-8-sig")
    quoted = ["'" + text for text in TEXTS[:4]]
    assert list(csv.reader(io.StringIO(written))) == [quoted + TEXTS[4:], [], ["-3", "é"]]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_document_without_a_table_is_an_error_and_no_file(cli, fake_pages, tiff_of, tmp_path, suffix):
    fake_pages.change = lambda page: replace(page, tree=page.tree[:2])
    (source := tmp_path / "a.tiff").write_bytes(tiff_of(1))
    status, _, errors = cli("--document", source, "-o", tmp_path / f"a{suffix}")
    assert (status, "no table was found" in errors, list(tmp_path.iterdir())) == (1, True, [source])


def test_a_cell_that_a_workbook_would_cut_short_is_refused(page_of):
    with pytest.raises(UnrenderError, match="32,767"):
        spreadsheets.xlsx(with_tables(page_of(), Table((row("a" * 40_000),), **AT)))
