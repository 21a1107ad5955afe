"""No image costs more than the longest formula may, and work that nobody waits for ends."""

import threading
from pathlib import Path

import numpy as np
import pytest

import unrender
from unrender.errors import CancelledError
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens
from unrender.pipeline.budget import LIMIT, Budget
from unrender.reader import load_recognizer
from unrender.render.raster import render

SLOW = Path(__file__).parents[1] / "faults/slow"


@pytest.mark.parametrize("name", ["dots.png", "line_20k.png"])
def test_a_picture_of_dots_gets_an_error_or_no_confidence(reader, name):
    (result,) = reader.read_many([SLOW / name])
    assert result.error or result.confidence < 0.05


def test_noise_is_refused_before_it_is_decoded(scripted):
    recognizer = scripted(lambda ink: ("a", 1.0))
    with pytest.raises(unrender.UnrenderError, match="more than a formula"):
        recognizer.read(np.random.default_rng(0).integers(0, 256, (400, 500), np.uint8))
    assert recognizer.backend.steps == 0


@pytest.mark.parametrize("shape", [(1, 200_001), (200_001, 1)])
def test_an_endless_strip_is_refused(reader, shape):
    with pytest.raises(unrender.UnrenderError, match="longer than 200,000 pixels"):
        reader.read(np.zeros(shape, np.uint8))


TALL = [
    rf"y_{{{n % 9}}}&=\frac{{a+{n % 7}}}{{b}}x^{{2}}-\sqrt{{c+{n % 8}z}}+\alpha(t)"
    r"-\sum_{k=1}^{n}\beta_{k}f(x_{k})+e^{-t}\cos\omega t"
    for n in range(17)
]
WIDE = ["y&=" + "+".join(f"{(7 * n + 3 * k) % 89}{'abcdxyz'[(n + k) % 7]}" for k in range(25)) for n in range(10)]


@pytest.mark.parametrize(("rows", "dpi"), [(TALL, 100), (TALL, 600), (WIDE, 130)], ids=["tall", "600 dpi", "wide"])
def test_a_formula_of_a_thousand_tokens_is_read_within_the_budget(rows, dpi):
    latex = r"\begin{aligned}" + r"\\".join(rows) + r"\end{aligned}"
    assert len(to_tokens(normal_form(latex))) >= 1000
    reading = load_recognizer().read(render([latex], dpi)[0])
    tokens = tuple(token for token in to_tokens(normal_form(latex)) if token != "&")
    assert reading.answer.inked == tokens
    assert reading.work < 0.9 * LIMIT


def test_leaving_read_many_cancels_the_reads_in_hand(png, monkeypatch):
    reader, begun, outcomes = unrender.Reader(threads=2), threading.Event(), []
    read = reader._recognizer.read

    def endless(picture, selection, is_cancelled):
        if picture == png:
            begun.wait(20)
            return read(picture)
        begun.set()
        try:
            for _ in range(2000):
                Budget(is_cancelled).spend(1)
                threading.Event().wait(0.01)
        except CancelledError as error:
            outcomes.append(error)
            raise

    monkeypatch.setattr(reader._recognizer, "read", endless)
    results = reader.read_many([png, b"endless"])
    assert next(results).latex
    results.close()
    assert len(outcomes) == 1
