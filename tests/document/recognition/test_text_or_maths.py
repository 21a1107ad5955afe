import pytest

from unrender.document.recognition.text_or_maths import is_only_text
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens

TEXT = r"\mathrm{p} 2007 62,\mathrm{p} (1960\mathrm{a}) 179-180 70\% \mathbf{RIMEN} \mathrm{EXP}\acute{\mathrm{E}}"
TEXT += r" \mathrm{C}++"
MATHS = (
    r"p -1 1/2 (1,2) [0,1] \mathbf{x} \mathbf{AB} \mathrm{CO}_2 \bar{\mathrm{x}} 2+2 \sin \pi f(1) \Omega \mathbb{R}"
)


@pytest.mark.parametrize("latex", TEXT.split() + MATHS.split())
def test_only_upright_letters_digits_and_punctuation_are_text(latex):
    assert is_only_text(to_tokens(normal_form(latex))) == (latex in TEXT.split())
