"""Read a formula from its own ink, at the size of the page's type."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from unrender.decoding.hypothesis import Answer
from unrender.document.glyphs.check import Checked, check
from unrender.document.grouping import Indices, PixelBox, around
from unrender.document.labelled import LabelledInk
from unrender.document.text_layer import TextLayer
from unrender.errors import UnrenderError
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.recognizer import Recognizer
from unrender.preprocess.ops import Pixels

_SAME_SIZE = 0.12  # type that differs from the body's by less is taken to be the body's
_ILLEGIBLE = -0.6  # the mean log-probability of the tokens that a diagram or a smudge is read as
_FEWEST_ILLEGIBLE = 12  # tokens; a shorter answer is kept, with its low confidence


class Maths(NamedTuple):
    """A formula, or the part of one that lies on one line, as it was read."""

    tokens: tuple[str, ...]
    box: PixelBox
    confidence: float
    verified: bool | None = None
    number: str | None = None

    def continued(self, rest: "Maths") -> "Maths":
        verified = None if None in (self.verified, rest.verified) else self.verified and rest.verified
        confidence = round(self.confidence * rest.confidence, 4)
        return Maths(self.tokens + rest.tokens, around([self.box, rest.box]), confidence, verified)


@dataclass(frozen=True)
class FormulaReader:
    recognizer: Recognizer
    page: LabelledInk
    layer: TextLayer | None
    is_cancelled: IsCancelled

    def read(self, pieces: Indices, size: float) -> Maths:
        """Read some pieces, on a line with type of this size. Raises `UnrenderError` if they are no legible formula."""
        em = self.page.em if abs(size / self.page.em - 1) < _SAME_SIZE else size
        answer, verified = self._checked(pieces, self._candidates(self.page.ink.cut_out(pieces), em))
        if answer.mean_score < _ILLEGIBLE and len(answer.tokens) >= _FEWEST_ILLEGIBLE:
            raise UnrenderError("it is not legible as a formula")
        number = answer.number.text if answer.number else None
        return Maths(tuple(answer.tokens), self.page.ink.box(pieces), answer.confidence, verified, number)

    def _candidates(self, pixels: Pixels, em: float) -> Iterator[Answer]:
        reading = self.recognizer.read_clean(pixels, em, self.is_cancelled)
        yield reading.answer
        yield from self.recognizer.alternatives(reading, is_cancelled=self.is_cancelled)

    def _checked(self, pieces: Indices, candidates: Iterator[Answer]) -> Checked:
        if self.layer and (glyphs := self.layer.within(pieces)):
            answer, verified = check(candidates, glyphs, bool(self.layer.covered[pieces].all()))
            return Checked(answer, None if verified and not self.layer.is_whole_formula(pieces) else verified)
        return Checked(next(candidates), None)
