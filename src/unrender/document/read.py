"""Read the pages of a document, several at once, and hand them over in order."""

import threading
from collections.abc import Iterator

from unrender.document.assemble import read_page
from unrender.document.model.blocks import Block, PageResult
from unrender.errors import CancelledError, UnrenderError
from unrender.inputs.image import Picture
from unrender.inputs.pages import BadPage, PageChoice, Pages
from unrender.pipeline.budget import IsCancelled, never
from unrender.pipeline.recognizer import Recognizer
from unrender.util.thread_map import map_in_order


def read_pages(
    recognizer: Recognizer,
    source: Picture,
    pages: PageChoice = None,
    threads: int = 1,
    is_cancelled: IsCancelled = never,
) -> Iterator[PageResult]:
    """Yield each page's blocks. A page that fails has one block, an error; a source that cannot be opened raises."""
    with Pages(source, pages) as opened:
        yield from read_opened(recognizer, opened, threads, is_cancelled)


def read_opened(
    recognizer: Recognizer, opened: Pages, threads: int = 1, is_cancelled: IsCancelled = never
) -> Iterator[PageResult]:
    """The same for pages that are open. Each thread draws its own page, so only that many are held at once."""
    ended = threading.Event()

    def read(number: int) -> PageResult:
        if isinstance(page := opened.load(number), BadPage):
            return failed(number, (0.0, 0.0), str(page.error))
        size = page.region((0, 0, *page.image.size))[2:]
        try:
            blocks, warnings = read_page(recognizer, page, lambda: ended.is_set() or is_cancelled())
        except CancelledError:
            raise
        except UnrenderError as error:
            return failed(number, size, str(error))
        except Exception as error:  # a fault of ours on one page must not cost the rest of a book
            return failed(number, size, f"an internal error ({error!r})")
        return PageResult(number=number, total=len(opened), size=size, blocks=blocks, warnings=warnings)

    def failed(number: int, size: tuple[float, float], error: str) -> PageResult:
        block = Block(page=number, kind="error", box=(0.0, 0.0, *size), error=error)
        return PageResult(number=number, total=len(opened), size=size, blocks=(block,))

    return map_in_order(read, opened.numbers, min(threads, len(opened) or 1), ended.set)
