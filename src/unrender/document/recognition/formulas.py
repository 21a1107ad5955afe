"""Read a formula from its own ink, at the size of the page's type."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from unrender.decoding.hypothesis import Answer
from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.model.content import Maths
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.diagrams import has_arrow
from unrender.document.recognition.glyphs.check import Checked, check
from unrender.document.recognition.glyphs.doubts import follows_quad
from unrender.document.recognition.glyphs.trust import Trust
from unrender.errors import CancelledError, UnrenderError
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, has_glyph
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.confidence import LOW
from unrender.pipeline.recognizer import Recognizer
from unrender.preprocess.thinning import thinned

_SAME_SIZE = 0.12  # type that differs from the body's by less is taken to be the body's
_UNSURE = 0.6  # the probability under which heavy type is also read thinned
_AS_LONG = 0.8  # a much shorter answer is likelier only because thinning has lost some ink
_ILLEGIBLE = -0.6  # the mean log-probability of the tokens that a diagram or a smudge is read as
_FEWEST_ILLEGIBLE = 12  # tokens; a shorter answer is kept, with its low confidence
# A display is a picture if its confidence is under both of these, since that of a long one is a product of many.
_HOPELESS, _FOR_EACH_SYMBOL = 0.02, 0.85


@dataclass(frozen=True)
class FormulaReader:
    """Reads the formulas of one page, and learns from each which of the PDF's glyphs bear their true names."""

    recognizer: Recognizer
    prepared: PreparedPage
    is_cancelled: IsCancelled
    misnamed: list[str] = field(default_factory=list)  # the fonts that the network has contradicted
    _trust: Trust = field(default_factory=Trust)

    @property
    def page(self) -> LabelledInk:
        return self.prepared.labelled

    def read(self, pieces: Indices, size: float) -> Maths:
        """Read some pieces, on a line with type of this size. Raises `UnrenderError` if they are no legible formula."""
        em = self.page.em if abs(size / self.page.em - 1) < _SAME_SIZE else size
        with _as_unreadable():
            answer, verified, misnamed = self._checked(pieces, em)
        self.misnamed.extend(filter(None, [misnamed]))
        if answer.mean_score < _ILLEGIBLE and len(answer.tokens) >= _FEWEST_ILLEGIBLE:
            raise UnrenderError("it is not legible as a formula")
        number = answer.number.text if answer.number else None
        box = self.prepared.view.region(self.page.ink.box(pieces))
        return Maths(tuple(answer.tokens), box, answer.confidence, verified, number)

    def read_display(self, display: Region) -> Maths:
        """Read a display. Raises `UnrenderError` if it is better kept as a picture."""
        maths = self.read(display.pieces, display.size)
        if maths.confidence < LOW and self._is_diagram(display):
            raise UnrenderError("it is a diagram")
        if maths.confidence < min(_HOPELESS, _FOR_EACH_SYMBOL ** sum(map(has_glyph, maths.tokens))):
            raise UnrenderError("it is read with next to no confidence")
        return maths

    def _is_diagram(self, display: Region) -> bool:
        """Whether it has an arrow up or down; or, among a PDF's glyphs, lines that were drawn."""
        layer = self.prepared.text_layer
        has_drawing = layer and 0.5 < layer.covered[display.pieces].mean() < 1
        return bool(has_drawing) or has_arrow(self.page.ink.cut_out(display.pieces), display.size)

    def _candidates(self, pieces: Indices, em: float, glances: bool = False) -> Iterator[Answer]:
        pixels = self.page.ink.cut_out(pieces)
        if glances:
            with contextlib.suppress(UnrenderError):
                yield self.recognizer.read_clean(pixels, em, self.is_cancelled, once=True).answer
        reading = self.recognizer.read_clean(pixels, em, self.is_cancelled)
        if reading.answer.probability < _UNSURE and (thin := thinned(pixels, em)) is not None:
            with contextlib.suppress(UnrenderError):
                second = self.recognizer.read_clean(thin, em, self.is_cancelled)
                is_whole = len(second.answer.inked) >= _AS_LONG * len(reading.answer.inked)
                reading = second if is_whole and second.answer.probability > reading.answer.probability else reading
        yield reading.answer
        yield from self.recognizer.alternatives(reading, is_cancelled=self.is_cancelled)

    def _checked(self, pieces: Indices, em: float) -> Checked:
        try:
            checked = self._by_both(pieces, em)
        except (UnrenderError, CancelledError):
            raise
        except Exception:  # a fault of ours with the glyphs leaves the network's reading
            checked = None
        return checked or Checked(_writable(next(self._candidates(pieces, em))), None)

    def _by_both(self, pieces: Indices, em: float) -> Checked | None:
        if not ((layer := self.prepared.text_layer) and (glyphs := layer.within(pieces))):
            return None
        is_whole = bool(layer.covered[pieces].all())
        checked = check(self._candidates(pieces, em, is_whole), glyphs, is_whole, self._trust)
        _writable(checked.answer)
        if checked.verified and (not layer.is_whole_formula(pieces) or follows_quad(layer.glyphs, glyphs[0])):
            return checked._replace(verified=None)
        return checked


def _writable(answer: Answer) -> Answer:
    """Raise now, while it costs only this formula, what writing it would raise when the page is put together."""
    to_latex(from_tokens(answer.tokens))
    return answer


@contextlib.contextmanager
def _as_unreadable() -> Iterator[None]:
    """Let a fault of ours cost one formula, which becomes a picture, and not its page."""
    try:
        yield
    except (UnrenderError, CancelledError):
        raise
    except Exception as error:
        raise UnrenderError(f"an internal error ({error!r})") from error
