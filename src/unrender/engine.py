"""Picture → clean sheet → grid → tokens. `Reader`, the server and `explain` are shells around this."""

import contextlib
import math
import os
from pathlib import Path
from typing import NamedTuple

from unrender.backdrop import Sheet, clean
from unrender.clutter import without_clutter
from unrender.errors import UnrenderError
from unrender.greedy import greedy_search
from unrender.images import Picture, open_opaque
from unrender.latex.tokens import Role, role
from unrender.model import SHIPPED, Encoded, Model
from unrender.picture import Pixels
from unrender.place import WHOLE, Place
from unrender.scale import View, best_view, other_view, view_at
from unrender.search import Answer, beam_search

BEAM = 5  # for a model without fast graphs, and for finding other candidates
MAX_BEAM = 100
_RIVALS = 3
_UNSURE = math.log(0.4)  # an answer below this gets a second look
_LONGEST_FOR_A_SECOND_LOOK = 200  # tokens; a longer answer is nearly always unsure somewhere


class Reading(NamedTuple):
    answer: Answer
    encoded: Encoded  # what it was read from


class Engine:
    def __init__(self, folder: str | os.PathLike[str] | None = None, beam: int | None = None) -> None:
        self.model = Model(SHIPPED if folder is None else Path(folder), fast=beam is None)
        self._beam = beam or BEAM

    def read(self, picture: Picture, place: Place = WHOLE) -> Reading:
        view = self.view(clean(open_opaque(picture, place)))
        return self.look_again(view, self.search(view.encoded))

    def view(self, sheet: Sheet) -> View:
        """The sheet's formula alone, encoded at the size that suits the network."""
        view = best_view(self.model, sheet.pixels)
        if not self.model.rescales:
            return view

        def read_piece(piece: Pixels) -> str:
            try:
                return self.search(view_at(self.model, piece, view.zoom).encoded).answer.latex
            except UnrenderError:
                return ""

        pixels = without_clutter(sheet, view.em, read_piece)
        return view if pixels is sheet.pixels else best_view(self.model, pixels)

    def search(self, encoded: Encoded) -> Reading:
        if self.model.is_fast:
            with contextlib.suppress(UnrenderError):  # a beam often finds a way out of a repetition
                return Reading(greedy_search(self.model, encoded), encoded)
        return Reading(beam_search(self.model, encoded, self._beam)[0], encoded)

    def look_again(self, view: View, first: Reading) -> Reading:
        """Where the model is unsure, another view of the picture mends more answers than a wider search does."""
        is_worth_it = _sureness(first) < _UNSURE and len(first.answer.tokens) <= _LONGEST_FOR_A_SECOND_LOOK
        if is_worth_it and self.model.rescales and self.model.is_sparse:
            with contextlib.suppress(UnrenderError):
                return max(first, self.search(other_view(self.model, view).encoded), key=_sureness)
        return first

    def rivals(self, reading: Reading) -> list[Answer]:
        """The next best answers."""
        try:
            found = beam_search(self.model, reading.encoded, max(self._beam, BEAM), BEAM)
        except UnrenderError:
            return []
        latex, floor = reading.answer.latex, reading.answer.probability / 1000
        return [other for other in found if other.latex != latex and other.probability > floor][:_RIVALS]


def _sureness(reading: Reading) -> float:
    """The answer's log-probability, less that of its spaces."""
    tokens, scores = reading.answer
    return sum(score for token, score in zip([*tokens, ""], scores, strict=True) if role(token) != Role.SPACE)
