import pytest

from unrender.decoding.coverage import unread_rows
from unrender.decoding.greedy import greedy_search
from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.pipeline.split_rows import join_rows
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render

ROWS = r"\begin{aligned}x&=\frac{a+b}{c}\\ y&=\sum_{k=1}^{n}k^{2}\end{aligned}"


@pytest.mark.parametrize(
    ("upper", "lower", "body"),
    [
        ("a _{ i = 1 } = b", "+ c", r"a_{i=1}&=b\\ &+c"),
        (r"\begin{aligned} a & = b \\ & = c }", "= d", r"a&=b\\ &=c\\ &=d"),
        (r"\begin{gathered} a < b \\ c }", "d = e", r"a&<b\\ &c\\ d&=e"),
        (r"\begin{array} a = b \\ c = d }{ column:l }", "= e", r"a&=b\\ c&=d\\ &=e"),
        (r"\begin{array} a & b }{ column:l column:r }", "= c", r"&\begin{array}{lr}a&b\end{array}\\ &=c"),
    ],
)
def test_parts_become_the_rows_of_one_formula(grammar, upper, lower, body):
    parts = [Answer(tokens, [-0.1] * (len(tokens) + 1)) for tokens in (upper.split(), lower.split())]
    whole = join_rows(*parts, grammar)
    assert whole.latex == rf"\begin{{aligned}}{body}\end{{aligned}}"
    assert len(whole.scores) == len(whole.tokens) + 1


@pytest.mark.parametrize("fault", ["dropped", "endless"])
def test_rows_that_defeat_the_search_are_read_one_by_one(reader, monkeypatch, fault):
    def faulty(backend, encoded, *limit):
        found, rows = greedy_search(backend, encoded, *limit), encoded.places[:, 0]
        if r"\\" not in found.answer.tokens:
            return found
        if fault == "endless":
            raise UnrenderError("no end")
        return found._replace(answer=Answer(["x"], [0.0, 0.0], rows[rows > 0.45 * rows.max()].tolist()))

    monkeypatch.setattr("unrender.pipeline.decode.greedy_search", faulty)
    assert reader.read(as_in_paper(render([ROWS])[0])).latex == ROWS


def test_ink_that_the_answer_has_not_reached_counts_as_unread():
    recognizer = load_recognizer()
    reading = recognizer.read(as_in_paper(render([ROWS])[0]))
    encoded = reading.scaled.encoded
    assert len(reading.answer.unread) < 0.1 * len(encoded.places)
    assert len(unread_rows(recognizer.backend, encoded, encoded.state)) == len(encoded.places)
