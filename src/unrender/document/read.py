"""Read the pages of a document through the five stages, several at once, and hand them over in order."""

import threading
from collections.abc import Iterator

from msgspec.structs import replace

from unrender.document.layout.handwritten_rows import find_rows
from unrender.document.layout.page import find_layout
from unrender.document.model.content import PageContent
from unrender.document.model.page import PageResult
from unrender.document.prepare.exercise_book import handwritten_ink
from unrender.document.prepare.page import prepare
from unrender.document.recognition.budget import with_page_budget
from unrender.document.recognition.clusters import with_clusters
from unrender.document.recognition.glyphs.misnamed import misnamed_font, with_negations, without_names
from unrender.document.recognition.handwritten import read_handwritten
from unrender.document.recognition.misspelt import with_true_names
from unrender.document.recognition.page import Misnamed, recognise
from unrender.document.recognition.pi_fonts import with_signs_named
from unrender.document.recognition.sideways import read_upright
from unrender.document.structure.blocks import build_blocks
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import CancelledError, UnrenderError
from unrender.inputs.image import Picture
from unrender.inputs.page import Page
from unrender.inputs.pages import BadPage, PageChoice, Pages
from unrender.pipeline.budget import IsCancelled, never
from unrender.pipeline.recognizer import Recognizer
from unrender.util.thread_map import map_in_order


def read_page(
    recognizer: Recognizer, page: Page, is_cancelled: IsCancelled = never, language: str | None = None
) -> PageResult:
    """Run the first four stages."""
    if written := _as_handwritten(recognizer, page, is_cancelled):
        return build_blocks(written)
    metered = with_page_budget(recognizer)
    return build_blocks(read_upright(page, lambda part: _content_of(metered, part, is_cancelled, language)))


def _as_handwritten(recognizer: Recognizer, page: Page, is_cancelled: IsCancelled) -> PageContent | None:
    if page.glyphs or not recognizer.for_handwriting() or not (found := handwritten_ink(page)):
        return None
    return read_handwritten(recognizer, *found, find_rows(found[1]), is_cancelled)


def _content_of(recognizer: Recognizer, page: Page, is_cancelled: IsCancelled, language: str | None) -> PageContent:
    """Run the first three stages. They are run again, without its names, for each font that turns out misnamed."""
    page = with_negations(with_signs_named(with_true_names(with_clusters(page))))
    while font := misnamed_font(page.glyphs):
        page = without_names(page, font)
    while True:
        prepared = prepare(page)
        if is_cancelled():
            raise CancelledError
        content = recognise(recognizer, prepared, find_layout(prepared), is_cancelled, language)
        if not isinstance(content, Misnamed):
            return content
        page = without_names(page, content.font)


def read_pages(
    recognizer: Recognizer,
    source: Picture,
    pages: PageChoice = None,
    threads: int = 1,
    is_cancelled: IsCancelled = never,
    language: str | None = None,
) -> Iterator[PageResult]:
    """Yield the pages, linked. A page that fails has one block, an error; a source that cannot be opened raises."""
    with Pages(source, pages) as opened:
        yield from link_pages(read_opened(recognizer, opened, threads, is_cancelled, language))


def read_opened(
    recognizer: Recognizer,
    opened: Pages,
    threads: int = 1,
    is_cancelled: IsCancelled = never,
    language: str | None = None,
) -> Iterator[PageResult]:
    """Yield each page as it is alone, for `link_pages`. Each thread draws its own, so only that many are held."""
    ended = threading.Event()

    def read(number: int) -> PageResult:
        if isinstance(page := opened.load(number), BadPage):
            return PageResult.failed(number, str(page.error))
        size = page.region((0, 0, *page.image.size))[2:]
        try:
            return read_page(recognizer, page, lambda: ended.is_set() or is_cancelled(), language)
        except CancelledError:
            raise
        except UnrenderError as error:
            return PageResult.failed(number, str(error), size)
        except Exception as error:  # a fault of ours on one page must not cost the rest of a book
            return PageResult.failed(number, f"an internal error ({error!r})", size)

    def counted(number: int) -> PageResult:
        return replace(read(number), total=len(opened))

    return map_in_order(counted, opened.numbers, min(threads, len(opened) or 1), ended.set)
