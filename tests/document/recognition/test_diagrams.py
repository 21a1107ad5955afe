import numpy as np
import pytest
from PIL import Image

from unrender.document.recognition.diagrams import has_arrow
from unrender.inputs.pages import Pages

ARROW = r"\Bigg\downarrow"
OTHERS = (
    r"\int\oint\Bigg(\Bigg\lfloor\Bigg\{\Bigg\langle\Bigg/\Bigg|\;\sqrt{\frac{a}{b}}\;\downarrow\xrightarrow{\qquad}"
)


@pytest.fixture(scope="module")
def pages(compile_latex):
    boxes = "".join(rf"\shipout\hbox{{$\displaystyle {formula}$}}" for formula in (ARROW, OTHERS))
    source = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    size = r"\pdfpagewidth=200pt\pdfpageheight=60pt\pdfhorigin=20pt\pdfvorigin=15pt"
    with Pages(compile_latex(source + size + boxes + r"\end{document}")) as opened:
        return list(opened)


@pytest.mark.parametrize(("angle", "found"), [(0, True), (180, True), (50, True), (-130, True), (90, False)])
def test_a_long_arrow_is_found_unless_it_is_level(pages, angle, found):
    turned = pages[0].image.convert("L").rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert has_arrow(np.asarray(turned), 10 * pages[0].scale) is found


def test_the_tall_signs_of_a_formula_are_no_arrows(pages):
    assert not has_arrow(pages[1].pixels, 10 * pages[1].scale)
