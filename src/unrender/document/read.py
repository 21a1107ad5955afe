"""Read the pages of a document, several at once, and hand them over in order."""

from collections.abc import Iterable, Iterator

from unrender.document.blocks import PageResult
from unrender.inputs.image import Picture
from unrender.pipeline.budget import IsCancelled, never
from unrender.pipeline.recognizer import Recognizer


def read_pages(
    recognizer: Recognizer,
    source: Picture,
    pages: Iterable[int] | str | None = None,
    threads: int = 1,
    is_cancelled: IsCancelled = never,
) -> Iterator[PageResult]:
    """Yield each page's blocks. A page that fails has one block, an error; a source that cannot be opened raises."""
    raise NotImplementedError
