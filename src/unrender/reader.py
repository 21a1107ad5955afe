"""The Python interface for reading."""

import math
import os
import threading
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.inputs.image import OpenFile, Picture, snapshot
from unrender.inputs.selection import Selection
from unrender.latex.languages import FOREIGN, is_cjk
from unrender.latex.packages import packages_of
from unrender.pipeline.borrowed_scale import BorrowedScale
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.print_or_hand import PrintOrHand
from unrender.pipeline.recognizer import MAX_BEAM, Reading, Recognizer
from unrender.runtime import handwriting, ocr
from unrender.runtime.manifest import SHIPPED, SPECIALIST
from unrender.runtime.onnx_model import OnnxModel
from unrender.util.thread_map import MAX_THREADS, map_in_order, usable_cores

if TYPE_CHECKING:
    from unrender.inputs.pages import PageChoice
    from unrender.result import Document, Page

Region = Sequence[float]
_Job = tuple[str | None, Picture | UnrenderError]
_Done = tuple[str | None, Reading | UnrenderError]
_VERIFIED_TOGETHER = 100


@dataclass(frozen=True, kw_only=True)
class Result:
    """One picture's answer. Either `latex` and `confidence` are set, or `error` is."""

    source: str | None = None  # the path, if the picture came as one or as a file opened from one
    latex: str | None = None
    confidence: float | None = None  # the probability that the answer has the right symbols in the right places
    error: str | None = None
    number: str | None = None  # the equation's, without its parentheses; it is no part of `latex`
    verified: bool | None = None  # with `verify`: whether the answer, typeset, looks like the picture
    warning: str | None = None  # why the formula, or a part of it, was not read
    tokens: tuple[tuple[str, float], ...] = field(default=(), repr=False)  # the model's, each with its probability

    @property
    def packages(self) -> tuple[str, ...]:
        """What `latex` needs beyond amsmath, amssymb, bm and mathrsfs."""
        return packages_of(self.latex or "")

    def _repr_latex_(self) -> str | None:
        """What a notebook displays."""
        return self.latex and f"$\\displaystyle {self.latex}$"


def result_of(answer: Answer, source: str | None, verified: bool | None = None) -> Result:
    tokens = tuple((token, round(math.exp(s), 4)) for token, s in zip(answer.tokens, answer.scores, strict=False))
    number = answer.number.text if answer.number else None
    return Result(
        source=source,
        latex=answer.latex,
        confidence=answer.confidence,
        number=number,
        verified=verified,
        warning=_warning(answer),
        tokens=tokens,
    )


def _warning(answer: Answer) -> str | None:
    if FOREIGN not in answer.tokens:
        return answer.warning
    cause = "could not be read" if ocr.is_installed() else ocr.NEEDS_EXTRA
    return "; ".join(filter(None, (rf"each ? in \text is a Chinese character that {cause}", answer.warning)))


def load_recognizer(model: str | os.PathLike[str] | None = None, beam: int | None = None) -> Recognizer:
    """Open a model folder, or else the shipped model with its specialist, and that of handwriting if installed.

    A beam searches in fp32, in place of the int8 greedy loop.
    """
    read_word = partial(ocr.read_line, only=is_cjk)
    if model is not None:
        backend = OnnxModel(Path(model), fast=beam is None)
        if backend.capabilities.borrows_scale:
            return BorrowedScale(backend, beam, Recognizer(OnnxModel(SHIPPED, fast=True)))
        return Recognizer(backend, beam, read_word)

    @cache
    def load_hand() -> Recognizer | None:
        folder = handwriting.installed_folder()
        return load_recognizer(folder, beam) if folder else None

    load_specialist = cache(partial(load_recognizer, SPECIALIST, beam or 1))
    return PrintOrHand(OnnxModel(SHIPPED, fast=beam is None), beam, read_word, load_hand, load_specialist)


