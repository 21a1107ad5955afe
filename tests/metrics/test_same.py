import pytest

from unrender.metrics.litter import is_littered
from unrender.metrics.same import same_forms


@pytest.mark.parametrize(
    ("label", "answer", "is_same"),
    [
        (r"{a\over b}\le x^2_i.", r"\dfrac{a}{b}\,\leqslant\mathrm{x}_{i}^{2}\tag{3}", True),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", r"\begin{gathered}a=b\\c=d\end{gathered}", True),
        (r"\begin{pmatrix}1&2\end{pmatrix}", r"\left(\begin{array}{rl}1&2\end{array}\right)", True),
        (r"30^\circ+\cdots+f''", r"30°+\ldots+f^{\prime\prime}", True),
        (r"\begin{pmatrix}1&23\end{pmatrix}", r"\begin{pmatrix}12&3\end{pmatrix}", False),
        ("x^2", "x_2", False),
        (r"\mathbf{x}", "x", False),
        (r"\sqrt{a}b", r"\sqrt{ab}", False),
        (r"\overline{ab}", r"a\overline{b}", False),
        (r"\frac{a}{b}", r"{a\atop b}", False),
        (r"\cancel{x}", "x", False),
    ],
)
def test_same_sees_content_and_not_spelling(label, answer, is_same):
    first, second = same_forms([label, answer])
    assert first and second
    assert (first == second) == is_same


def test_what_katex_refuses_has_no_form():
    assert same_forms([r"\nonesuch", "{", r"\def\a{\a}\a", "\\text{\x01}", "{" * 5000 + "}" * 5000]) == [None] * 5


def test_litter_is_a_space_that_no_author_would_type():
    assert all(map(is_littered, [r"0\!\leqslant y", r"a,\;\;b", r"a=\,b"]))
    assert not any(map(is_littered, [r"\int f\,dx", r"a=b,\quad c=d", r"a\\ =b", r"a\,\infty"]))
