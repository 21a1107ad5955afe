import pytest
from PIL import Image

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


@pytest.mark.parametrize(
    ("row", "is_sentence"),
    [
        (r"\text{Introducing }w=u+n^{2}\text{ we have}", True),
        (r"\text{In particular},\text{ for }t\geq0\text{ we have}", True),
        (r"\text{概率}P(g)\text{满足}3\text{个条件}:", True),
        (r"\mathrm{Var}(X)=np\quad\text{by independence}", False),
        (r"\text{profit}=\text{price}-\text{cost}", False),
        (r"\text{subject to }x\geq0", False),
    ],
)
def test_a_few_words_are_prose_if_they_enclose_the_maths_of_a_row(monkeypatch, row, is_sentence):
    monkeypatch.setattr("unrender.document.ink.prose.holds_prose", lambda _, letters=60: letters <= 20)
    latex = rf"\begin{{aligned}}&{row}\\ a&=b\end{{aligned}}"
    assert is_prose(latex, 0.9, lambda: Image.new("L", (9, 9))) == is_sentence