class Reader:
    """Loads a model once. Safe to share between threads, and to pickle for other processes."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, beam: int | None = None, threads: int | None = None
    ) -> None:
        for name, value, most in (("beam", beam, MAX_BEAM), ("threads", threads, MAX_THREADS)):
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                raise UnrenderError(f"{name} must be a whole number from 1 to {most}")
        self._recognizer = load_recognizer(model, beam)
        self._model, self._beam, self._threads = None if model is None else os.path.abspath(model), beam, threads

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_recognizer"}

    @cached_property
    def _recognizer(self) -> Recognizer:
        """The model of an unpickled reader. It waits for a read, since an error while unpickling hangs a pool."""
        changed = self._model and os.path.exists(self._model) and os.path.getmtime(self._model)
        return _shared_recognizer(self._model, self._beam, changed)

    def read(
        self, picture: Picture, *, page: int | None = None, region: Region | None = None, verify: bool = False
    ) -> Result:
        """Read a path, bytes, an open file, a PIL image or an array. Raises `UnrenderError` if that cannot be done.

        `page` counts from 1. `region` is (left, top, right, bottom), in a picture's pixels or a PDF's points.
        `verify` typesets the candidates with pdfLaTeX, and keeps the one that looks like the picture.
        """
        done = _source(picture), self._recognizer.read(picture, Selection.checked(page, region))
        return next(self._verified(iter([done]))) if verify else _result(done)

    def read_many(
        self,
        pictures: Iterable[Picture],
        *,
        page: int | None = None,
        region: Region | None = None,
        verify: bool = False,
    ) -> Iterator[Result]:
        """Yield a result for each picture, in order. One that fails has `error` set, and stops nothing."""
        if isinstance(pictures, str | bytes | os.PathLike | OpenFile):
            raise UnrenderError("read_many takes several pictures; for one, use read")
        ended = threading.Event()
        attempt = partial(self._attempt, selection=Selection.checked(page, region), is_cancelled=ended.is_set)
        threads = self._threads or usable_cores()
        threads = min(threads, len(pictures) or 1) if isinstance(pictures, Sized) else threads
        if verify:
            return self._verified(map_in_order(attempt, map(_held, pictures), threads, ended.set))
        return map_in_order(lambda job: _result(attempt(job)), map(_held, pictures), threads, ended.set)

    def read_pages(
        self, source: Picture, pages: "PageChoice" = None, *, language: str | None = None
    ) -> Iterator["Page"]:
        """Yield the blocks of each page of a document as soon as it and those before it are read."""
        from unrender.document.read import read_pages
        from unrender.result import Page
        from unrender.runtime.tesseract import check_language

        check_language(language)
        found = read_pages(self._recognizer, source, pages, self._threads or usable_cores(), language=language)
        return (Page.of(page) for page in found)

    def read_document(self, source: Picture, pages: "PageChoice" = None, *, language: str | None = None) -> "Document":
        """Read prose with maths: a PDF, a TIFF, a picture of a page or a screenshot.

        `pages` is like "1-3,7", or numbers from 1. A page that fails becomes a block of the kind `error`. A source
        that cannot be opened raises `UnrenderError`. `language`, like "rus" or "rus+eng", has Tesseract read the prose
        of pictures and scans.
        """
        from unrender.result import Document

        return Document(self.read_pages(source, pages, language=language), _source(source))

    def _attempt(self, job: _Job, selection: Selection, is_cancelled: IsCancelled) -> _Done:
        source, picture = job
        if isinstance(picture, UnrenderError):
            return source, picture
        try:
            return source, self._recognizer.read(picture, selection, is_cancelled)
        except UnrenderError as error:
            return source, error

    def _verified(self, stream: Iterator[_Done]) -> Iterator[Result]:
        from unrender.pipeline.verify import verify

        while batch := list(islice(stream, _VERIFIED_TOGETHER)):
            verdicts = iter(verify(self._recognizer, [found for _, found in batch if isinstance(found, Reading)]))
            for source, found in batch:
                if isinstance(found, Reading):
                    answer, agrees = next(verdicts)
                    yield result_of(answer, source, agrees)
                else:
                    yield _result((source, found))


def _result(done: _Done) -> Result:
    source, found = done
    return result_of(found.answer, source) if isinstance(found, Reading) else Result(source=source, error=str(found))


def _held(picture: Picture) -> _Job:
    """A generator may close, reuse or overwrite a picture once it is asked for the next, so each is taken at once."""
    try:
        return _source(picture), snapshot(picture)
    except UnrenderError as error:
        return _source(picture), error


def _source(picture: Picture) -> str | None:
    path = picture if isinstance(picture, str | os.PathLike) else getattr(picture, "name", None)
    return os.fspath(path) if isinstance(path, str | os.PathLike) else None


@lru_cache(maxsize=4)
def _shared_recognizer(model: str | None, beam: int | None, _changed: object) -> Recognizer:
    """One for all copies of a reader in a process, since a pool sends a new copy with every task."""
    return load_recognizer(model, beam)


@cache
def _shipped_reader() -> Reader:
    return Reader()


def read(picture: Picture, *, page: int | None = None, region: Region | None = None, verify: bool = False) -> Result:
    """Read one picture with the shipped model. Raises `UnrenderError` if that cannot be done."""
    return _shipped_reader().read(picture, page=page, region=region, verify=verify)


def read_document(source: Picture, pages: "PageChoice" = None, *, language: str | None = None) -> "Document":
    """Read a document with the shipped model, as `Reader.read_document` does."""
    return _shipped_reader().read_document(source, pages, language=language)
