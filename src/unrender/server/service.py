"""The work behind every route, on a fixed number of threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.pipeline.recognizer import Recognizer
from unrender.server.errors import RefusalError

T = TypeVar("T")


class Service:
    def __init__(self, recognizer: Recognizer, threads: int) -> None:
        self.recognizer, self._pool = recognizer, ThreadPoolExecutor(threads)

    async def run(self, work: Callable[[], T], source: str | None = None) -> T:
        """Bad input becomes a refusal."""
        try:
            return await asyncio.wrap_future(self._pool.submit(work))
        except UnrenderError as error:
            raise RefusalError(422, str(error), source=source) from error

    async def read(self, picture: bytes) -> Answer:
        return await self.run(lambda: self.recognizer.read(picture).answer)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]
