import json
import lzma
import re
from random import Random
from xml.etree import ElementTree

import pytest

from unrender.errors import LatexError
from unrender.synthesis.web.tables import Tables
from unrender.synthesis.web.tables.tabular import grid_of

SPANNED = r"""\begin{tabular}{l*{2}{c}} \toprule \multirow{2}{*}{Name} & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3}
& $\alpha^2$ & \makecell{a\\b} \\ \midrule \textbf{A \& B} & $<1$ & $\frac{1}{2}$ \\ C & 3 & 4 \\ \bottomrule
\end{tabular}"""


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    text = "Salt & pepper were weighed before every single meal of the week. Then $a<b+1$ held."
    for name, line in (("passages/some", {"text": text}), ("structures/tables", {"document": "a", "latex": SPANNED})):
        path = data / f"{name}.jsonl.xz"
        path.parent.mkdir()
        path.write_bytes(lzma.compress(json.dumps(line).encode()))
    return Tables(data)


def cells(latex):
    return [(top, left, cell.html, cell.rows, cell.columns) for top, left, cell in grid_of(latex, 20, True).placed()]


def test_every_table_is_well_formed_and_its_cells_tile_a_rectangle(tables):
    for seed in range(400):
        rng = Random(seed)
        max_rows = rng.randint(2, 30)
        html = tables.html(rng, rng.uniform(18, 90), max_rows)
        html = html[: html.index("<style>")] + html.partition("</style>")[2]
        table = ElementTree.fromstring(re.sub("&e[mn]sp;", " ", html.replace("<br>", "<br/>")))
        assert 2 <= len(table.findall("*/tr")) <= max_rows
        widths = set()
        for part in table:
            taken = set()
            for top, row in enumerate(part):
                assert len(row), seed
                for cell in row:
                    left = next(left for left in range(99) if (top, left) not in taken)
                    down, across = range(int(cell.get("rowspan", 1))), range(int(cell.get("colspan", 1)))
                    covered = {(top + y, left + x) for y in down for x in across}
                    assert not covered & taken, seed
                    taken |= covered
            width = 1 + max(left for _, left in taken)
            assert taken == {(top, left) for top in range(len(part)) for left in range(width)}, seed
            widths.add(width)
        assert len(widths) == 1 and 2 <= widths.pop() <= 16


def test_a_seed_gives_one_table(tables):
    assert tables.html(Random(1), 40, 12) == tables.html(Random(1), 40, 12) != tables.html(Random(2), 40, 12)


def test_a_tabular_keeps_its_spans_and_its_text():
    assert len(grid_of(SPANNED, 20, True).head) == 2
    assert cells(SPANNED)[:7] == [
        (0, 0, "Name", 2, 1),
        (0, 1, "Score", 1, 2),
        (1, 1, "<i>α</i><sup>2</sup>", 1, 1),
        (1, 2, "a<br>b", 1, 1),
        (2, 0, "<b>A &amp; B</b>", 1, 1),
        (2, 1, "&lt;1", 1, 1),
        (2, 2, r'<span class="tex">\frac {1}{2}</span>', 1, 1),
    ]


def test_a_heading_typed_as_two_rows_is_one_row():
    latex = r"\begin{tabular}{ll} Star & Mass \\ & (kg) \\ \hline Sun & 2 \end{tabular}"
    assert cells(latex)[:3] == [(0, 0, "Star", 1, 1), (0, 1, "Mass<br>(kg)", 1, 1), (1, 0, "Sun", 1, 1)]


def test_a_label_spans_the_blanks_under_it_unless_a_rule_parts_them():
    latex = r"\begin{tabular}{ll} A & B \\ \hline C & 1 \\ RULE & 2 \end{tabular}"
    assert (1, 0, "C", 2, 1) in cells(latex.replace("RULE", ""))
    assert (1, 0, "C", 1, 1) in cells(latex.replace("RULE", r"\hline"))


@pytest.mark.parametrize("row", [r"\unknown & 1", "1 & 2 & 3", "$x & 1", r"\multirow{-2}{*}{a} & 1"])
def test_a_tabular_that_is_not_understood_is_refused(row):
    with pytest.raises(LatexError):
        grid_of(rf"\begin{{tabular}}{{ll}} a & b \\ {row} \end{{tabular}}", 20, True)
