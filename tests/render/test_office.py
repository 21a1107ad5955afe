import pytest

from unrender import UnrenderError
from unrender.errors import LatexError
from unrender.latex.normalise import normal_form
from unrender.render import office
from unrender.render.starmath import StarMathWriter


@pytest.mark.parametrize(
    ("latex", "from_word", "written"),
    [
        (r"f(\alpha)", False, r"{ f \( %ialpha \) }"),
        (r"f(\alpha)", True, "{ f left ( { \u03b1 } right ) }"),
        (r"=x=", False, "{ {} = x = {} }"),
        (r"\text{in}", False, '{ "in" }'),  # bare, it would be a sign
        (r"\sum_{k}x_{k}", False, "{ {sum csub { k } {}} {x} rsub { k } }"),
    ],
)
def test_starmath(latex, from_word, written):
    assert StarMathWriter(from_word).row(normal_form(latex)) == written


@pytest.mark.parametrize("latex", [r"\mathfrak{g}", r"\tfrac{1}{2}", r"a\big|", r'\text{"}'])
def test_what_would_not_show_as_its_label_says_is_refused(latex):
    with pytest.raises(LatexError):
        StarMathWriter(False).row(normal_form(latex))


def test_each_picture_keeps_its_index_and_its_own_size():
    formulas = ["x", r"\mathfrak{g}", "x+x+x+x<x", r"\frac{x}{x}", "+".join("x" * 90), "x"]
    sizes = {index: pixels.shape for index, pixels in office.draw(formulas, "office", [40] * 5 + [80])}
    assert list(sizes) == [0, 2, 3, 5]
    assert sizes[0] == pytest.approx((19, 19), abs=4)
    assert sizes[5] == pytest.approx((38, 38), abs=7)
    assert sizes[2][1] > 8 * sizes[0][1]
    assert sizes[3][0] > 3 * sizes[0][0]


def test_without_libreoffice_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnrenderError, match="apt-get install libreoffice"):
        list(office.draw(["x"], "office", [20]))
