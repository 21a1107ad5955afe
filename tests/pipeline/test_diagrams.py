"""Diagrams, proof trees and ruled matrices are read by default, or a diagram is refused as one."""

from pathlib import Path

import pytest

from unrender import Reader, UnrenderError
from unrender.latex.normalise import normal_form
from unrender.latex.skeleton import skeleton
from unrender.latex.tokens import to_tokens
from unrender.pipeline.budget import Budget, never
from unrender.pipeline.confidence import LOW
from unrender.pipeline.diagram_check import trust_in_diagram
from unrender.pipeline.rescale import zoomed
from unrender.render.raster import render

STRUCTURES = Path(__file__).parents[1] / "faults/structures"
LABELS = dict(line.split("\t")[:2] for line in (STRUCTURES / "labels.tsv").read_text().splitlines())
SQUARE = r"\begin{CD}A @>{f}>> B\\ @V{g}VV @|\\ C @<<< D\end{CD}"
XY = r"\xymatrix{A\ar[r]^f\ar[d]_g%s & B\ar@{=}[d]\\ C & D\ar[l]}"


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.mark.parametrize("name", LABELS)
def test_a_structure_is_read_with_its_rules_and_arrows(reader, name):
    answer, label = (normal_form(latex) for latex in (reader.read(STRUCTURES / name).latex, LABELS[name]))
    assert skeleton(answer) == skeleton(label)
    answer_rules, rules = (
        [token == "column:|" for token in to_tokens(own) if "column:" in token] for own in (answer, label)
    )
    assert answer_rules == rules


@pytest.mark.parametrize(
    "source", [XY % "", r'\begin{tikzcd}A\ar[r,"f"]\ar[d,"g",swap] & B\ar[d,equal]\\ C & D\ar[l]\end{tikzcd}']
)
def test_a_square_of_xy_or_tikz_is_written_as_cd_and_names_its_package(reader, source):
    result = reader.read(render([source])[0])
    assert (result.latex, result.packages) == (SQUARE, ("amscd",)) and result.confidence > LOW


@pytest.mark.parametrize("source", [r"\xymatrix{A\ar[rr]^f\ar[rd]_g && B\ar[ld]^h\\ & C}", XY % r"\ar[rd]"])
def test_any_other_diagram_is_refused_as_one(reader, source):
    with pytest.raises(UnrenderError, match="it is a diagram"):
        reader.read(render([source])[0])


@pytest.mark.parametrize("dpi", [130, 150, 180, 200, 240, 300])
@pytest.mark.parametrize("arrow", ["@{^{(}->}[l]", "@{|->}[l]"])
def test_an_arrow_with_a_hook_or_a_bar_is_refused(reader, arrow, dpi):
    with pytest.raises(UnrenderError, match="it is a diagram"):
        reader.read(render([XY.replace("[l]", arrow) % ""], dpi=dpi)[0])


@pytest.mark.parametrize(
    ("source", "answer", "is_trusted"),
    [
        (XY % "", SQUARE, True),
        (XY % r"\ar[rd]", SQUARE, False),
        ((XY % "").replace("[l]", "@{-->}[l]").replace("[r]", "@{-->}[r]"), SQUARE, False),
        (XY % "", SQUARE.replace(r"\\ C", r"\\ @. C"), False),
        (XY % "", SQUARE.replace("@V{g}VV", "@. @V{g}VV"), False),
        (XY % r"\ar[rd]", "x+y", True),
    ],
)
def test_an_answer_is_doubted_for_too_many_or_too_few_strokes_or_an_arrow_into_nothing(source, answer, is_trusted):
    scaled = zoomed(Budget(never), render([source])[0], 0.5)
    assert (trust_in_diagram(to_tokens(normal_form(answer)), scaled) == 1) == is_trusted
