"""Let a second network read the print that the first one doubts.

It has learnt diagrams, proof trees and other rare things, but reads common ones a little worse and more slowly.
"""

import re
from collections.abc import Callable

from PIL import Image

from unrender.decoding.hypothesis import Answer
from unrender.errors import DiagramError, UnrenderError
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.confidence import LOW
from unrender.pipeline.recognizer import Reading, Recognizer

_MOST_CELLS = 800  # with ink; reading a larger picture twice would keep the user waiting
# What the first network makes of things that it has not learnt, often with confidence.
_MAKESHIFTS = (
    re.compile(r"^(?=.*\\\\).*\\(x|long)(right|left)arrow"),  # a diagram: rows with long arrows
    re.compile(r"^(?=.*\\vdash).*(frac\{|\\hline)"),  # a proof tree
    re.compile(r"\\end\{([pb]?matrix|array)\}(\\left\|\\begin|\\begin\{vmatrix\})"),  # a matrix, cut at its rule
)


def with_specialist(
    first: Reading, image: Image.Image, load: Callable[[], Recognizer], is_cancelled: IsCancelled
) -> Reading:
    """Return the surer of the two readings. Raises `DiagramError` for a diagram that `CD` cannot write."""
    if (old := _weight(first.answer)) >= LOW or first.scaled.cells > _MOST_CELLS:
        return first
    try:
        second = load().read_opened(image, is_cancelled)
    except DiagramError:
        raise
    except UnrenderError:
        return first
    new = second.answer.confidence
    if new <= (LOW if first.answer.is_handwritten else old) or second.answer.inked == first.answer.inked:
        return first
    not_both = (1 - old) / (1 - old * new)  # only one of the two can be right
    return second._replace(answer=second.answer._replace(trust=second.answer.trust * not_both))


def _weight(answer: Answer) -> float:
    """Its confidence, which for a makeshift is scaled to under `LOW`."""
    latex = answer.latex
    return answer.confidence * (LOW if any(own.search(latex) for own in _MAKESHIFTS) else 1)
