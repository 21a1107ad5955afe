import numpy as np
import pypdfium2
import pytest

ROWS = [
    ("Village", "Homes", "Wells", "Mills"),
    *((name, f"{n}40", f"1{n}", f"{n}") for n, name in enumerate("Ashford Brook Combe Dale Elmley Fenton".split(), 1)),
]
PIPES = "".join(f"| {' | '.join(row)} |\n" for row in ROWS[1:])
EDGES = (50, 150, 200, 250, 300)


def words(rows):
    cells = ((x + 6, 340 - 15 * n, text) for n, row in enumerate(rows) for x, text in zip(EDGES, row, strict=False))
    return "0 g " + "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET " for x, y, text in cells)


def grid(count):
    levels = [351 - 15 * n for n in range(count + 1)]
    across = "".join(f"{EDGES[0]} {y} m {EDGES[-1]} {y} l S " for y in levels)
    return across + "".join(f"{x} {levels[0]} m {x} {levels[-1]} l S " for x in EDGES)


@pytest.mark.parametrize("is_pictured", [False, True])
@pytest.mark.parametrize("dashes", ["[3 1.5] 0", "[2 1] 0", "[0.7 1.4] 0"])
def test_dashed_lines_leave_nothing_in_the_cells(reader, drawn_pdf, dashes, is_pictured):
    pdf = drawn_pdf(f"0.7 w {dashes} d {grid(len(ROWS))} {words(ROWS)}")
    source = pypdfium2.PdfDocument(pdf)[0].render(2.5).to_pil() if is_pictured else pdf
    assert PIPES in (markdown := reader.read_document(source).markdown) and "![" not in markdown


def test_neither_a_heavy_wall_nor_an_empty_cells_shade_is_a_letter(reader, drawn_pdf):
    rows = [*ROWS, ("Total", "", "", "")]
    content = f"0.72 g 50 231 250 15 re f 0.5 w {grid(len(rows))} 2 w 200 351 m 200 261 l S {words(rows)}"
    assert PIPES + "| Total |  |  |  |" in reader.read_document(drawn_pdf(content)).markdown


def test_no_cell_reaches_across_a_rule_whatever_the_network_says(reader, drawn_pdf, monkeypatch):
    def in_pairs(cells, *_):
        return [np.concatenate(cells[4:9:4]), *cells[:4], *cells[5:8], *cells[9:]]

    monkeypatch.setattr("unrender.document.layout.tables.find.with_group_headings_apart", in_pairs)
    assert PIPES in reader.read_document(drawn_pdf(f"0.5 w {grid(len(ROWS))} {words(ROWS)}")).markdown
