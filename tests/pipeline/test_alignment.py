import pytest

from unrender.decoding.hypothesis import Answer
from unrender.latex.normalise import rewritten
from unrender.latex.parser import parse
from unrender.latex.tokens import to_tokens
from unrender.pipeline.alignment import mend_alignment

CASES = r"\begin{cases}a&=\\ b&c\end{cases}"


def mended(rows, around="%s"):
    tokens = to_tokens(rewritten(parse(around % rf"\begin{{aligned}}{rows}\end{{aligned}}")))
    answer = mend_alignment(Answer(tokens, [-1.0 * (token == "z") for token in tokens] + [-0.5]))
    assert answer.scores == [-1.0 * (token == "z") for token in answer.tokens] + [-0.5]
    return answer.latex


@pytest.mark.parametrize("around", ["%s", r"f=\left\{%s\right."])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (rf"p&\quad=&{CASES}\\ q&\quad=\quad z", rf"p&\quad=\quad{CASES}\\ q&\quad=\quad z"),
        (r"a&=&b\\ c&:=&z", r"a&=b\\ c&:=z"),
        (r"a&=b\\ &c&=&z", r"a&=b\\ c&=z"),
        (r"a&=b+c+d\\ x&=y&z", r"a&=b+c+d\\ x&=y\quad z"),
        (r"\min&x\\ a+b+c+d+e+f<z", r"\min&x\\ &a+b+c+d+e+f<z"),
    ],
)
def test_no_row_is_thrown_out_of_line(written, expected, around):
    assert mended(written, around) == around % rf"\begin{{aligned}}{expected}\end{{aligned}}"


@pytest.mark.parametrize(
    "rows", [r"a&=b&c&=d\\ e&=f&g&=z", r"a&=b\\ &=c&&(z)", r"&a+b\\ &=z", r"a+b\\ &=z", rf"a&={CASES}\\ b&=z"]
)
def test_sound_alignment_stays(rows):
    assert mended(rows) == rf"\begin{{aligned}}{rows}\end{{aligned}}"


def test_the_gaps_of_eqnarray_go_and_an_authors_spaces_stay():
    assert mended(r"a&\;\;=\;\;b\\ c&\;=\;z\;\;y") == r"\begin{aligned}a&=b\\ c&\;=\;z\;\;y\end{aligned}"


def test_the_gap_of_eqnarray_goes_after_an_ampersand_too_but_an_indent_stays():
    rows = r"a&=b\\ c&=d\\ &\quad=e"
    assert mended(r"a&\quad=\;\;b\\ c&\;\;=d\\ &\quad=e") == rf"\begin{{aligned}}{rows}\end{{aligned}}"
