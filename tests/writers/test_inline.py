import pytest

from unrender.document.model.spans import Formula, Text
from unrender.document.structure.runs import spans_from
from unrender.writers.inline import latex_of, runs_of

ROWS = r"\begin{aligned}a&=\begin{cases}1\\ 2\end{cases}\\ &=\substack{b\\ c}\\ &=d\end{aligned}"


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (
            ("1", "", "2"),
            r"\begin{align*}a&=\begin{cases}1\\ 2\end{cases}\tag{1}\\ &=\substack{b\\ c}\\ &=d\tag{2}\end{align*}",
        ),
        (("1", "2"), ROWS + r"\tag{1, 2}"),
    ],
)
def test_each_row_has_its_own_tag_if_the_numbers_are_those_of_the_rows(numbers, expected):
    formula = Formula(latex=ROWS, display=True, number="1, 2", numbers=numbers, page=1, box=(0, 0, 1, 1), confidence=1)
    assert latex_of(formula) == expected


def test_a_doubtful_word_is_a_span_of_its_own_but_no_run():
    words = [
        Text("a", confidence=0.99),
        Text(" "),
        Text("sure", confidence=0.9),
        Text(" "),
        Text("w0rd", confidence=0.4),
    ]
    spans = spans_from([tuple(words)], 1)
    assert spans == (Text("a sure ", confidence=0.9), Text("w0rd", confidence=0.4))
    assert [run.text for run in runs_of(spans)] == ["a sure w0rd"]
