"""A page gives the same text in a frame, under a watermark, with numbered lines, or on its side."""

import pytest
from PIL import ImageDraw

from unrender.inputs.pages import Pages

TEXT = (
    "A function $f$ is called even if $f(-x)=f(x)$ holds for every point of its domain, and the sum of two such "
    "functions is even again, as anyone can see at once. The product of two odd ones is even too, and a square "
    "such as $y=x^2$ is the example that most people think of when they come to hear of this notion. More of them"
    " will come up in the next chapter, where we turn to the study of waves, and then once more in the exercises "
    "at its end."
)
PAGE = r"\documentclass{article}\usepackage{graphicx,xcolor}%s\begin{document}%s\end{document}"
DRAFT = r"\put(200,-190){\rotatebox{45}{\color{black!30}\Huge DRAFT}}"
RULER = "".join(rf"\put(112,-{120 + 11 * n}){{\scriptsize\underline{{{n}}}}}" for n in range(1, 30))


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", rf"\noindent\fcolorbox{{blue}}{{blue!8}}{{\parbox{{11cm}}{{{TEXT}}}}}"),
        (rf"\AddToHook{{shipout/background}}{{{DRAFT}}}", TEXT),
        (r"\usepackage{lineno}\linenumbers", TEXT),
        (rf"\AddToHook{{shipout/background}}{{{RULER}}}", TEXT),
        (r"\pdfpageattr{/Rotate 90}", TEXT),
    ],
    ids=["framed", "watermark", "numbered lines", "ruler", "sideways"],
)
def test_the_text_is_that_of_the_plain_page(reader, compile_latex, preamble, body):
    found = reader.read_document(compile_latex(PAGE % (preamble, body))).markdown
    assert found.strip() == TEXT.replace("x^2", "x^{2}")


def test_the_numbers_of_exercises_are_kept(reader, compile_latex):
    items = "".join(rf"\item[{n}] Find all the whole numbers that divide this one." for n in range(1, 7))
    found = reader.read_document(compile_latex(PAGE % ("", rf"\begin{{itemize}}{items}\end{{itemize}}"))).markdown
    assert [paragraph[:10] for paragraph in found.strip().split("\n\n")] == [f"{n} Find all" for n in range(1, 7)]


def test_the_edge_of_a_scanned_leaf_is_left_out(reader, compile_latex):
    with Pages(compile_latex(PAGE % (r"\pagestyle{empty}", rf"{TEXT}\[a+b=c\]{TEXT}"))) as pages:
        scan = pages.load(1).image.convert("L")
    plain = reader.read_document(scan).markdown
    ImageDraw.Draw(scan).rectangle((scan.width - 22, scan.height // 8, scan.width - 14, scan.height // 3), 90)
    assert reader.read_document(scan).markdown == plain


@pytest.mark.parametrize(("dots", "kept"), [(r"\quad.\quad.\quad.\quad.\quad.\quad.", ""), (r"+\ldots", r"+\ldots")])
def test_dots_that_lead_to_a_number_are_left_out(reader, compile_latex, dots, kept):
    body = rf"{TEXT}\begin{{equation}}a+b=c{dots}\end{{equation}}{TEXT}"
    (display,) = (own for own in reader.read_document(compile_latex(PAGE % ("", body))).formulas if own.display)
    assert (display.latex, display.number) == ("a+b=c" + kept, "1")


def test_a_column_of_numbers_within_the_body_is_kept(reader, compile_latex):
    numbers = r"\\".join(map(str, range(101, 125)))
    found = reader.read_document(compile_latex(PAGE % ("", rf"{TEXT}\begin{{center}}{numbers}\end{{center}}{TEXT}")))
    assert "112" in found.markdown
