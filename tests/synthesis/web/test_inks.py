import random

import numpy as np

from unrender.document.ink.pieces import Kind
from unrender.synthesis.pages.marks import Trait
from unrender.synthesis.web import sheets
from unrender.synthesis.web.draft import Draft, tag
from unrender.synthesis.web.inks import printed_sheets
from unrender.synthesis.web.maths import inline
from unrender.synthesis.web.styles import Paper, Style

BODY = (
    tag("h2", "Roots", role="heading")
    + tag(
        "p",
        "The <b>half</b> " + inline(r"\dfrac{a}{b}") + " is what we had wanted to find out from the start<br>of it",
        role="text",
    )
    + '<table style="background:#ccc"><tr><td style="border:1px solid">Ash<td>p &lt; 5</table>'
)


def test_each_glyph_and_rule_has_the_kind_line_and_traits_of_its_part(material, monkeypatch):
    def draft(rng, material, paper):
        page = Draft(rng, material, Style(rng, paper, 10, 1.2), "given")
        page.html = tag("section", tag("main", BODY), "font:10pt 'Liberation Serif';padding:30pt", classes="page")
        return page

    monkeypatch.setattr(sheets, "random_paper", lambda rng: Paper(594, 300, "portrait"))
    monkeypatch.setattr(sheets, "random_page", draft)
    (seen,) = [sheet.marks[np.unique(sheet.owners)[1:]] for sheet in printed_sheets(random.Random(0), material, 1)]
    assert set(seen["kind"]) == {Kind.HEADING, Kind.PROSE, Kind.INLINE, Kind.RULE}
    words, maths = (seen[seen["kind"] == kind] for kind in (Kind.PROSE, Kind.INLINE))
    assert len(set(words["line"])) == 3
    assert np.allclose(words["size"], 10, atol=0.1)
    assert len(maths) == 3  # with the bar
    assert set(maths["line"]) == set(words["line"][words["traits"] & Trait.BOLD > 0]) == {words["line"][0]}
    cells = words[words["traits"] & Trait.TABLE > 0]
    assert len(set(cells["line"])) == 1
    assert set(cells["traits"] & Trait.LOOSE) == {0, Trait.LOOSE}
