"""The work behind every route, on a fixed number of threads. It ends when its client leaves."""

import asyncio
import threading
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.inputs.image import Picture
from unrender.inputs.selection import WHOLE, Selection
from unrender.pipeline.recognizer import Reading, Recognizer
from unrender.server.errors import RefusalError

T = TypeVar("T")


class Job:
    """One request's use of the recognizer and the threads, which all requests share."""

    def __init__(self, request: Request) -> None:
        self.recognizer: Recognizer = request.app.state.recognizer
        self._request, self._is_over = request, threading.Event()

    async def run(self, work: Callable[[], T], source: str | None = None) -> T:
        """Do the request's work on a thread, once its body has been read. Bad input becomes a refusal."""
        done: asyncio.Future[T] = asyncio.wrap_future(self._request.app.state.pool.submit(work))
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

    def alternatives(self, reading: Reading) -> list[Answer]:
        return self.recognizer.alternatives(reading, is_cancelled=self._is_over.is_set)


async def _job(request: Request) -> Job:
    return Job(request)


ThisJob = Annotated[Job, Depends(_job)]
