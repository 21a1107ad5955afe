"""Chinese is cut out where the network looks, and read by the recogniser. The network is a fake."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from unrender.decoding.hypothesis import Answer
from unrender.latex.grammar import Grammar
from unrender.latex.languages import FOREIGN, is_cjk
from unrender.latex.tokens import END, ESSENTIAL
from unrender.outputs.records import record_of, warning_of
from unrender.pipeline.foreign_text import with_words
from unrender.pipeline.recognizer import Recognizer
from unrender.pipeline.uncertain_spans import uncertain_spans
from unrender.reader import result_of
from unrender.render.tex import typeset
from unrender.runtime import ocr
from unrender.runtime.backend import Capabilities, Character, Encoded, Step

NOTATION = Path(__file__).parents[1] / "faults/notation"
# Each picture's width in ems, and its tokens. A character is its centre, as shares of the height and the width.
PROFIT = "cjk-3.png", 8.5, [(0.5, 0.06), (0.5, 0.17), "=", (0.5, 0.45), (0.5, 0.56), "-", (0.5, 0.83), (0.5, 0.95)]
SPEED = "cjk-1.png", 3.9, ["v", "_{", (0.67, 0.2), (0.67, 0.38), "}", "=", r"\frac{", "s", "}{", "t", "}"]


class LookingBackend:
    grammar = Grammar([*ESSENTIAL, *"=-vst", "_{", r"\frac{", FOREIGN])
    capabilities = Capabilities(read_at=(118, 142), estimates_scale=True, takes_fallbacks=True)

    def __init__(self, ems, script):
        self.ems, self.script = ems, [*script, END]

    def encode(self, ink):
        places = np.argwhere(ink.reshape(-1, 8, ink.shape[1] // 8, 8).any((1, 3))).astype(np.float32)
        size = np.ptp(np.argwhere(ink), axis=0)
        return Encoded(size[1] / self.ems / 16.6, places, np.ones(len(places), bool), size, 0)

    def step(self, encoded, state, tokens, openers):
        wanted = self.script[state]
        token, place = (wanted, (0, 0)) if isinstance(wanted, str) else (FOREIGN, wanted)
        scores = np.full((1, len(self.grammar.vocabulary)), -99, np.float32)
        scores[0, self.grammar.vocabulary.index(token)] = 0
        weights = np.exp(-np.square(encoded.places + 0.5 - (encoded.memory * place + 2) / 8).sum(1))
        return Step(scores, state + 1, weights[None] / weights.sum(), np.zeros(1, np.int64))

    def select(self, state, beams):
        return state

    def coverage(self, state):
        return None


def read(name, ems, script, zoom=1):
    image = Image.open(NOTATION / name).convert("L")
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.LANCZOS)
    return Recognizer(LookingBackend(ems, script), 1, partial(ocr.read_line, only=is_cjk)).read(image).answer


@pytest.mark.parametrize("zoom", [1, 3])
@pytest.mark.parametrize(
    ("case", "latex"), [(PROFIT, r"\text{利润}=\text{收入}-\text{成本}"), (SPEED, r"v_{\text{平均}}=\frac{s}{t}")]
)
def test_each_run_is_read_into_text(case, latex, zoom):
    answer = read(*case, zoom)
    record = json.loads(json.dumps(record_of(result_of(answer, "a.png"))))
    assert (record["latex"], record["packages"], warning_of(record)) == (latex, ["CJKutf8"], "")


def test_a_miscounted_run_is_read_whole_but_doubted():
    name, ems, script = PROFIT
    answer = read(name, ems, [script[0], (0.5, 0.11), *script[1:]])
    assert answer.latex.startswith(r"\text{利润}=") and answer.confidence <= 0.5
    assert len(answer.scores) == len(answer.tokens) + 1


def test_without_the_extra_the_maths_is_right_and_a_message_names_the_command(monkeypatch):
    monkeypatch.setattr(ocr, "_weights", lambda: None)
    monkeypatch.setattr(ocr, "_recogniser", ocr._recogniser.__wrapped__)
    answer = read(*SPEED)
    record = record_of(result_of(answer, "a.png"))
    assert record["latex"] == r"v_{\text{??}}=\frac{s}{t}" and "packages" not in record
    assert record["confidence"] < 0.2 and "pip install '.[ocr]'" in warning_of(record)
    assert not typeset([record["latex"]]).errors


def test_doubt_about_a_character_marks_that_character():
    answer = read(*SPEED)
    answer = answer._replace(scores=[-1.0 * (token == r"\text{均}") for token in [*answer.tokens, END]])
    assert [answer.latex[start:end] for start, end, _ in uncertain_spans(answer)] == ["均"]


@pytest.mark.parametrize(
    ("shape", "words", "latex"),
    [
        ("s ? t ? v ? 1", "二 十 一", "s=t+v-1"),
        ("? s", "一", "-s"),
        ("s _{ ? } = 1", "一", r"s_{\text{一}}=1"),
        ("( ? ) s", "二", r"(\text{二})s"),
        ("s ? 1 ?", "十 个", r"s\text{十}1\text{个}"),
    ],
)
def test_a_wide_sign_is_no_chinese_character(shape, words, latex):
    tokens = [FOREIGN if token == "?" else token for token in shape.split()]
    read = [[Character(text=word, x=0, probability=0.9)] for word in words.split()]
    assert with_words(Answer(tokens, [0.0] * (len(tokens) + 1)), read).latex == latex
