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
