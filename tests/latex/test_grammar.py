import pytest

from unrender.latex.packages import packages_of
from unrender.latex.tokens import END
from unrender.render.tex import typeset


def test_whatever_the_grammar_accepts_compiles(random_answers):
    formulas = [latex for latex in random_answers(1000) if not packages_of(latex)]  # test_notation has the others
    assert {formulas[index]: error for index, error in typeset(formulas, "dvi").errors.items()} == {}


@pytest.mark.parametrize(
    "tokens",
    ["", "x }", r"\frac{ x }", "x ^{ a } ^{ b }", "^{ a }", r"\left( x", r"x \right)", "a & b", r"x \limits"],
)
def test_malformed_sequences_are_rejected(grammar, tokens):
    assert grammar.openers([grammar.vocabulary.index(token) for token in [*tokens.split(), END]]) is None
