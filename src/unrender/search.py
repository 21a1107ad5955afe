"""Beam search for the likeliest sequence of tokens that the grammar accepts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import Grammar, State
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, only_moves
from unrender.model import Encoded, Floats, Model
from unrender.picture import runs

MAX_TOKENS = 1024
ENDLESS = f"found no formula that it can read within {MAX_TOKENS:,} tokens; crop the picture to one formula"
END = 0
_LOOP, _LONGEST_TURN = 300, 12  # tokens
_MOST_QQUADS = 64  # in one row: 128 em, over three times a page's line
_HOPELESS = 7.0  # a beam whose log-probability is this far behind the best is dropped


class Answer(NamedTuple):
    tokens: list[str]
    scores: list[float]  # the log-probability of each token and of the end, without doubt about spaces or alignment
    unread: Sequence[int] = ()  # the row of each cell whose ink it seems to leave out
    calibrated: float | None = None

    @property
    def latex(self) -> str:
        return to_latex(from_tokens(self.tokens))

    @property
    def inked(self) -> tuple[str, ...]:
        """The tokens, without spaces and alignment."""
        return tuple(token for token in self.tokens if not only_moves(token))

    @property
    def probability(self) -> float:
        return math.exp(sum(self.scores))

    @property
    def mean_score(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def confidence(self) -> float:
        """The probability that the answer is Exact."""
        return round(self.probability if self.calibrated is None else self.calibrated, 4)


def is_stuck(tokens: Sequence[str]) -> bool:
    """Whether a few tokens repeat for longer than in any formula. A search can fall out of such a loop by chance.

    One that is lost in a gap varies its loop, but fills the row with spaces.
    """
    if any(line.count(r"\qquad") > _MOST_QQUADS for line in " ".join(tokens).split(r" \\ ")):
        return True
    if len(tokens) < _LOOP:
        return False
    row = np.array(tokens)
    repeats = (runs(row[period:] == row[:-period]) for period in range(1, _LONGEST_TURN + 1))
    return any(end - start >= _LOOP for stretches in repeats for start, end in stretches)


def answer_of(grammar: Grammar, tokens: Sequence[int], scores: Floats, unread: Sequence[int]) -> Answer:
    """`scores` has a row for each token and for the end.

    Spaces and alignment do not make an answer wrong, so a step is right if it gives any, or the next other token
    or its twin.
    """
    following = [*tokens, END]
    for step in reversed(range(len(tokens))):
        if grammar.only_moves[following[step]]:
            following[step] = following[step + 1]
    right = np.exp(scores[np.arange(len(following)), following]) + np.exp(scores[:, grammar.only_moves]).sum(1)
    for step, token in enumerate(following):
        for twin in grammar.twins.get(token, ()):
            right[step] += math.exp(scores[step, twin])
    return Answer([grammar.vocabulary[token] for token in tokens], np.log(right.clip(1e-30, 1)).tolist(), unread)


class _Hypothesis(NamedTuple):
    total: float  # its log-probability
    rows: tuple[Floats, ...]  # the scores at each step
    tokens: tuple[int, ...]  # begins with END, which also starts a formula
    grammar: State


def beam_search(model: Model, encoded: Encoded, width: int, wanted: int = 1, longest: int = MAX_TOKENS) -> list[Answer]:
    """Up to `wanted` answers, the best first."""
    grammar, state = model.grammar, encoded.state
    beams = [_Hypothesis(0.0, (), (END,), State())]
    finished: list[tuple[float, Answer]] = []
    floor = -math.inf  # scores only fall, so what lies below this can no longer be among the answers
    for _ in range(longest + 1):
        last, openers = [beam.tokens[-1] for beam in beams], [beam.grammar.opener for beam in beams]
        scores, state, *_ = model.step(encoded.memory, state, last, openers)
        flat = (scores + np.array([grammar.mask(beam.grammar) + beam.total for beam in beams])).ravel()
        hopeful = np.flatnonzero(flat > max(flat.max() - _HOPELESS, floor))
        grown, parents = [], []
        for index in hopeful[np.argsort(-flat[hopeful], kind="stable")[:width]].tolist():
            (parent, token), total = divmod(index, scores.shape[1]), float(flat[index])
            _, rows, tokens, before = beams[parent]
            rows += (scores[parent],)
            if total <= floor:
                break
            if token == END:
                unread = model.unread(encoded, state, parent)
                finished.append((total, answer_of(grammar, tokens[1:], np.array(rows), unread)))
                finished = sorted(finished, key=lambda done: -done[0])[:wanted]
                floor = finished[-1][0] if len(finished) == wanted else finished[0][0] - _HOPELESS
            else:
                grown.append(_Hypothesis(total, rows, (*tokens, token), grammar.advance(before, token)))
                parents.append(parent)
        if not grown:
            break
        beams, state = grown, [part[parents] for part in state]
    if not (answers := [answer for _, answer in finished if not is_stuck(answer.tokens)]):
        raise UnrenderError(ENDLESS)
    return answers
