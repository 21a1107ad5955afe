"""Picture → prepared image → grid → tokens → LaTeX."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.images import Picture, open_grey
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.model import SHIPPED, Model
from unrender.scale import encode_at_best_scale
from unrender.search import beam_search

DEFAULT_BEAM = 5
MAX_BEAM = 100
MAX_THREADS = 256


@dataclass(frozen=True, kw_only=True)
class Result:
    """One picture's answer. Either `latex` and `confidence` are set, or `error` is."""

    source: str | None = None  # the path, if the picture came as one
    latex: str | None = None
    confidence: float | None = None  # the probability that the network gives to this answer
    error: str | None = None


class Reader:
    """Loads a model once. Safe to share between threads."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, beam: int = DEFAULT_BEAM, threads: int | None = None
    ) -> None:
        threads = 1 if threads is None else threads
        for name, value, most in (("beam", beam, MAX_BEAM), ("threads", threads, MAX_THREADS)):
            if not isinstance(value, int) or not 1 <= value <= most:
                raise UnrenderError(f"{name} must be a whole number from 1 to {most}")
        self._model = Model(SHIPPED if model is None else Path(model), threads)
        self._beam = beam

    def read(self, picture: Picture) -> Result:
        """Read a path, bytes, a PIL image or an array. Raises `UnrenderError` if that cannot be done."""
        encoded = encode_at_best_scale(self._model, open_grey(picture))
        tokens, probability = beam_search(self._model, encoded, self._beam)
        return Result(source=_source(picture), latex=to_latex(from_tokens(tokens)), confidence=round(probability, 4))

    def read_many(self, pictures: Iterable[Picture]) -> Iterator[Result]:
        """Yield a result for each picture, in order. One that fails has `error` set, and stops nothing."""
        if isinstance(pictures, str | bytes | os.PathLike):
            raise UnrenderError("read_many takes several pictures; for one, use read")
        return map(self._attempt, pictures)

    def _attempt(self, picture: Picture) -> Result:
        try:
            return self.read(picture)
        except UnrenderError as error:
            return Result(source=_source(picture), error=str(error))


def _source(picture: Picture) -> str | None:
    return os.fspath(picture) if isinstance(picture, str | os.PathLike) else None


@cache
def _shipped_reader() -> Reader:
    return Reader()


def read(picture: Picture) -> Result:
    """Read one picture with the shipped model. Raises `UnrenderError` if that cannot be done."""
    return _shipped_reader().read(picture)
