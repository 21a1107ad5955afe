import numpy as np
import pytest

from unrender.metrics.exact import exact, layouts
from unrender.metrics.match import match
from unrender.render.raster import render

# label, prediction, Exact
PAIRS = [
    (r"x^2_i", r"x_{i}^{2}", True),
    (r"a\,b\quad c", "abc", True),
    (r"1.5,a/b", r"1\text{.}5\text{,}a\text{/}b", True),
    (
        r"\begin{gathered}\frac ab\\ cdefg\end{gathered}",
        r"\begin{gathered}\frac ab\\ c\,de\qquad fg\end{gathered}",
        True,
    ),
    ("a+b", "a-b", False),
    ("ab", "ba", False),
    ("x^a", "x_a", False),
    ("x^a", "xa", False),
    ("x", r"\mathrm{x}", False),
    (r"\overline{ab}c", r"\overline{abc}", False),
    (r"\sqrt{a}b", r"\sqrt{ab}", False),
    (r"\overline{a}", "a", False),
]


def test_exact_ignores_horizontal_space_and_nothing_else():
    labels, predictions, expected = zip(*PAIRS, strict=True)
    assert tuple(map(exact, layouts(labels), layouts(predictions))) == expected


def table(body, name="pmatrix", columns=""):
    return rf"\begin{{{name}}}{columns}{body}\end{{{name}}}"


def fenced(body, columns, left="(", right=")"):
    return rf"\left{left}{table(body, 'array', '{' + columns + '}')}\right{right}"


TABLES = [
    (table("1&23"), table("12&3"), False),
    (table(r"1&\\&2"), table(r"&1\\2&"), False),
    (table(r"1&\\2&"), table(r"1&\\&2"), False),
    (table(r"1&-2\\3&4"), table(r"1-2\\3&4"), False),
    (table(r"1&2x>0\\0&x", "cases"), table(r"12&x>0\\0&x", "cases"), False),
    (fenced(r"\hline 1&23\\\hline", "c|c"), fenced(r"\hline 12&3\\\hline", "c|c"), False),
    (table(table("1&23") + "&4"), table(table("12&3") + "&4"), False),
    (table(r"-1&a\,b\\&^2x"), table(r"-1\;&ab&\\ \,&^2x&~"), True),
    (table(r"1&\\&2"), fenced(r"&1&&\\&&&2\\", "rrrr"), True),
    (table(r"1&2\\3&4"), table(r"1\quad2\\3\quad4"), True),
    (table(r"0&\substack{a\\b}&1\\2&&3"), table(r"0&\substack{a\\b}&1\\2&3"), False),
    (table(r"\dfrac{f}{f},&x>0", "cases"), fenced(r"\dfrac{f}{f},&x>0", "ll", r"\{", "."), True),
    (table(r"a&=b\\&+c", "aligned"), table(r"&a=b\\+c", "aligned"), True),
    (table(r"a&{~=~}&b\\&&+c", "array", "{rcl}"), table(r"a=b\\+c", "gathered"), True),
    (fenced(r"\multicolumn{2}{c}{a}\\b&c", "cc"), fenced(r"a\\b&c", "cc"), True),
]


def test_exact_sees_a_tables_cells_but_not_its_alignment_or_environment():
    labels, predictions, expected = zip(*TABLES, strict=True)
    golds, owns = layouts(labels), layouts(predictions)
    assert tuple(map(exact, golds, owns)) == tuple(map(exact, owns, golds)) == expected


def columns(text):
    """A picture whose columns are blank (space), or inked at the top (t) or the bottom (b); n is t with noise."""
    shapes = {" ": [], "t": range(10), "b": range(10, 20), "n": range(14), "N": range(15)}
    picture = np.full((20, len(text)), 255, np.uint8)
    for x, shape in enumerate(text):
        picture[list(shapes[shape]), x] = 128
    return picture


@pytest.mark.parametrize(
    ("gold", "predicted", "plain", "without_blanks"),
    [
        ("tttttttt", "ttbbbbtt", True, True),
        ("tttttttt", "tbbbbbtt", False, False),
        ("tttttt", "nnnnnn", True, True),
        ("tttttt", "NNNNNN", False, False),
        ("tttt", "ttbbbbbbbbbtt", True, True),
        ("tt    tt", "tttt", True, True),
        ("tt     tt", "tttt", False, True),
        ("ttttt", "", False, False),
    ],
)
def test_match_fails_on_five_unequal_gold_columns(gold, predicted, plain, without_blanks):
    assert match(columns(gold), columns(predicted)) == plain
    assert match(columns(gold), columns(predicted), ignore_blank=True) == without_blanks


def test_match_tells_real_formulas_apart():
    gold, same, other = render([r"{a\over b}+W", r"\frac{a}{b}+W", r"\frac{a}{b}+i"])
    assert match(gold, same)
    assert not match(gold, other)
