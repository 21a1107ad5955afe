import pytest

TURNED = r"""\documentclass{article}\usepackage{graphicx}\pagestyle{empty}
\usepackage[paperwidth=8cm,paperheight=12cm,margin=1cm]{geometry}
\begin{document}\noindent\rotatebox{%d}{\parbox{5cm}{The greenhouse was visited each morning, and \emph{every} tray was
weighed before it was watered at the naïve gardener's wish.}}\end{document}"""


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_on_its_side_is_read_from_its_text_layer_and_its_boxes_lie_as_it_came(reader, compile_latex, degrees):
    document = reader.read_document(compile_latex(TURNED % degrees))
    (page,), (block,) = document.pages, document.blocks
    assert "and *every* tray" in document.markdown and "naïve gardener’s" in document.markdown
    assert all(span.confidence is None for span in block.leaf.spans)
    left, top, right, bottom = block.box
    assert page.size == pytest.approx((227, 340), abs=1) and (left, top) == pytest.approx((29, 29), abs=12)
    assert (bottom - top if degrees % 180 else right - left) == pytest.approx(142, abs=3)


BESIDE = r"""\documentclass{article}\usepackage{graphicx}\pagestyle{empty}
\usepackage[paperwidth=13cm,paperheight=11cm,margin=1cm]{geometry}
\begin{document}\noindent\parbox{6cm}{%s}\hfill\parbox{4cm}{\rotatebox{%d}{\parbox{8cm}{%s}}}\end{document}"""
PROSE = "The greenhouse was visited each morning, and every tray was weighed before it was watered. " * 4
ROWS = [
    ["Plant", "Height", "Leaves", "Soil"],
    ["Barley", "12.5", "14", "loam"],
    ["Clover", "3.25", "60", "sand"],
    ["Fennel", "41.0", "22", "clay"],
]


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_table_on_its_side_beside_a_column_of_prose_is_read_whole(reader, compile_latex, degrees):
    head, *body = (" & ".join(row) + r"\\" for row in ROWS)
    table = rf"\tabcolsep14pt\begin{{tabular}}{{lrrl}}\hline {head}\hline {''.join(body)}\hline\end{{tabular}}"
    prose, found = reader.read_document(compile_latex(BESIDE % (PROSE, degrees, table))).blocks
    assert (prose.text, found.rows) == (PROSE.strip(), ROWS)
    assert found.box[0] > prose.box[2]


def test_a_paragraph_on_its_side_beside_another_is_not_lost_as_furniture(reader, compile_latex):
    aside = "Seedlings that had wilted by noon were set apart, counted, and moved to the shade of the north wall. " * 2
    document = reader.read_document(compile_latex(BESIDE % (PROSE, 90, aside)))
    assert [block.text for block in document.blocks] == [PROSE.strip(), aside.strip()]
