"""The values that reading passes along. A failure is a value too: only the recognizer raises it."""

from dataclasses import dataclass, field

from unrender.decoding.greedy import GreedyTrace
from unrender.decoding.hypothesis import Answer, EquationNumber
from unrender.errors import UnrenderError
from unrender.pipeline.budget import Budget
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.background import CleanImage
from unrender.preprocess.ops import Pixels
from unrender.runtime.backend import Backend

FIRST = "first"  # the stage of an attempt that no fallback made


@dataclass(frozen=True, eq=False)
class Crop:
    """One interpretation of the image: which ink is the formula, and which way is up."""

    image: CleanImage  # before the clean-ups
    original: Pixels  # what an answer is verified against: no whole symbol is missing from it
    interpretation: str = FIRST  # the fallback that proposed it; deskewing keeps that of its crop
    prior: float = 1.0  # its odds against the image as first cleaned, before either is read
    trust: float = 1.0  # the probability that ink which the clean-ups took away was no part of the formula
    number: EquationNumber | None = None
    restorable: tuple[tuple[Pixels, float], ...] = ()  # the image with removed ink put back, and the prior of that


@dataclass(frozen=True, eq=False)
class Attempt:
    stage: str  # the fallback that made it
    crop: Crop
    scaled: ScaledInput | None = None
    answer: Answer | None = None
    error: UnrenderError | None = None
    greedy: GreedyTrace | None = None
    depth: int = 0  # the cuts between rows that led to this part of the crop
    parts: tuple["Attempt", ...] = ()  # those whose answers were joined into this one's

    def __post_init__(self) -> None:
        if self.error:  # its frames lead back here, and the cycle would hold their arrays until a rare full collection
            self.error.__traceback__ = None

    @property
    def weight(self) -> float:
        """How likely its interpretation and its answer are together; 0 for a failure."""
        return self.crop.prior * self.answer.probability if self.answer else 0.0


@dataclass(frozen=True)
class Context:
    """What the attempts on one image share."""

    backend: Backend  # which draws on the budget
    budget: Budget
    beam: int  # for a backend without a greedy loop
    trace: list[Attempt] = field(default_factory=list)  # every attempt so far, in order

    def record(self, attempt: Attempt) -> Attempt:
        if attempt not in self.trace:
            self.trace.append(attempt)
        return attempt
