"""Tell handwriting from print by reading it.

The model of print doubts nearly every symbol of a hand, and few of even the worst print. So only a picture on which it
stumbles is read again, and print costs almost nothing more.
"""

import contextlib
from collections.abc import Callable

from PIL import Image

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.inputs.image import is_written
from unrender.latex.handwriting_form import plain_label
from unrender.pipeline.budget import LIMIT, IsCancelled, never
from unrender.pipeline.confidence import LOW
from unrender.pipeline.recognizer import Reading, Recognizer
from unrender.pipeline.specialist import with_specialist
from unrender.runtime.backend import Backend, ReadWord
from unrender.runtime.handwriting import NEEDS_PACKAGE

# Chosen on CROHME's training files, the real crops and the photographs.
_STUMBLING = -0.08  # the mean log-probability of an answer's tokens
_LOST = -0.4  # the same, under which a picture is hardly ever print
_BOTH_STUMBLE = -0.12  # and that of the hand, under which it is no better at a typewriter
_HESITANT, _SHORT = -0.01, 1000  # the same for a sum, of which only the answer may be written, and its most work
_SURE = 0.95  # a confidence; a very short answer can have it and still stumble
_MOST_WORK, _MOST_CELLS = LIMIT / 4, 400  # a picture past both holds more than a line of handwriting
_LEEWAY = 2  # times the doubt of the model of print; where that stumbles, a hand is far likelier than print


class PrintOrHand(Recognizer):
    """Reads print with its backend or the specialist, and handwriting with what `load_hand` gives, if anything."""

    def __init__(
        self,
        backend: Backend,
        beam: int | None,
        read_word: ReadWord | None,
        load_hand: Callable[[], Recognizer | None],
        load_specialist: Callable[[], Recognizer] | None = None,
    ) -> None:
        super().__init__(backend, beam, read_word)
        self._load_hand, self._load_specialist = load_hand, load_specialist

    def for_handwriting(self) -> Recognizer | None:
        return self._load_hand()

    def read_opened(self, image: Image.Image, is_cancelled: IsCancelled = never) -> Reading:
        if is_written(image) and (hand := self.for_handwriting()):
            return hand.read_opened(image, is_cancelled)
        printed = super().read_opened(image, is_cancelled)
        if is_written(image):
            return _warned(printed, f"writing with a pen {NEEDS_PACKAGE}")
        best = self._or_written(printed, image, is_cancelled)
        if self._load_specialist:
            best = with_specialist(best, image, self._load_specialist, is_cancelled)
        is_unsure = _may_be_written(best) and best.answer.mean_score <= _STUMBLING and best.answer.confidence < LOW
        if is_unsure and not self.for_handwriting():
            return _warned(best, f"if it is handwritten, it {NEEDS_PACKAGE}")
        return best

    def _or_written(self, printed: Reading, image: Image.Image, is_cancelled: IsCancelled) -> Reading:
        if _may_be_written(printed) and (hand := self.for_handwriting()):
            with contextlib.suppress(UnrenderError):
                written = hand.first_reading(image, is_cancelled)
                if _is_likelier(written.answer, printed.answer):
                    # Where both are nearly sure, it is mostly print, and not worth the time of more views.
                    stumbles = printed.answer.mean_score <= _STUMBLING
                    return hand.reconsidered(written, is_cancelled) if stumbles else written
        return printed


def _may_be_written(printed: Reading) -> bool:
    is_fluent = printed.answer.mean_score > (_HESITANT if printed.work < _SHORT else _STUMBLING)
    is_large = printed.work > _MOST_WORK and printed.scaled.cells > _MOST_CELLS
    return not (is_fluent or printed.answer.confidence > _SURE or is_large)


def _is_likelier(written: Answer, printed: Answer) -> bool:
    if printed.mean_score <= _STUMBLING:
        least = _LEEWAY * printed.mean_score
        return written.mean_score > (least if printed.mean_score <= _LOST else max(least, _BOTH_STUMBLE))
    is_surer = written.mean_score > printed.mean_score and written.confidence > printed.confidence
    # The hand's model is often sure of print. If it reads the same symbols, it only lacks their fonts and sizes.
    return is_surer and plain_label(written.latex) != plain_label(printed.latex)


def _warned(reading: Reading, warning: str) -> Reading:
    return reading._replace(answer=reading.answer._replace(warning=warning))
