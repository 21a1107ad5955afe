"""Bound the work on one image, and end it when nobody waits for the answer.

Work is counted and not timed, so that a busy machine refuses no more than a fast one. The unit is the convolutions of
one inked cell, about 35 µs. The other costs were fitted to the shipped model.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from unrender.errors import TOO_MUCH, CancelledError, TooLongError
from unrender.preprocess.ink import Ink, inked_cells_by_row
from unrender.runtime.backend import Backend, DecoderState, Encoded, Floats, GreedyChunk, Step

IsCancelled = Callable[[], bool]

LIMIT = 34_000  # a formula of 1,024 tokens takes 18,000 in short rows, and up to 30,000 in long or doubtful ones
_LEAST, _PER_CELL = 1000, 14  # of a narrowed budget: about four searches
_REACH = 29  # rows of cells that attend to each other
_PAIRS_PER_UNIT, _PIXELS_PER_UNIT = 600, 1500
_STEP, _STEP_CELLS_PER_UNIT = 5, 700
_PRIOR_TOKENS_PER_UNIT = 2
_MOST_CELLS = 5000  # that a step is charged for: the paper's grid has blank cells too


class OverBudgetError(TooLongError):
    pass


def never() -> bool:
    return False


class Budget:
    def __init__(self, is_cancelled: IsCancelled = never, limit: float | None = None) -> None:
        self.spent, self.limit, self._is_cancelled = 0.0, float(LIMIT if limit is None else limit), is_cancelled

    def narrow_to(self, cells: int) -> None:
        """Allow only what so many inked cells need if they are a formula, since a page may hold hundreds."""
        self.limit = min(self.limit, self.spent + _LEAST + _PER_CELL * cells)

    @contextmanager
    def capped(self, most: float) -> Iterator[None]:
        """Keep all beyond `most` for later."""
        limit, self.limit = self.limit, min(self.limit, most)
        try:
            yield
        finally:
            self.limit = limit

    def require(self, units: float) -> None:
        """Raise `CancelledError` if the work is no longer wanted, and `OverBudgetError` if it cannot be afforded."""
        if self._is_cancelled():
            raise CancelledError
        if self.spent + units > self.limit:
            raise OverBudgetError(TOO_MUCH)

    def spend(self, units: float) -> None:
        self.require(units)
        self.spent += units

    def spend_on_pixels(self, pixels: float) -> None:
        """Pay for resampling or filtering so many pixels."""
        self.spend(pixels / _PIXELS_PER_UNIT)


class MeteredBackend:
    """A backend whose every call is paid from a budget. A beam's width is the user's choice, and costs no more."""

    def __init__(self, backend: Backend, budget: Budget) -> None:
        self.grammar, self.capabilities = backend.grammar, backend.capabilities
        self._backend, self._budget = backend, budget

    def encode(self, ink: Ink) -> Encoded:
        cells = inked_cells_by_row(ink)
        within_reach = np.convolve(cells, np.ones(_REACH))[_REACH // 2 :][: len(cells)]
        self._budget.spend(cells.sum() + cells @ within_reach / _PAIRS_PER_UNIT)
        return self._backend.encode(ink)

    def step(self, encoded: Encoded, state: DecoderState, tokens: list[int], openers: list[int]) -> Step:
        self._budget.spend(_step_cost(encoded))
        return self._backend.step(encoded, state, tokens, openers)

    def run_greedily(
        self, encoded: Encoded, state: DecoderState, token: int, stack: list[int], steps: int
    ) -> GreedyChunk:
        self._budget.require(steps * _step_cost(encoded))
        chunk = self._backend.run_greedily(encoded, state, token, stack, steps)
        self._budget.spend(len(chunk.scores) * _step_cost(encoded))
        return chunk

    def prior_scores(self, formulas: Sequence[Sequence[str]]) -> list[Floats]:
        self._budget.spend(sum(map(len, formulas)) / _PRIOR_TOKENS_PER_UNIT)
        return self._backend.prior_scores(formulas)

    def judge_scores(self, encoded: Encoded, formulas: Sequence[Sequence[str]]) -> Floats:
        self._budget.spend(max(map(len, formulas)) * _step_cost(encoded))
        return self._backend.judge_scores(encoded, formulas)

    def select(self, state: DecoderState, beams: list[int]) -> DecoderState:
        return self._backend.select(state, beams)

    def coverage(self, state: DecoderState) -> Floats | None:
        return self._backend.coverage(state)


def _step_cost(encoded: Encoded) -> float:
    return _STEP + min(len(encoded.places), _MOST_CELLS) / _STEP_CELLS_PER_UNIT
