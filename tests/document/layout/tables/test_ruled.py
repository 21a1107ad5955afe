import pytest

from unrender.inputs.pages import Pages

PAGE = r"""\documentclass{article}\usepackage{times}\pagestyle{empty}\begin{document}
The table below lists what we measured on each day of the week.

\medskip\begin{tabular}{|l|p{25mm}|c|}\hline Day&Remark&Area\\\hline
one&the plate was still a little wet&$x^2$\\\hline two&&$\pi r^2$\\\hline\end{tabular}
\end{document}"""


@pytest.mark.parametrize("has_text_layer", [True, False])
def test_a_cell_with_a_border_may_have_several_lines_or_none(reader, compile_latex, has_text_layer):
    with Pages(pdf := compile_latex(PAGE)) as pages:
        text = reader.read_document(pdf if has_text_layer else pages.load(1).image).markdown
    assert "| one | the plate was still a little wet | $x^{2}$ |\n| two |  | $\\pi r^{2}$ |" in text
