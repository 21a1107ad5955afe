import pytest

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.pipeline.recognizer import Recognizer
from unrender.pipeline.split_rows import join_rows
from unrender.render.raster import as_in_paper, render

ROWS = r"\begin{aligned}x&=\frac{a+b}{c}\\ y&=\sum_{k=1}^{n}k^{2}\end{aligned}"


@pytest.mark.parametrize(
    ("upper", "lower", "body"),
    [
        ("a _{ i = 1 } = b", "+ c", r"a_{i=1}&=b\\ &+c"),
        (r"\begin{aligned} a & = b \\ & = c }", "= d", r"a&=b\\ &=c\\ &=d"),
        (r"\begin{gathered} a < b \\ c }", "d = e", r"a&<b\\ &c\\ d&=e"),
    ],
)
def test_parts_become_the_rows_of_one_formula(grammar, upper, lower, body):
    parts = [Answer(tokens, [-0.1] * (len(tokens) + 1)) for tokens in (upper.split(), lower.split())]
    whole = join_rows(*parts, grammar)
    assert whole.latex == rf"\begin{{aligned}}{body}\end{{aligned}}"
    assert len(whole.scores) == len(whole.tokens) + 1


@pytest.mark.parametrize("fault", ["dropped", "endless"])
def test_rows_that_defeat_the_search_are_read_one_by_one(monkeypatch, fault):
    recognizer = Recognizer()
    search = recognizer.search

    def faulty(view, *limit):
        reading, rows = search(view, *limit), view.encoded.places[:, 0]
        if r"\\" not in reading.answer.tokens:
            return reading
        if fault == "endless":
            raise UnrenderError("no end")
        return reading._replace(answer=Answer(["x"], [0.0, 0.0], rows[rows > 0.45 * rows.max()].tolist()))

    monkeypatch.setattr(recognizer, "search", faulty)
    assert recognizer.read(as_in_paper(render([ROWS])[0])).answer.latex == ROWS


def test_ink_that_the_answer_has_not_reached_counts_as_unread():
    recognizer = Recognizer()
    reading = recognizer.read(as_in_paper(render([ROWS])[0]))
    encoded = reading.view.encoded
    assert len(reading.answer.unread) < 0.1 * len(encoded.places)
    assert len(recognizer.model.unread(encoded, encoded.state, 0)) == len(encoded.places)
