"""Diagrams for training: authors' sources are understood, and each drawing shows its label."""

import json
import random

import numpy as np
import pytest

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.latex.printer import to_latex
from unrender.latex.tokens import END, from_tokens, has_glyph
from unrender.synthesis.diagrams.drawing import DIAGRAMS, composed, draw_diagrams
from unrender.synthesis.diagrams.sources import read_diagram
from unrender.synthesis.diagrams.tex_source import tex_source
from unrender.synthesis.diagrams.variation import varied
from unrender.training.diagrams import main

XY = r"\xymatrix@C=3em{A \ar[r]^-f \ar[d]_{g} & B \ar@{=}[d] \\ C & D\ar[l]^k}"
TIKZ = r"""\begin{tikzcd}[row sep=large] A \arrow[r, "f"] \ar[d, "g"'] & B \\ C & D \arrow[l, "k"]
    \arrow[equals, from=1-2, to=2-2]\end{tikzcd}"""
SQUARE = r"\begin{CD}A @>{f}>> B\\ @V{g}VV @|\\ C @<<{k}< D\end{CD}"
TRIANGLE = r"\xymatrix{A\ar[rr]\ar[rd] && B\ar[ld]\\ & C}"


@pytest.mark.parametrize("source", [XY, TIKZ, XY.replace("&", "&&").replace("[r]", "[rr]").replace("[l]", "[ll]")])
def test_a_rectangular_diagram_is_labelled_as_cd(source):
    assert to_latex(from_tokens(read_diagram(source).label())) == SQUARE


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (TRIANGLE, "A @?"),
        (r"\xymatrix{A\ar[d]\ar[rd]\\B&C}", r"A \\ @VVV @?"),
        (r"\xymatrix{&A\ar@{^{(}->}[d]\\B\ar[r]&C}", r"@. A \\ @. @?"),
        (r"\xymatrix{A\ar@<1ex>[d]\\B\ar@<1ex>[u]}", r"A \\ @?"),
        (r"\begin{tikzcd}A\ar[r]\ar[d]&B\\C\ar[r,dashed]&D\end{tikzcd}", r"A @>>> B \\ @VVV \\ C @?"),
    ],
)
def test_a_label_ends_at_the_first_arrow_that_cd_lacks(source, label):
    assert " ".join(read_diagram(source).label()) == rf"\begin{{CD}} {label} }}"


@pytest.mark.parametrize("arrow", [r"\ar@{}[d]", r"\ar[r]", r"\ar[d]|f", r"\ar[d]^(.3)f", ""])
def test_what_is_not_understood_is_refused(arrow):
    with pytest.raises(LatexError):
        read_diagram(rf"\xymatrix{{A{arrow}\\B}}")


def test_varied_diagrams_are_grammatical_and_their_sources_read_back_alike(grammar):
    rng, originals = random.Random(0), [read_diagram(XY), read_diagram(TRIANGLE)]
    diagrams = [varied(original, originals, rng) for original in originals * 60]
    assert 30 < sum("@?" not in diagram.label() for diagram in diagrams) < 90
    for diagram in diagrams:
        assert grammar.openers([*map(grammar.vocabulary.index, [*diagram.label(), END])])
        source = tex_source(diagram, rng)
        if source.startswith(r"\xymatrix"):
            assert read_diagram(source).label() == diagram.label()


@pytest.mark.parametrize("seed", range(3))
def test_a_composed_arrows_anchor_is_at_its_head(seed):
    diagram = read_diagram(XY)
    drawing, label = composed(diagram, "composed-office", random.Random(seed)), diagram.label()[:-1]
    assert np.isfinite(drawing.points[:, 0]).tolist() == list(map(has_glyph, label))
    y, x = (dict(zip(label, axis, strict=True)) for axis in drawing.points.T)
    assert x["A"] < x["f"] < x["@>>>"] < x["B"] and x["C"] < x["@<<<"] < x["k"] < x["D"] and x["g"] < x["@VVV"]
    assert y["f"] < y["A"] < y["g"] < y["@VVV"] < y["C"] < y["k"]


def test_tex_draws_every_variation():
    formulas = [Formula(DIAGRAMS, source, "") for source in (XY, TRIANGLE) * 8]
    drawn = list(draw_diagrams(formulas, "cm", random.Random(0)))
    assert len(drawn) == 16 and all(drawing.pixels.min() < 100 for _, drawing in drawn)


def test_the_data_set_holds_out_whole_documents_and_keeps_a_diagram_once(tmp_path, capsys):
    rows = [{"document": str(n), "latex": XY.replace("A", f"A_{{{n % 90}{own}}}")} for n in range(99) for own in "ab"]
    rows.append({"document": "0", "latex": r"\xymatrix{A\ar[r]&B}"})
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    main([str(tmp_path / "in.jsonl"), "-o", str(tmp_path)])
    splits = [[formula.tokens for formula in dataset.load(tmp_path, split)] for split in dataset.SPLITS]
    assert all(own and len(own) % 2 == 0 for own in splits)
    assert len({*splits[0], *splits[1], *splits[2]}) == sum(map(len, splits)) == 180
    assert "1: all its arrows are level" in capsys.readouterr().out
