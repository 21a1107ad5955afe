"""The work behind every route, on a fixed number of threads. It ends when its client leaves."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, Literal, TypeVar

from fastapi import Depends, Request
from msgspec.structs import replace

from unrender.decoding.hypothesis import Answer
from unrender.document.model.page import PageResult
from unrender.document.prose_check import is_prose
from unrender.document.read import read_opened
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import CancelledError, UnrenderError
from unrender.inputs.image import Picture, open_opaque
from unrender.inputs.pages import Pages
from unrender.inputs.selection import WHOLE, Selection
from unrender.pipeline.recognizer import Reading, Recognizer
from unrender.runtime.tesseract import check_language
from unrender.server.errors import RefusalError

T = TypeVar("T")

Queue = Literal["pictures", "documents", "downloads"]
_LONG_AT_ONCE = 2


def queues(threads: int) -> dict[Queue, ThreadPoolExecutor]:
    """Each kind of work has its own, so that nothing waits for a book to be read but another book."""
    return {
        "pictures": ThreadPoolExecutor(threads),
        "documents": ThreadPoolExecutor(_LONG_AT_ONCE),
        "downloads": ThreadPoolExecutor(_LONG_AT_ONCE),
    }


class Job:
    """One request's use of the recognizer and the threads, which all requests share."""

    def __init__(self, request: Request) -> None:
        self.recognizer: Recognizer = request.app.state.recognizer
        self._request, self._is_over = request, threading.Event()

    async def run(self, work: Callable[[], T], source: str | None = None, queue: Queue = "pictures") -> T:
        """Do the request's work on a thread, once its body has been read. Bad input becomes a refusal."""
        done: asyncio.Future[T] = asyncio.wrap_future(self._request.app.state.queues[queue].submit(work))
        left = asyncio.ensure_future(self._request.receive())  # after the body, the only message is a disconnect
        try:
            await asyncio.wait((done, left), return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                raise RefusalError(499, "the client has left")
            return done.result()
        except UnrenderError as error:
            raise RefusalError(422, str(error), source=source) from error
        finally:
            done.cancel()
            left.cancel()
            self._is_over.set()

    def read(self, picture: Picture, selection: Selection = WHOLE) -> Reading:
        """Read a picture, from within the work."""
        return self.recognizer.read(picture, selection, self._is_over.is_set)

    def read_unless_prose(self, picture: Picture, selection: Selection = WHOLE) -> Reading | None:
        """Read a picture as one formula. Returns None if it turns out to hold prose."""
        if self.recognizer.backend.capabilities.reads_handwriting:
            return self.read(picture, selection)
        image = partial(open_opaque, picture, selection)
        try:
            reading = self.read(picture, selection)
        except UnrenderError:
            if is_prose(None, None, image):
                return None
            raise
        return None if is_prose(reading.answer.latex, reading.answer.confidence, image) else reading

    def read_pages(self, opened: Pages, language: str | None = None) -> Iterator[PageResult]:
        return link_pages(self.read_unlinked(opened, language))

    def read_unlinked(self, opened: Pages, language: str | None = None) -> Iterator[PageResult]:
        check_language(language)
        return read_opened(self.recognizer, opened, self._request.app.state.threads, self._is_over.is_set, language)

    def read_prose(self, picture: Picture) -> PageResult:
        """Read a picture, or the only page of a PDF, as a document. Its warnings name each part that has no text."""
        with Pages(picture, 1) as opened:
            (page,) = self.read_pages(opened)
        if page.errors:
            raise UnrenderError(page.errors[0])
        unread = (figure.reason for block in page.blocks for figure in block.figures if figure.reason)
        return replace(page, warnings=(*page.warnings, *(f"a part was not read: {reason}" for reason in unread)))

    def while_wanted(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            if self._is_over.is_set():
                raise CancelledError
            yield item

    def alternatives(self, reading: Reading) -> list[Answer]:
        return self.recognizer.alternatives(reading, is_cancelled=self._is_over.is_set)


async def _job(request: Request) -> Job:
    return Job(request)


ThisJob = Annotated[Job, Depends(_job)]
