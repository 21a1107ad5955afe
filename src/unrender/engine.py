"""Picture → prepared image → grid → tokens. `Reader`, the server and `explain` are shells around this."""

import os
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.greedy import greedy_search
from unrender.images import Picture, open_grey
from unrender.model import SHIPPED, Encoded, Model
from unrender.place import WHOLE, Place
from unrender.scale import encode_at_best_scale
from unrender.search import Answer, beam_search

BEAM = 5  # for a model without fast graphs, and for finding other candidates
MAX_BEAM = 100
_RIVALS = 3


class Engine:
    def __init__(self, folder: str | os.PathLike[str] | None = None, beam: int | None = None) -> None:
        self.model = Model(SHIPPED if folder is None else Path(folder), fast=beam is None)
        self._beam = beam or BEAM

    def encode(self, picture: Picture, place: Place = WHOLE) -> Encoded:
        return encode_at_best_scale(self.model, open_grey(picture, place))

    def answer(self, encoded: Encoded) -> Answer:
        if self.model.is_fast:
            return greedy_search(self.model, encoded)
        return beam_search(self.model, encoded, self._beam)[0]

    def rivals(self, encoded: Encoded, answer: Answer) -> list[Answer]:
        """The next best answers."""
        try:
            found = beam_search(self.model, encoded, max(self._beam, BEAM), BEAM)
        except UnrenderError:
            return []
        floor = answer.probability / 1000
        return [other for other in found if other.latex != answer.latex and other.probability > floor][:_RIVALS]
