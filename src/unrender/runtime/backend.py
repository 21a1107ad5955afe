"""What reading asks of a model. A model folder under ONNX Runtime is one backend, and a test's fake another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from unrender.latex.grammar import Grammar
from unrender.preprocess.ink import BLOCK, Ink

Floats = NDArray[np.float32]
DecoderState = Any  # of one or more beams; only the backend looks inside


@dataclass(frozen=True)
class Capabilities:
    """What a model can do, which decides the steps that reading takes."""

    read_at: Sequence[int] = (95, 122)  # the least and the most dpi, for 12 pt type, at which it reads well
    estimates_scale: bool = False
    fixed_zoom: float = 1.0  # for one that does not, and so takes every image for one of 100 dpi
    borrows_scale: bool = False  # unless the shipped model is to find the size for it
    takes_fallbacks: bool = False  # False for the paper's networks, which are read once, as the paper reads them
    has_greedy_loop: bool = False
    has_prior: bool = False
    has_judge: bool = False
    reads_handwriting: bool = False
    calibration: Sequence[float] | None = None  # the weights of confidence's features
    attention: str = "standard"
    block: int = BLOCK  # fine cells on each side of a coarse cell


class Encoded(NamedTuple):
    scale: float  # the size of the type, against 12 pt at 100 dpi
    places: Floats  # cells × 2: the row and column of each
    valid: NDArray[np.bool_]  # False for the padding of a coarse cell
    memory: Any  # whatever else the backend keeps of the image
    state: DecoderState  # before the first token


class Step(NamedTuple):
    scores: Floats  # beams × tokens: the log-probabilities of the next token
    state: DecoderState
    weights: Floats  # attention, in blocks of consecutive cells
    opened: NDArray[np.int64]  # the number of each row's block


class GreedyChunk(NamedTuple):
    scores: Floats  # steps × tokens
    state: Callable[[int], DecoderState]  # after a step


class Character(NamedTuple):
    """One that the recogniser of prose has read."""

    text: str  # a space is one too
    x: float  # about its middle, in the line's pixels
    probability: float


ReadWord = Callable[[NDArray[np.uint8]], Sequence[Character]]  # may raise `UnrenderError`


class Decoder(Protocol):
    """The part of a backend that a beam search needs."""

    grammar: Grammar

    def step(self, encoded: Encoded, state: DecoderState, tokens: list[int], openers: list[int]) -> Step:
        """Score the next token of each beam, given its last token and the construct that it is inside."""

    def select(self, state: DecoderState, beams: list[int]) -> DecoderState:
        """Keep these beams, in this order."""

    def coverage(self, state: DecoderState) -> Floats | None:
        """beams × cells: the attention that each cell has had. None if the model does not keep count."""


class Backend(Decoder, Protocol):
    """Its methods may be called from several threads at once."""

    capabilities: Capabilities

    def encode(self, ink: Ink) -> Encoded: ...

    def run_greedily(
        self, encoded: Encoded, state: DecoderState, token: int, stack: list[int], steps: int
    ) -> GreedyChunk:
        """Take the likeliest token after `token`, until the end or for `steps` steps. Needs `has_greedy_loop`."""

    def prior_scores(self, formulas: Sequence[Sequence[str]]) -> list[Floats]:
        """Give the log-probability of each formula's tokens and of its end, without a picture. Needs `has_prior`."""

    def judge_scores(self, encoded: Encoded, formulas: Sequence[Sequence[str]]) -> Floats:
        """Give each formula's log-probability, as it is read from right to left. Needs `has_judge`."""
