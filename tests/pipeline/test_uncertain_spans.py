import math

import pytest

from unrender.decoding.hypothesis import Answer
from unrender.pipeline.uncertain_spans import uncertain_spans


@pytest.mark.parametrize(
    ("tokens", "marked"),
    [
        (r"a + ¿\alpha b", [r"\alpha"]),
        (r"x ^{ ¿2 } _{ i }", ["2"]),
        (r"x ¿^{ 2 } _{ ¿i }", ["i", "2"]),
        (r"\mathrm{a} ¿\mathrm{b} \mathrm{c}", ["b"]),
        (r"¿\left[ a \right]", ["["]),
        (r"f ^{ ¿\prime }", ["'"]),
        (r"a ¿\, b", ["b"]),
    ],
)
def test_the_doubtful_symbol_is_found_in_the_printed_latex(tokens, marked):
    answer = Answer(tokens.replace("¿", "").split(), [-1.0 * ("¿" in token) for token in tokens.split()] + [0.0])
    assert [(answer.latex[start:end], p) for start, end, p in uncertain_spans(answer)] == [
        (text, math.exp(-1)) for text in marked
    ]
