"""The order and the choices of the pipeline, with a fake network."""

import gc
import random
import weakref

import numpy as np
import pytest

from unrender import UnrenderError
from unrender.errors import CancelledError
from unrender.pipeline import budget

ENDLESS = "a" * 2000


def stages(reading):
    return [tried.stage for tried in reading.trace]


def is_upright(ink):
    return ink[2:6, 2:10].mean() > 0.8


def test_a_sure_answer_takes_one_pass(scripted, hatching):
    recognizer = scripted(lambda ink: ("ab", 0.95))
    reading = recognizer.read(hatching())
    assert (reading.answer.latex, reading.answer.confidence, stages(reading)) == ("ab", 0.95, ["first"])
    assert recognizer.backend.encodings == 1


@pytest.mark.parametrize(("larger", "kept", "other"), [(0.9, "b", "a"), (0.2, "a", "b")])
def test_an_unsure_answer_is_read_again_larger_and_the_surer_is_kept(scripted, hatching, larger, kept, other):
    reading = scripted(lambda ink: ("b", larger) if ink.shape[1] > 215 else ("a", 0.3)).read(hatching())
    assert stages(reading) == ["first", "retry_larger"]
    assert (reading.answer.latex, reading.second_opinion.latex) == (kept, other)


def test_a_long_formula_is_read_again_too(scripted, hatching):
    long = "".join(random.Random(0).choices("abx", k=250))
    reading = scripted(lambda ink: ("b" + long, 0.9) if ink.shape[1] > 1100 else ("a" + long, 0.3)).read(hatching(1000))
    assert reading.answer.latex == "b" + long


def test_a_search_that_does_not_end_is_split_between_its_rows(scripted, hatching):
    reading = scripted(lambda ink: (ENDLESS if len(ink) > 30 else "x", 0.9)).read(hatching(rows=2))
    assert reading.answer.latex == r"\begin{aligned}&x\\ &x\end{aligned}"
    assert [(tried.stage, tried.depth, isinstance(tried.outcome, str)) for tried in reading.trace] == [
        ("first", 0, True),
        ("retry_larger", 0, True),
        ("split_rows", 1, False),
        ("split_rows", 1, False),
        ("split_rows", 0, False),
    ]


def test_a_failed_attempt_leaves_nothing_for_the_garbage_collector(scripted, hatching):
    inks = []

    def script(ink):
        inks.append(weakref.ref(ink))
        return ENDLESS if len(ink) > 30 else "x", 0.9

    gc.disable()
    try:
        scripted(script).read(hatching(rows=2))
        assert inks and not any(ink() is not None for ink in inks)
    finally:
        gc.enable()


def test_when_every_attempt_fails_the_first_error_is_raised(scripted, hatching):
    with pytest.raises(UnrenderError, match="found no formula"):
        scripted(lambda ink: (ENDLESS, 0.9)).read(hatching())


@pytest.mark.parametrize(
    ("as_it_lies", "rotated", "expected", "confidence"),
    [
        (1e-6, "ababab", "ababab", 0.9),
        (0.1, "ababab", "ababab", 0.9 * 0.225 / 0.325),  # either way up may be right, and the confidence says so
        (0.3, "ababab", "x", 0.3),
        (1e-6, "a....b", "x", 0),
    ],
)
def test_a_rotated_reading_must_overcome_the_odds_against_it(
    scripted, hatching, as_it_lies, rotated, expected, confidence
):
    recognizer = scripted(lambda ink: (rotated, 0.9) if is_upright(ink) else ("x", as_it_lies))
    answer = recognizer.read(np.rot90(hatching(), 2)).answer
    assert (answer.latex, answer.confidence) == (expected, pytest.approx(confidence, abs=1e-3))


@pytest.mark.parametrize(("width", "rows"), [(3000, 1), (600, 8), (1500, 5)])
def test_the_work_on_an_image_that_never_ends_is_bounded(scripted, hatching, width, rows):
    recognizer = scripted(lambda ink: (ENDLESS, 0.9))
    with pytest.raises(UnrenderError):
        recognizer.read(hatching(width, rows))
    assert 1000 < recognizer.backend.steps < budget.LIMIT / 5


def test_an_answer_in_hand_outlives_the_budget(scripted, hatching, monkeypatch):
    recognizer = scripted(lambda ink: ("b", 0.9) if ink.shape[1] > 215 else ("a", 0.3))
    monkeypatch.setattr(budget, "LIMIT", 0.75 * recognizer.read(hatching()).work)
    assert recognizer.read(hatching()).answer.latex == "a"


def test_a_cancelled_read_takes_no_further_step_and_tries_no_fallback(scripted, hatching):
    recognizer = scripted(lambda ink: (ENDLESS, 0.9))
    with pytest.raises(CancelledError):
        recognizer.read(hatching(), is_cancelled=lambda: recognizer.backend.steps >= 10)
    assert (recognizer.backend.steps, recognizer.backend.encodings) == (10, 1)
