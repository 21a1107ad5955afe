from types import SimpleNamespace

import numpy as np
import pytest

from unrender import UnrenderError
from unrender.decoding.beam import beam_search
from unrender.decoding.greedy import greedy_search
from unrender.decoding.hypothesis import Answer
from unrender.decoding.repetition import is_stuck
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import END, ESSENTIAL
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render
from unrender.runtime.backend import GreedyChunk


class Chain:
    """A model whose next token depends on the last two. Its state is the last but one."""

    def __init__(self, odds):
        self.odds, self.grammar = odds, Grammar([*ESSENTIAL, "a", "b", "c"])

    def step(self, encoded, state, tokens, openers):
        names = self.grammar.vocabulary
        rows = [self.odds(names[int(before)], names[last]) for before, last in zip(state[0], tokens, strict=True)]
        return np.log([[row.get(name, 1e-9) for name in names] for row in rows]), [np.array(tokens)]

    def select(self, state, beams):
        return [state[0][beams]]

    def coverage(self, state):
        return None

    def run_greedily(self, encoded, state, token, stack, steps):
        rows, states = [], []
        while len(rows) < steps and (token or not rows):
            (row,), state = self.step(encoded, state, [token], stack[:1])
            token = row.argmax()
            rows.append(row)
            states.append(state)
        return GreedyChunk(np.array(rows), states.__getitem__)


ENCODED = SimpleNamespace(memory={}, state=[np.zeros(1)], places=[None] * 500)
GARDEN_PATH = {
    (END, END): {"a": 0.6, "b": 0.4},
    (END, "a"): {"c": 0.55, END: 0.45},
    (END, "b"): {"c": 1},
    ("a", "c"): {END: 0.9},
    ("b", "c"): {END: 1},
}


def search(odds, width):
    answer = beam_search(Chain(odds), ENCODED, width)[0] if width else greedy_search(Chain(odds), ENCODED).answer
    return answer.tokens, answer.probability


def test_a_wider_beam_finds_what_greedy_search_misses():
    assert search(lambda *pair: GARDEN_PATH[pair], 1) == (["a", "c"], pytest.approx(0.297))
    assert search(lambda *pair: GARDEN_PATH[pair], 3) == (["b", "c"], pytest.approx(0.4))
    assert search(lambda *pair: GARDEN_PATH[pair], None) == (["a", "c"], pytest.approx(0.297))


def test_further_answers_come_in_order_of_probability():
    answers = beam_search(Chain(lambda *pair: GARDEN_PATH[pair]), ENCODED, 5, wanted=3)
    assert [(answer.latex, round(answer.probability, 3)) for answer in answers] == [
        ("bc", 0.4),
        ("ac", 0.297),
        ("a", 0.27),
    ]


@pytest.mark.parametrize("width", [2, None])
def test_the_grammar_overrules_the_model(width):
    odds = {END: {"}": 0.9, "a": 0.1}, "}": {"b": 1}, "b": {END: 1}, "a": {"c": 1}, "c": {END: 1}}
    assert search(lambda _, last: odds[last], width) == (["a", "c"], pytest.approx(0.1))


def test_what_is_still_open_when_the_model_is_done_gets_closed():
    model = Chain(lambda _, last: {r"\sqrt{": 1} if last == END else {END: 0.9, "a": 0.09, "}": 0.01})
    model.grammar = Grammar([*ESSENTIAL, "a", r"\sqrt{"])
    assert greedy_search(model, ENCODED).answer.latex == r"\sqrt{}"


@pytest.mark.parametrize("width", [2, None])
def test_an_endless_answer_is_an_error_not_a_cut_off_formula(width):
    with pytest.raises(UnrenderError, match="1,024 tokens"):
        search(lambda *_: {"a": 1}, width)


def test_a_long_loop_is_stuck_but_a_googol_and_a_matrix_of_zeros_are_not():
    assert is_stuck(["N", *"ar" * 200, "."])
    assert is_stuck([r"\qquad", r"\qquad", r"\quad", "N", "."] * 70)
    assert not is_stuck(["1", *"0" * 100])
    assert not is_stuck([*"0&" * 19, "0", r"\\"] * 20)


def test_a_row_full_of_spaces_is_stuck_but_as_many_spaces_in_several_rows_are_not():
    turns = [[*[r"\qquad"] * 8, *"el" * length] for length in range(1, 11)]
    assert is_stuck([token for turn in turns for token in turn])
    assert not is_stuck([token for turn in turns for token in (*turn, r"\\")])


def test_a_run_of_spaces_ends():
    model = Chain(lambda _, last: {END: 1} if last == "b" else {"a": 1} if last == END else {r"\quad": 0.9, "b": 0.1})
    model.grammar = Grammar([*ESSENTIAL, "a", "b", r"\quad"])
    assert greedy_search(model, ENCODED).answer.tokens == ["a", *[r"\quad"] * 8, "b"]


def test_the_looping_graph_agrees_with_single_steps_in_fp32():
    """The formula nests, so the graph's own stack of openers is at work."""
    latex = r"\left(\frac{x_{i}^{2}}{\sqrt{y+1}}\right)^{n}=\begin{pmatrix}a&b\\ c&d\end{pmatrix}"
    picture = as_in_paper(render([latex])[0])
    fast, exact = (recognizer.read(picture).answer for recognizer in (load_recognizer(), load_recognizer(beam=1)))
    assert fast.latex == exact.latex == latex
    np.testing.assert_allclose(fast.scores, exact.scores, atol=0.1)


def test_greedy_search_goes_on_across_calls_of_the_graph(reader, picture, monkeypatch):
    whole = reader.read(picture)
    monkeypatch.setattr("unrender.decoding.greedy._STRIDE", 3)
    assert reader.read(picture) == whole


@pytest.mark.parametrize("width", [2, None])
def test_an_answer_that_fell_out_of_a_loop_is_an_error(width, monkeypatch):
    def odds(before, _):
        return {END: 1} if before == "a" else {"a": 1}

    assert search(odds, width)[0] == ["a", "a"]
    monkeypatch.setattr("unrender.decoding.repetition._LOOP", 1)
    with pytest.raises(UnrenderError, match="1,024 tokens"):
        search(odds, width)


def test_an_alternative_loses_its_equation_number_too(picture):
    recognizer = load_recognizer()
    numbered = Answer(["z", r"\qquad", "(", "3", ")"], [0.0] * 6)
    assert recognizer.alternatives(recognizer.read(picture)._replace(second_opinion=numbered))[0].latex == "z"
