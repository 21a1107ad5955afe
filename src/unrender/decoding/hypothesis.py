"""An answer: tokens, with how sure the network is of each."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unrender.latex.grammar import Grammar
from unrender.latex.printer import to_latex
from unrender.latex.tokens import BEGIN_DIAGRAM, from_tokens, is_spacing
from unrender.runtime.backend import Floats

END_ID = 0


class EquationNumber(NamedTuple):
    text: str  # without its parentheses; those of several rows are joined by commas
    is_left: bool = False


class Answer(NamedTuple):
    """One reading of a formula."""

    tokens: list[str]
    scores: list[float]  # the log-probability of each token and of the end, without doubt about spaces or alignment
    unread: Sequence[int] = ()  # the row of each cell whose ink it seems to leave out
    calibrated: float | None = None  # the probability that it is Exact, if the right ink was read
    trust: float = 1.0  # the probability of that: none of the formula was removed, and it is the right way up
    number: EquationNumber | None = None
    is_handwritten: bool = False  # it comes from a model of handwriting
    warning: str | None = None  # what it would take to read the picture better
    twin_score: float = 0.0  # the log-probability of its own tokens among their twins, which `scores` counts as one
    turned: float = 0.0  # the probability of an empty answer, by which a network says that its image is upside down

    @property
    def latex(self) -> str:
        return to_latex(from_tokens(self.tokens))

    @property
    def inked(self) -> tuple[str, ...]:
        """The tokens, without spaces and alignment."""
        return tuple(token for token in self.tokens if not is_spacing(token))

    @property
    def probability(self) -> float:
        return math.exp(sum(self.scores))

    @property
    def mean_score(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def confidence(self) -> float:
        """The probability that the answer is Exact."""
        return round(self.trust * (self.probability if self.calibrated is None else self.calibrated), 4)

    def edited(self, edits: Mapping[int, Sequence[str]]) -> "Answer":
        """Put tokens in the place of those at some indices. There is no doubt about a new one."""
        steps = [
            (new, score if new == token else 0.0)
            for index, (token, score) in enumerate(zip(self.tokens, self.scores, strict=False))
            for new in edits.get(index, [token])
        ]
        return self._replace(tokens=[token for token, _ in steps], scores=[own for _, own in steps] + self.scores[-1:])


def answer_of(grammar: Grammar, tokens: Sequence[int], scores: Floats, unread: Sequence[int]) -> Answer:
    """Make an answer of token ids. `scores` has a row for each token and for the end.

    Spaces and alignment do not make an answer wrong, so a step is right if it gives any, or the next other token
    or its twin.
    """
    following = [*tokens, END_ID]
    for step in reversed(range(len(tokens))):
        if grammar.is_spacing[following[step]]:
            following[step] = following[step + 1]
    right = np.exp(scores[np.arange(len(following)), following]) + np.exp(scores[:, grammar.is_spacing]).sum(1)
    without_twins = np.log(right.clip(1e-30, 1)).sum()
    for step, token in enumerate(following):
        for twin in grammar.twins.get(token, ()):
            right[step] += math.exp(scores[step, twin])
    pooled, names = np.log(right.clip(1e-30, 1)), [grammar.vocabulary[token] for token in tokens]
    twin_score, turned = float(without_twins - pooled.sum()), math.exp(scores[0, END_ID])
    unread = () if BEGIN_DIAGRAM in names else unread  # an arrow is read at one end
    return Answer(names, pooled.tolist(), unread, twin_score=twin_score, turned=turned)
