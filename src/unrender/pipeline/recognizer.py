"""Read one formula with a backend. `Reader`, the server and `explain` are shells around this."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from unrender.decoding.beam import beam_search
from unrender.decoding.hypothesis import Answer
from unrender.errors import CancelledError, UnrenderError
from unrender.inputs.image import Picture, open_opaque
from unrender.inputs.selection import WHOLE, Selection
from unrender.latex.languages import with_cyrillic
from unrender.latex.symbols import OTHER_ARROW
from unrender.pipeline.alignment import mend_alignment
from unrender.pipeline.attempt import FIRST, Attempt, Context, Crop
from unrender.pipeline.budget import Budget, IsCancelled, MeteredBackend, never
from unrender.pipeline.clean_up import clean_up
from unrender.pipeline.confidence import calibrated, features
from unrender.pipeline.decode import decode
from unrender.pipeline.decoding_fallbacks import RETRY_LARGER, read_scaled
from unrender.pipeline.diagram_check import refuse_other_diagram, trust_in_diagram
from unrender.pipeline.equation_number import split_number
from unrender.pipeline.foreign_text import Word, read_words, with_words
from unrender.pipeline.image_fallbacks import odds_share, read_image
from unrender.pipeline.matrix_rules import with_upright_rules
from unrender.pipeline.rescale import ScaledInput, at_size
from unrender.pipeline.several_views import read_in_views
from unrender.preprocess.background import CleanImage, remove_background
from unrender.preprocess.gaps import narrow_gaps
from unrender.preprocess.ops import Pixels
from unrender.runtime.backend import Backend, ReadWord

BEAM = 5  # for a backend without a greedy loop, and for finding alternatives
MAX_BEAM = 100
_ALTERNATIVES = 3
_ENOUGH_READ = 0.5  # of the ink; calibration has seen too few answers that leave out more


class Tried(NamedTuple):
    """An attempt, as a reading's trace keeps it."""

    stage: str
    depth: int  # above 0 for a part of the image
    outcome: Answer | str  # or the error


class Reading(NamedTuple):
    answer: Answer
    scaled: ScaledInput  # what it was read from
    crop: Crop
    author: "Recognizer"  # whose network made it
    second_opinion: Answer | None = None  # from the same crop at another size
    trace: Sequence[Tried] = ()
    work: float = 0.0  # of the budget
    words: Sequence[Word] = ()  # of Chinese, in order


