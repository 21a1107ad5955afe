import pytest

from unrender.document.structure import spelling
from unrender.document.structure.spelling import as_written, split_brackets, split_punctuation
from unrender.latex.normalise import normal_form
from unrender.latex.skeleton import skeleton
from unrender.latex.tokens import to_tokens


def tokens_of(latex):
    return tuple(to_tokens(normal_form(latex)))


@pytest.mark.parametrize(
    ("read", "written"),
    [
        (r"\textstyle\sum_{i=1}^{n}\frac{1}{i}", r"\sum_{i=1}^{n}\frac{1}{i}"),
        (r"\lim\nolimits_{n}\tbinom{n}{2}", r"\lim_{n}\binom{n}{2}"),
        (r"\textstyle\sum\limits_{i}a", r"\sum\limits_{i}a"),
        (r"a\;=\;b,\,c\!\cdot\!d", r"a=b,c\cdot d"),
        (r"\bigl(a+b\bigr)\left[x^{2}\right]^{2}", "(a+b)[x^{2}]^{2}"),
        (r"\left(\tfrac{a}{b}\right)", r"\left(\frac{a}{b}\right)"),
        (r"\int f\,dx\quad\text{for all }f", r"\int f\,dx\quad\text{for all }f"),
        (r"a\quad\mathrm{and}\quad b", r"a\quad\text{and}\quad b"),
        (r"\mathrm{Tr}\,A+\mathrm{Ext}^{1}\,B", r"\operatorname{Tr}A+\operatorname{Ext}^{1}B"),
    ],
)
def test_inline_maths_loses_what_tex_does_by_itself(read, written):
    assert as_written(tokens_of(read), display=False) == written


def test_a_display_keeps_its_sizes():
    latex = r"\tfrac{1}{2}\bigl(a+b\bigr)\sum\nolimits_{i}x"
    assert as_written(tokens_of(latex), display=True) == latex


@pytest.mark.parametrize(
    ("latex", "kept", "cut"), [(r"x\,.", "x", "."), ("a,b,", "a,b", ","), ("1,...", "1,...", ""), ("n!", "n!", "")]
)
def test_the_sentences_punctuation_is_cut_off(latex, kept, cut):
    assert split_punctuation(tokens_of(latex)) == (tokens_of(kept), cut)


def test_spelling_changes_no_symbol_and_no_structure(random_answers):
    for latex in random_answers(60)[:60]:
        tokens = tokens_of(latex)
        for display in (False, True):
            assert skeleton(normal_form(spelling.respelt(tokens, display))) == skeleton(normal_form(latex))


@pytest.mark.parametrize(
    ("opening", "latex", "closing"),
    [("(", "p", ""), ("", "f(x)", ")"), ("(", "n!", ""), ("", "(n!)", ""), ("", "(0,1]", ""), ("", "(a)+(b", "")],
)
def test_a_parenthesis_that_nothing_matches_is_the_sentences(opening, latex, closing):
    assert split_brackets(tokens_of(opening + latex + closing)) == (opening, tokens_of(latex), closing)


def test_one_row_needs_no_environment():
    assert as_written(tokens_of(r"\begin{aligned}a&=b\end{aligned}"), True) == "a=b"


@pytest.mark.parametrize("display", [False, True])
def test_a_style_that_ends_in_a_script_may_have_scripts_of_its_own(display):
    tokens = ["a", "+", r"{\scriptstyle", "x", "^{", "2", "}", "}", "_{", "i", "}"]
    assert spelling.respelt(tokens, display) == r"a+{\scriptstyle x^{2}}_{i}"


def test_whatever_the_grammar_accepts_can_be_spelt_with_scripts_on_it(random_answers):
    for latex in random_answers(100)[:100]:
        tokens = ("{\\scriptstyle", *tokens_of(latex), "}", "^{", "2", "}")
        assert all(normal_form(spelling.respelt(tokens, display)) for display in (False, True))


def test_a_formula_that_cannot_be_respelt_keeps_its_normal_form(monkeypatch):
    monkeypatch.setattr(spelling, "_row", None)
    assert as_written(tokens_of(r"\bigl(a\bigr)"), False) == r"\bigl(a\bigr)"
