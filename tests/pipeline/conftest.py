import numpy as np
import pytest

from unrender.latex.grammar import Grammar
from unrender.latex.tokens import END, ESSENTIAL
from unrender.pipeline.recognizer import Recognizer
from unrender.runtime.backend import Capabilities, Encoded, Step


class FakeBackend:
    """Writes what `script` makes of the ink: tokens, and the probability of the first. Its state counts the steps."""

    grammar = Grammar([*ESSENTIAL, *"abx.", "&", r"\\", r"\begin{aligned}"])
    capabilities = Capabilities(read_at=(90, 110), estimates_scale=True, takes_fallbacks=True)

    def __init__(self, script):
        self.script, self.encodings, self.steps = script, 0, 0

    def encode(self, ink):
        self.encodings += 1
        places = np.argwhere(ink.reshape(-1, 8, ink.shape[1] // 8, 8).any((1, 3))).astype(np.float32)
        return Encoded(1.0, places, np.ones(len(places), bool), self.script(ink), 0)

    def step(self, encoded, state, tokens, openers):
        self.steps += 1
        written, probability = encoded.memory
        scores = np.full((len(tokens), len(self.grammar.vocabulary)), -99, np.float32)
        token = written[state] if state < len(written) else END
        scores[:, self.grammar.vocabulary.index(token)] = 0 if state else np.log(probability)
        return Step(scores, state + 1, None, None)

    def select(self, state, beams):
        return state

    def coverage(self, state):
        return None


@pytest.fixture
def scripted():
    """A recognizer whose network is a function from ink to tokens and their probability."""
    return lambda script: Recognizer(FakeBackend(script), beam=1)


@pytest.fixture
def hatching():
    """Rows of thin upright strokes, with a blot in the top left corner. A script can tell their size and way up."""

    def draw(width=200, rows=1):
        pixels = np.full((10 + 30 * rows, 20 + width), 255, np.uint8)
        for top in range(10, 30 * rows, 30):
            pixels[top : top + 16, 10:-10:4] = 0
        pixels[10:14, 10:18] = 0
        return pixels

    return draw