class Recognizer:
    def __init__(self, backend: Backend, beam: int | None = None, read_word: ReadWord | None = None) -> None:
        self.backend, self._beam, self._read_word = backend, beam or BEAM, read_word

    def for_handwriting(self) -> "Recognizer | None":
        """Return the recognizer that reads handwriting for this one, if any does."""
        return self if self.backend.capabilities.reads_handwriting else None

    def context(self, is_cancelled: IsCancelled = never) -> Context:
        """Begin the work on one image, with a full budget."""
        budget = Budget(is_cancelled)
        budget.require(0)
        return Context(MeteredBackend(self.backend, budget), budget, self._beam)

    def read(self, picture: Picture, selection: Selection = WHOLE, is_cancelled: IsCancelled = never) -> Reading:
        """Raises `UnrenderError` for a picture that cannot be read, and `CancelledError` soon after it is told to."""
        if is_cancelled():
            raise CancelledError
        return self.read_opened(open_opaque(picture, selection), is_cancelled)

    def read_opened(self, image: Image.Image, is_cancelled: IsCancelled = never) -> Reading:
        """Read an image in mode L or RGB."""
        return self.reconsidered(self.first_reading(image, is_cancelled), is_cancelled)

    def first_reading(self, image: Image.Image, is_cancelled: IsCancelled = never) -> Reading:
        context = self.context(is_cancelled)
        return self._reading(context, read_image(context, image))

    def reconsidered(self, first: Reading, is_cancelled: IsCancelled = never) -> Reading:
        """Read doubtful handwriting again in several views, which takes a few times as long. Print stays as it is."""
        if not (first.answer.is_handwritten and self.backend.capabilities.estimates_scale):
            return first
        context = self.context(is_cancelled)
        context.budget.spend(first.work)
        if not (answer := read_in_views(context, first.scaled, first.answer)):
            return first
        return first._replace(
            answer=self._finished(answer, first.crop, first.answer, first.words),
            second_opinion=first.answer,
            trace=[*first.trace, Tried("several_views", 0, answer)],
            work=context.budget.spent,
        )

    def read_clean(self, pixels: Pixels, em: float, is_cancelled: IsCancelled = never, once: bool = False) -> Reading:
        """Read ink that is one level formula and nothing else, black on white, in type of `em` pixels.

        `once` leaves out the fallbacks, for a caller that can tell whether the answer is right.
        """
        context = self.context(is_cancelled)
        scaled = at_size(context.backend, context.budget, narrow_gaps(pixels, em), em)
        context.budget.narrow_to(scaled.cells)
        start = Attempt(FIRST, Crop(CleanImage(pixels), pixels), scaled)
        return self._reading(context, (decode if once else read_scaled)(context, start))

    def _reading(self, context: Context, best: Attempt) -> Reading:
        if not (best.answer and best.scaled):
            assert best.error
            raise best.error
        refuse_other_diagram(best.answer, best.scaled)
        trace = [Tried(own.stage, own.depth, own.answer or str(own.error)) for own in context.trace]
        second, trust = _second_opinion(best, context.trace), best.crop.trust * odds_share(best, context.trace)
        trust *= trust_in_diagram(best.answer.tokens, best.scaled)
        read_share = 1 - len(best.answer.unread) / best.scaled.cells
        crop = replace(best.crop, trust=trust * min(max(read_share / _ENOUGH_READ, 0.01), 1))
        words = read_words(self.backend, self._read_word, best, context.budget)
        answer = self._finished(with_upright_rules(self.backend, best), crop, second, words)
        return Reading(answer, best.scaled, crop, self, second, trace, context.budget.spent, words)

    def prepare(self, picture: Picture) -> Attempt:
        """Clean and rescale a picture as reading first does, without decoding it."""
        image = remove_background(open_opaque(picture))
        return clean_up(self.context(), Attempt(FIRST, Crop(image, image.pixels)))

    def alternatives(
        self, reading: Reading, most: int = _ALTERNATIVES, is_cancelled: IsCancelled = never
    ) -> list[Answer]:
        """Find the next best answers, the likeliest first. None differs from another in its spaces alone."""
        if reading.author is not self:
            return reading.author.alternatives(reading, most, is_cancelled)
        found = [reading.second_opinion] if reading.second_opinion else []
        if encoded := reading.scaled.encoded:
            with contextlib.suppress(UnrenderError):
                found += beam_search(self.context(is_cancelled).backend, encoded, max(self._beam, 2 * most), 2 * most)
        distinct = {reading.answer.inked: reading.answer}
        for other in sorted(found, key=lambda other: -other.probability):
            if other.probability > reading.answer.probability / 1000 and OTHER_ARROW not in other.tokens:
                finished = self._finished(other, reading.crop, None, reading.words)
                # Only one of the two can be right.
                capped = min(finished.confidence, 1 - reading.answer.confidence) / finished.trust
                distinct.setdefault(finished.inked, finished._replace(calibrated=capped))
        return list(distinct.values())[1 : most + 1]

    def _finished(self, answer: Answer, crop: Crop, second_opinion: Answer | None, words: Sequence[Word]) -> Answer:
        """Give an answer its words, its number and its confidence."""
        capabilities = self.backend.capabilities
        answer = calibrated(answer, features(answer, second_opinion), capabilities.calibration)
        answer = answer._replace(tokens=with_cyrillic(answer.tokens), number=crop.number, trust=crop.trust)
        answer = with_words(answer, words)._replace(is_handwritten=capabilities.reads_handwriting)
        if not capabilities.estimates_scale:
            return answer
        return mend_alignment(answer if answer.number else split_number(answer))


def _second_opinion(best: Attempt, trace: Sequence[Attempt]) -> Answer | None:
    """Look up the other answer, if the best one comes from a plain search of a crop that was searched at two sizes."""
    for first, second in pairwise(trace):
        if second.stage == RETRY_LARGER.name and best in (first, second):
            return (first if best is second else second).answer
    return None
