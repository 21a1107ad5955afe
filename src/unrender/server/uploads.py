"""The pages of an upload."""

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture, is_pdf
from unrender.inputs.pages import PageChoice, Pages

MAX_PAGES = 500


def page_count(data: bytes) -> int:
    """Count the pages of a PDF or a TIFF. Anything else has one, and is not opened."""
    if not (is_pdf(data) or data.startswith((b"II", b"MM"))):
        return 1
    with Pages(data, 1) as opened:
        return opened.count


def open_pages(source: Picture, pages: PageChoice) -> Pages:
    """Open the chosen pages, unless they are more than the server reads for one request."""
    opened = Pages(source, pages)
    if len(opened) > MAX_PAGES:
        opened.close()
        raise UnrenderError(f"these are {len(opened):,} pages, and the server reads {MAX_PAGES} at a time; choose some")
    return opened
