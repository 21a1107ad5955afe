"""A matrix's upright rules come from its picture."""

import pytest

from unrender import Reader
from unrender.latex.token_tables import tables
from unrender.render.raster import render
from unrender.runtime.manifest import SHIPPED

BLOCKS = r"0&0&-1&7&2\\ %s4&0&5&1&3\\ 1&8&-4&6&0"


@pytest.fixture(scope="module")
def reader():
    return Reader(SHIPPED)


@pytest.mark.parametrize("columns", ["c|cccc", "cc|ccc", "ccc|cc", "cccc|c", "c|ccc|c"])
def test_a_rule_stands_between_the_columns_where_it_was_drawn(reader, columns):
    latex = rf"\left[\begin{{array}}{{{columns}}}" + BLOCKS % r"\hline" + r"\end{array}\right]"
    assert reader.read(render([latex])[0]).latex == latex


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{bmatrix}" + BLOCKS % "" + r"\end{bmatrix}",
        r"\begin{pmatrix}|a|&|b|\\ |c|&|d|\\ |x|&|y|\end{pmatrix}",
        r"\begin{vmatrix}1&1\\ 1&1\end{vmatrix}\begin{vmatrix}a&b\\ c&d\end{vmatrix}",
    ],
)
def test_brackets_bars_and_ones_are_no_rules(reader, latex):
    assert reader.read(render([latex])[0]).latex == latex


def test_a_tables_cells_leave_out_its_column_letters_and_the_cells_of_another():
    tokens = r"\begin{array} a & \begin{cases} b & c } \\ \frac{ d }{ e } }{ column:c column:c }".split()
    (rows,) = tables(tokens, [r"\begin{array}"])
    cells = [["".join(tokens[cell.start : cell.stop]) for cell in row] for row in rows]
    assert cells == [["a", r"\begin{cases}b&c}"], [r"\frac{d}{e}"]]
