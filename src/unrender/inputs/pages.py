"""Open any source as pages: a PDF, a TIFF with several, or one picture."""

import io
import os
import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Integral
from typing import NamedTuple, Self

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.image import DAMAGE, Picture, check_bytes, is_pdf, open_opaque, snapshot, tiff_pages
from unrender.inputs.page import Page
from unrender.inputs.pdf import Pdf
from unrender.inputs.worker import IdleWorkers
from unrender.preprocess.ops import reduced

MAX_PAGES = 5_000
MAX_PDF_BYTES = 2_000_000_000  # for a PDF given by its path, which is never held in memory
PageChoice = str | int | Iterable[int] | None  # "1-3,7" or "5-", a number, or numbers; from 1
_MOST_PIXELS, _MOST_OF_SCREENSHOT, _WIDEST_SCREENSHOT = 18_000_000, 25_000_000, 3000
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_BAD_CHOICE = 'pages must be whole numbers from 1, or ranges of them, as in "1-3,7"'


class BadPage(NamedTuple):
    number: int
    error: UnrenderError


class Pages:
    """The chosen pages of a source, in order, each drawn when it is asked for. Threads may share it.

    Opening raises `UnrenderError` if the source or the choice is bad. Close it, or use `with`.
    """

    def __init__(self, source: Picture, pages: PageChoice = None, idle: IdleWorkers | None = None) -> None:
        self._lock, self._is_closed = threading.Lock(), False
        self._file = _opened(source, idle)
        self.count = self._file.count  # of all pages, chosen or not
        try:
            self.numbers = chosen_pages(pages, self.count)
        except UnrenderError:
            self.close()
            raise

    def load(self, number: int) -> Page | BadPage:
        with self._lock:
            if self._is_closed:  # a thread that is late must start no new worker
                return BadPage(number, UnrenderError("the document is closed"))
            try:
                page = self._file.load(number)
            except UnrenderError as error:
                return BadPage(number, error)
        return replace(page, image=_grey_if_colourless(page.image))

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:  # its worker may be another file's by now
                self._is_closed = True
                self._file.close()

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Page | BadPage]:
        return map(self.load, self.numbers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def chosen_pages(pages: PageChoice, count: int) -> list[int]:
    """The numbers that a choice names among `count` pages, in rising order and each once."""
    chosen: set[int] = set()
    for first, last in _ranges(pages, count):
        if max(first, last) > count:
            raise UnrenderError(f"there is no page {max(first, last)}: the document has {count}")
        if not 1 <= first <= last:
            raise UnrenderError(_BAD_CHOICE)
        chosen.update(range(first, min(last, first + MAX_PAGES) + 1))
        if len(chosen) > MAX_PAGES:
            raise UnrenderError(f"at most {MAX_PAGES:,} pages are read at once; choose some of them (--pages)")
    if not chosen:
        raise UnrenderError("no page is chosen")
    return sorted(chosen)


def check_choice(pages: str) -> None:
    """Refuse a choice that would fit no document."""
    if not all(1 <= first <= last for first, last in _ranges(pages, 10**9)):
        raise UnrenderError(_BAD_CHOICE)


def _ranges(pages: PageChoice, count: int) -> Iterator[tuple[int, int]]:
    if pages is None:
        yield 1, count
    elif isinstance(pages, str):
        for part in pages.split(","):
            if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{1,9})?\s*)?", part)):
                raise UnrenderError(_BAD_CHOICE)
            yield int(match[1]), int(match[3] or (count if match[2] else match[1]))
    else:
        for number in pages if isinstance(pages, Iterable) else [pages]:
            if not isinstance(number, Integral):
                raise UnrenderError(_BAD_CHOICE)
            yield int(number), int(number)


def _page_of(number: int, image: Image.Image) -> Page:
    """Reduce a picture with more pixels than any type needs. A long screenshot has small type, and may have more."""
    smaller = reduced(image, _MOST_PIXELS if min(image.size) > _WIDEST_SCREENSHOT else _MOST_OF_SCREENSHOT)
    return Page(number, smaller, smaller.width / image.width)


def _grey_if_colourless(image: Image.Image) -> Image.Image:
    """One channel is turned, and cut into pictures, in a third of the time."""
    first, *others = image.split()
    return first if others and all(other == first for other in others) else image


class _OnePicture:
    count = 1

    def __init__(self, picture: Picture) -> None:
        self._page = _page_of(1, open_opaque(picture, trim=False))

    def load(self, number: int) -> Page:
        return self._page

    def close(self) -> None:
        pass


class _Tiff:
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self._frames = tiff_pages(image)
        self.count = len(self._frames)

    def load(self, number: int) -> Page:
        try:
            self._image.seek(self._frames[number - 1])
        except DAMAGE as error:
            raise UnrenderError(f"the picture is cut off or damaged ({error})") from error
        page = _page_of(number, open_opaque(self._image, trim=False))
        return replace(page, image=page.image.copy()) if page.image is self._image else page

    def close(self) -> None:
        pass  # it reads from memory, or is the caller's


def _opened(source: Picture, idle: IdleWorkers | None) -> Pdf | _Tiff | _OnePicture:
    if isinstance(source, str | os.PathLike) and is_pdf(_start_of(source)):
        if os.path.getsize(source) > MAX_PDF_BYTES:
            raise UnrenderError(f"the PDF is larger than {MAX_PDF_BYTES // 10**9} GB")
        return Pdf(os.path.realpath(source), idle)
    if isinstance(source, Image.Image) and source.format == "TIFF":
        return _Tiff(source)
    source = snapshot(source)
    if isinstance(source, bytes):
        check_bytes(len(source))
        if is_pdf(source):
            return Pdf(source, idle)
        if source.startswith(_TIFF):
            try:
                return _Tiff(Image.open(io.BytesIO(source), formats=["TIFF"]))
            except (*DAMAGE, Image.DecompressionBombError):
                pass  # opening it as a picture names the cause
    return _OnePicture(source)


def is_one_picture(path: str) -> bool:
    """Whether a file has at most one page, as far as can be told without decoding it."""
    start = _start_of(path)
    return bool(start) and not (is_pdf(start) or start.startswith(_TIFF))


def _start_of(path: str | os.PathLike[str]) -> bytes:
    """The first bytes of a file that a worker can open for itself, which a pipe is not."""
    if not (os.path.isfile(path) and os.path.isfile(os.path.realpath(path)) and os.access(path, os.R_OK)):
        return b""
    with open(path, "rb") as file:
        return file.read(1024)
