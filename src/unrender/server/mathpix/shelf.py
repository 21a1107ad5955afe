"""The documents of `/v3/pdf`. They are read after their request has been answered, and kept in memory for a time."""

import asyncio
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import msgspec

from unrender.document.model.page import PageResult
from unrender.document.read import read_opened
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError
from unrender.inputs.pages import Pages
from unrender.pipeline.recognizer import Recognizer
from unrender.server.errors import RefusalError
from unrender.server.mathpix.options import PdfOptions

KEPT_SECONDS = 3600.0  # from the end of its reading
MAX_DOCUMENTS = 1000
MAX_BYTES = 500_000_000  # in all uploads and results
MAX_RESULT = 100_000_000  # bytes


@dataclass
class Entry:
    name: str | None
    options: PdfOptions
    numbers: list[int]  # of the chosen pages
    upload: bytes  # until it has been read
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    status: str = "received"  # Mathpix's: then `split`, and at last `completed` or `error`
    error: str | None = None
    warnings: tuple[str, ...] = ()
    encoded: list[bytes] = field(default_factory=list)  # the pages so far; in this form their size is known
    is_fetched: bool = False
    is_dropped: threading.Event = field(default_factory=threading.Event)

    @property
    def size(self) -> int:
        return len(self.upload) + sum(map(len, self.encoded))

    def pages(self) -> list[PageResult]:
        return list(link_pages(msgspec.msgpack.decode(page, type=PageResult) for page in self.encoded))


class Shelf:
    """Reads one document at a time. Only the server's event loop may call it."""

    def __init__(self, recognizer: Recognizer, threads: int) -> None:
        self._recognizer, self._threads, self._pool = recognizer, threads, ThreadPoolExecutor(1)
        self._entries: dict[str, tuple[Entry, asyncio.Task[None]]] = {}

    def add(self, entry: Entry) -> None:
        """Results that have been fetched make way, the oldest first. One that nobody has seen never does."""
        spent = [other.id for other, _ in self._entries.values() if other.is_fetched or other.error]
        while len(self._entries) >= MAX_DOCUMENTS or self._size() + entry.size > MAX_BYTES:
            if not spent:
                raise RefusalError(429, "the server holds as many documents as it can; fetch or delete some")
            self.drop(spent.pop(0))
        self._entries[entry.id] = entry, asyncio.create_task(self._live(entry))

    def get(self, id: str) -> Entry:
        if id not in self._entries:
            cause = f"there is no such document; each is kept for {KEPT_SECONDS / 60:g} minutes at most"
            raise RefusalError(404, cause, "pdf_unknown_id")
        return self._entries[id][0]

    def drop(self, id: str) -> None:
        self._entries.pop(id)[1].cancel()

    def _size(self) -> int:
        return sum(entry.size for entry, _ in list(self._entries.values()))

    async def _live(self, entry: Entry) -> None:
        """It is cancelled when the entry is dropped, and when the server stops."""
        try:
            await asyncio.wrap_future(self._pool.submit(self._read, entry))
            await asyncio.sleep(KEPT_SECONDS)
        finally:
            entry.is_dropped.set()
            entry.upload = b""  # the pool's queue may hold the entry for a while
            self._entries.pop(entry.id, None)

    def _read(self, entry: Entry) -> None:
        entry.status = "split"
        try:
            self._read_pages(entry)
        except Exception as error:  # a client would otherwise wait for ever
            entry.encoded.clear()
            entry.error = str(error) if isinstance(error, UnrenderError) else f"an internal error ({error!r})"
        entry.upload, entry.status = b"", "error" if entry.error else "completed"

    def _read_pages(self, entry: Entry) -> None:
        failures = []
        with Pages(entry.upload, entry.numbers) as opened:
            for page in read_opened(self._recognizer, opened, self._threads, entry.is_dropped.is_set):
                entry.encoded.append(msgspec.msgpack.encode(page))
                if entry.size - len(entry.upload) > MAX_RESULT:
                    raise UnrenderError(f"the result is larger than {MAX_RESULT // 10**6} MB; choose fewer pages")
                if self._size() > MAX_BYTES + MAX_RESULT:
                    raise UnrenderError("the server has no room for the result; fetch or delete other documents")
                failures += [f"page {page.number} could not be read: {cause}" for cause in page.errors[:1]]
                entry.warnings = tuple(dict.fromkeys((*entry.warnings, *page.warnings, *failures)))
        if len(failures) == len(entry.numbers):
            raise UnrenderError(failures[0])
