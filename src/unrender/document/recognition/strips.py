"""A line of prose as OCR is shown it, and how much of its ink a reading accounts for. Lengths are in ems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unrender.document.model.content import OBJECT
from unrender.document.recognition import two_readers
from unrender.preprocess.ops import Pixels, runs
from unrender.runtime import ocr
from unrender.runtime.backend import Character
from unrender.runtime.line_network import ABOVE, BELOW

Columns = tuple[int, int]  # the first, and the one after the last

_INKED = 160  # the palest grey
_FAINT, _DARKER_INK, _BLACK = 211, 10, 235  # the grey that counts; a percentile of those; and the darkness it is given
_BESIDE_INK, _AT_ENDS = 0.3, 0.2  # of paper that is kept
_PADDING = 1.5  # of paper that is added above and below
LOWEST_LETTER = 0.3  # what is flatter is a dot, a dash or an underline, and no loss
_REACH = 0.8  # from where a character was read, to the farthest ink that may be its own
_LEAST_UNREAD = 0.3  # of inked columns beyond all reach


def blackened(pixels: Pixels) -> Pixels:
    """Darken a line in grey or in colour, whose thin strokes would pass for paper."""
    ink = pixels[pixels < _FAINT]
    depth = 255 - int(np.percentile(ink, _DARKER_INK)) if ink.size else _BLACK
    return pixels if depth >= _BLACK else 255 - ((255.0 - pixels) * (_BLACK / depth)).clip(max=255).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Strip:
    """A line, black on white, whose formulas have been wiped. A character's `x` is one of its columns."""

    pixels: Pixels
    em: float
    baseline: float
    may_ask: two_readers.MayAsk = bool

    @cached_property
    def inked(self) -> list[Columns]:
        return [(int(left), int(right)) for left, right in runs(self.pixels.min(0) < _INKED)]

    @cached_property
    def shown(self) -> Pixels:
        """The line with its wide gaps closed, since they cost as much as ink."""
        margin = round(_PADDING * self.em)
        top, bottom = (max(round(self.baseline + offset * self.em) + margin, 0) for offset in (-ABOVE, BELOW))
        padding = (margin, margin), (round(_AT_ENDS * self.em),) * 2
        return np.pad(self.pixels[:, self._kept], padding, constant_values=255)[top:bottom]

    @cached_property
    def characters(self) -> list[Character]:
        """What is read there. The line is read at once, so that each word has its context."""
        return self.placed(two_readers.read_line(self.shown, self.may_ask)) if self.inked else []

    def read(self, only: Callable[[str], bool]) -> list[Character]:
        """Read it again, as only some characters."""
        return self.placed(ocr.read_line(self.shown, two_readers.SQUEEZE, only))

    def placed(self, characters: Sequence[Character]) -> list[Character]:
        """Move characters from the columns of `shown` to the line's."""
        places = np.arange(len(self._kept)) + round(_AT_ENDS * self.em)
        return [read._replace(x=float(np.interp(read.x, places, self._kept))) for read in characters]

    @property
    def length(self) -> float:
        """That of its letters' ink."""
        return len(self._lettered) / self.em

    def unread(self, characters: Sequence[Character]) -> NDArray[np.intp]:
        """Find the columns with ink that none of the characters accounts for."""
        places = np.array([-np.inf, *sorted(read.x for read in characters if read.text not in (" ", OBJECT)), np.inf])
        after = np.searchsorted(places, self._lettered)
        distances = np.minimum(places[after] - self._lettered, self._lettered - places[after - 1])
        far = self._lettered[distances > _REACH * self.em]
        return far if len(far) > _LEAST_UNREAD * self.em else far[:0]

    @cached_property
    def _kept(self) -> NDArray[np.intp]:
        kept, beside = np.zeros(self.pixels.shape[1], bool), round(_BESIDE_INK * self.em)
        for left, right in self.inked:
            kept[max(left - beside, 0) : right + beside] = True
        return np.flatnonzero(kept)

    @cached_property
    def _lettered(self) -> NDArray[np.intp]:
        """The columns of the ink that is as tall as a letter."""
        is_ink, is_lettered = self.pixels < _INKED, np.zeros(self.pixels.shape[1], bool)
        for left, right in self.inked:
            is_lettered[left:right] = is_ink[:, left:right].any(1).sum() > LOWEST_LETTER * self.em
        return np.flatnonzero(is_lettered)
