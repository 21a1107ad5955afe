"""`CD`: its one spelling, what the grammar lets the network write of it, and its conversions."""

import pytest

from unrender import convert
from unrender.errors import LatexError
from unrender.formats import FORMATS
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.packages import packages_of
from unrender.latex.printer import to_latex
from unrender.latex.tokens import END, from_tokens, to_tokens
from unrender.render.tex import typeset

SQUARE = r"\begin{CD}A @>{f}>> B\\ @V{g}VV @AA{h'}A\\ C @<{a}<{b>c}< \pi\end{CD}"


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        (r"\begin{CD} A @>f>> B \\ @VgVV @AAh'A \\ C @<a<{b>c}< \pi \\ \end{CD}", SQUARE),
        (r"\begin{CD}@.\alpha@={\bf x}\\@.@.@|\\0@>{}>>-1\end{CD}", None),
    ],
)
def test_a_diagram_has_one_spelling_which_its_tokens_give_back(written, normal):
    normal = normal or r"\begin{CD}@. \alpha @= \mathbf{x}\\ @. @. @|\\ 0 @>>> -1\end{CD}"
    assert normalise(written) == normalise(normal) == to_latex(from_tokens(to_tokens(normal_form(written)))) == normal


@pytest.mark.parametrize("body", ["A@?B", "A@>f>B", "A&B"])
def test_a_malformed_diagram_has_no_normal_form(body):
    with pytest.raises(LatexError):
        normalise(rf"\begin{{CD}}{body}\end{{CD}}")


@pytest.mark.parametrize(
    ("tokens", "is_accepted"),
    [
        (r"\begin{CD} A @>>> ^{ f } B \\ @VVV _{ g } @| \\ C @= D } .", True),
        (r"\begin{CD} A @VVV }", False),
        (r"\begin{CD} A \\ B }", False),
        (r"\begin{CD} A \\ @>>> }", False),
        (r"\begin{CD} A @= ^{ f } B }", False),
        (r"\begin{CD} \sqrt{ @>>> } }", False),
        (r"x ^{ \begin{CD} A } }", False),
        ("A @>>> B", False),
    ],
)
def test_arrows_stand_only_in_their_own_rows_of_an_outermost_diagram(grammar, tokens, is_accepted):
    assert bool(grammar.openers([grammar.vocabulary.index(token) for token in [*tokens.split(), END]])) == is_accepted


def test_whatever_diagram_the_grammar_accepts_compiles(random_answers):
    diagrams = [latex for latex in random_answers(3000) if packages_of(latex) == ("amscd",)]
    diagrams.append(to_latex(from_tokens(r"\begin{CD} @ @>>> ^{ @ } \text{@} }".split())))
    assert len(diagrams) > 20
    assert {diagrams[index]: error for index, error in typeset(diagrams, "dvi").errors.items()} == {}


def test_an_arrow_that_cd_lacks_is_never_printed():
    with pytest.raises(LatexError, match="diagram"):
        to_latex(from_tokens(r"\begin{CD} A @? }".split()))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_keeps_a_diagrams_objects_and_labels(format):
    written = convert(r"\begin{CD}Q @>{J}>> W\\ @V{K}VV @AA{H}A\\ Y @= Z\end{CD}", format)
    assert all(symbol in written for symbol in "QJWKHYZ")
    assert sorted("QWKHYZ", key=written.rindex) == list("QWKHYZ")
