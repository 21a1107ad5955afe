import pytest

from unrender.decoding.hypothesis import Answer
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens
from unrender.server.differences import distinct


def answer(latex):
    tokens = to_tokens(normal_form(latex))
    return Answer(tokens, [0.0] * (len(tokens) + 1))


def marked(first, *others):
    found = distinct(answer(first), map(answer, others))
    return [[other.latex[start:end] for start, end in spans] for other, spans in found]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\exp\left(-\frac{(x)^2}{2}\right)", r"\,\exp\,\biggl(-\frac{\left(x\right)^2}{2}\biggr)"),
        (r"\frac{a}{b}+\sum_i x", r"\tfrac{a}{b}+{\textstyle\sum\limits_i x}"),
        (r"\{a\mid b\},\ldots,\|c\|", r"\left\{a\middle|b\right\},...,||c||"),
        (r"\begin{pmatrix}a&b\\c&d\end{pmatrix}", r"\left(\begin{array}{ll}a&b\\c&d\end{array}\right)"),
        (r"\begin{cases}a\\b\end{cases}", r"\left\{\begin{aligned}&a\\&b\end{aligned}\right."),
        (r"\binom{n}{k}", r"\begin{pmatrix}n\\k\end{pmatrix}"),
        (r"\sin\hat{x}\bar{y}", r"\mathrm{sin}\widehat{x}\overline{y}"),
        ("A+b", r"\mathit{A}+b"),
    ],
)
def test_a_reading_that_looks_like_the_answer_is_left_out(first, second):
    assert answer(first).tokens != answer(second).tokens
    assert marked(first, second) == []


@pytest.mark.parametrize(
    ("first", "second", "marks"),
    [
        (r"\left(a+v\right)", r"\bigl(a\,+\nu\bigr)", [r"\nu"]),
        (r"a\leftarrow b", r"a\leftrightarrow b", [r"\leftrightarrow"]),
        ("x^2+y", "x_2+y", ["2"]),
        ("x+y", r"\hat{x}+y", ["x"]),
        (r"\hat{x}+y", "x+y", ["x"]),
        (r"\begin{pmatrix}a\\b\end{pmatrix}", r"\begin{bmatrix}a\\b\end{bmatrix}", [r"\begin{bmatrix}"]),
        ("x_a", r"\underset{a}{x}", ["a", "x"]),
        ("abc", "ac", ["c"]),
        ("a+b.", "a+b", ["b"]),
        ("1+l+1", "l+l+l", ["l", "l"]),
    ],
)
def test_the_symbols_that_differ_are_marked(first, second, marks):
    assert marked(first, second) == [marks]


@pytest.mark.parametrize("tokens", [r"\underset{ k }{ \sum ^{ n } } x", r"\overset{ n }{ \sum _{ k } } x"])
def test_a_limit_that_is_stacked_by_hand_is_no_difference(tokens):
    assert list(distinct(answer(r"\sum_k^n x"), [Answer(tokens.split(), [])])) == []


def test_of_two_others_that_look_alike_the_first_is_kept():
    assert marked("(a)", "(b)", r"\bigl(b\bigr)", "(c)") == [["b"], ["c"]]


def test_any_two_formulas_differ_at_places_within_the_second(random_answers):
    formulas = [latex for latex in random_answers(60)[:60] if latex]
    found = [pair for latex in formulas for pair in distinct(answer("x+1"), [answer(latex)])]
    assert len(found) > 50
    assert all(0 <= start <= end <= len(other.latex) for other, spans in found for start, end in spans)
