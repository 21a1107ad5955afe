"""A tagged PDF's own structure, as a browser writes it."""

import numpy as np
import pytest

from unrender.document.layout.network import judge as judging
from unrender.document.layout.network.answers import ROLES, Relation
from unrender.document.prepare.page import prepare
from unrender.inputs.pages import Pages

PROSE = "The river carries sand towards the harbour every spring, and nobody has measured how much of it stays. " * 3
HTML = f"""<body style="font: 11pt 'Liberation Serif'; margin: 60pt"><h2 style="font: inherit">Qualms</h2><p>{PROSE}</p>
<table cellpadding=6><tr><th>W</th><th>X</th></tr><tr><td><p>Y</p></td><td>Z</td></tr></table>
<ul><li>K<b>J</b></li></ul>"""


def printed(browser, is_tagged):
    with browser.new_page() as shown:
        shown.set_content(HTML)
        with Pages(shown.pdf(tagged=is_tagged), 1) as opened:
            return opened.load(1)


@pytest.fixture(scope="module")
def page(browser):
    return printed(browser, True)


def test_each_glyph_has_its_kind_and_its_place_in_the_tree(page):
    tags = {glyph.text: glyph.tag for glyph in page.glyphs}
    assert [tags[letter].kind for letter in "QTWXYZKJ"] == ["H2", "P", "TH", "TH", "TD", "TD", "LI", "LI"]
    assert len({tags[letter].block for letter in "QTWXYZKJ"}) == 7
    assert tags["W"].row == tags["X"].row != tags["Y"].row == tags["Z"].row
    assert tags["W"].table == tags["Z"].table != tags["T"].table == -1


def test_a_file_without_tags_has_none(browser):
    assert {glyph.tag for glyph in printed(browser, False).glyphs} == {None}


def test_tags_decide_where_the_network_has_no_opinion(page, monkeypatch):
    def undecided(weights, graph):
        count = len(graph["boxes"])
        return (
            np.full((count, len(ROLES)), 1 / len(ROLES)),
            np.zeros((count, 3)),
            np.zeros((len(Relation), count, count)),
        )

    monkeypatch.setattr(judging, "run_graph", undecided)
    prepared = prepare(page)
    judged = judging.judge(prepared)
    at = {g.text: index for index, phrase in enumerate(judged.phrases) for g in prepared.text_layer.within(phrase)}
    assert judged.roles[at["Q"], ROLES.index("heading")] > 0.3
    assert [ROLES[judged.roles[at[letter]].argmax()] for letter in "WZ"] == ["table", "table"]
    rows = judged.relations[Relation.ROW][at["Y"]]
    assert rows[at["Z"]] > 0 > rows[at["W"]]
    assert judged.relations[Relation.BLOCK][at["Q"], at["T"]] < 0
