import pytest

from unrender.document.prose_check import is_prose


@pytest.mark.parametrize(
    ("latex", "confidence", "looks"),
    [
        (r"\begin{aligned}\alpha&=\sin x\\\beta&=\mathrm{max}\end{aligned}", 0.9, False),
        ("x", 0.3, True),
        (r"\text{Find the roots of }x", 0.9, True),
        (None, None, True),
    ],
)
def test_an_ordinary_formulas_picture_is_not_looked_at_again(latex, confidence, looks):
    asked = []
    assert not is_prose(latex, confidence, lambda: asked.append(True))
    assert bool(asked) == looks
