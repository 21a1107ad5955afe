"""The Python interface for reading."""

import os
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import cache, partial

from unrender.engine import MAX_BEAM, Engine
from unrender.errors import UnrenderError
from unrender.images import Picture, snapshot
from unrender.place import Place
from unrender.search import Answer
from unrender.threads import MAX_THREADS, map_in_order, usable_cores

Region = Sequence[float]
_Job = tuple[str | None, Picture | UnrenderError]


@dataclass(frozen=True, kw_only=True)
class Result:
    """One picture's answer. Either `latex` and `confidence` are set, or `error` is."""

    source: str | None = None  # the path, if the picture came as one
    latex: str | None = None
    confidence: float | None = None  # the probability that the network gives to this answer
    error: str | None = None

    def _repr_latex_(self) -> str | None:
        """What a notebook displays."""
        return self.latex and f"$\\displaystyle {self.latex}$"


def result_of(answer: Answer, source: str | None) -> Result:
    return Result(source=source, latex=answer.latex, confidence=round(answer.probability, 4))


class Reader:
    """Loads a model once. Safe to share between threads."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, beam: int | None = None, threads: int | None = None
    ) -> None:
        for name, value, most in (("beam", beam, MAX_BEAM), ("threads", threads, MAX_THREADS)):
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                raise UnrenderError(f"{name} must be a whole number from 1 to {most}")
        self._engine = Engine(model, beam)
        self._threads = threads or usable_cores()

    def read(self, picture: Picture, *, page: int | None = None, region: Region | None = None) -> Result:
        """Read a path, bytes, a PIL image or an array. Raises `UnrenderError` if that cannot be done.

        `page` counts from 1. `region` is (left, top, right, bottom), in a picture's pixels or a PDF's points.
        """
        return self._read(_source(picture), picture, Place.checked(page, region))

    def read_many(
        self, pictures: Iterable[Picture], *, page: int | None = None, region: Region | None = None
    ) -> Iterator[Result]:
        """Yield a result for each picture, in order. One that fails has `error` set, and stops nothing."""
        if isinstance(pictures, str | bytes | os.PathLike):
            raise UnrenderError("read_many takes several pictures; for one, use read")
        attempt = partial(self._attempt, place=Place.checked(page, region))
        threads = min(self._threads, len(pictures) or 1) if isinstance(pictures, Sized) else self._threads
        return map_in_order(attempt, map(_held, pictures), threads)

    def _read(self, source: str | None, picture: Picture, place: Place) -> Result:
        return result_of(self._engine.read(picture, place).answer, source)

    def _attempt(self, job: _Job, place: Place) -> Result:
        source, picture = job
        if isinstance(picture, UnrenderError):
            return Result(source=source, error=str(picture))
        try:
            return self._read(source, picture, place)
        except UnrenderError as error:
            return Result(source=source, error=str(error))


def _held(picture: Picture) -> _Job:
    """A generator may close, reuse or overwrite a picture once it is asked for the next, so each is taken at once."""
    try:
        return _source(picture), snapshot(picture)
    except UnrenderError as error:
        return _source(picture), error


def _source(picture: Picture) -> str | None:
    return os.fspath(picture) if isinstance(picture, str | os.PathLike) else None


@cache
def _shipped_reader() -> Reader:
    return Reader()


def read(picture: Picture, *, page: int | None = None, region: Region | None = None) -> Result:
    """Read one picture with the shipped model. Raises `UnrenderError` if that cannot be done."""
    return _shipped_reader().read(picture, page=page, region=region)
