"""Write the pages of documents in the format that a file's suffix names."""

from collections.abc import Iterable, Iterator

from unrender.document.model.page import PageResult
from unrender.errors import UnrenderError
from unrender.writers import json, markdown, spreadsheets
from unrender.writers.html_page import html_page
from unrender.writers.latex.source import latex_source
from unrender.writers.options import DEFAULT, Options
from unrender.writers.pictures import Link
from unrender.writers.word.body import word_document

_OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    ".md": "text/markdown",
    ".tex": "text/x-tex",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".html": "text/html",
    ".jsonl": "application/jsonl",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".csv": "text/csv",
}
SUFFIXES = tuple(MEDIA_TYPES)
_WHOLE = {".docx": word_document, ".html": html_page, ".xlsx": spreadsheets.xlsx, ".csv": spreadsheets.csv}
SourcePage = tuple[str | None, PageResult]


def write(suffix: str, pages: Iterable[SourcePage], link: Link, options: Options = DEFAULT) -> bytes:
    """Markdown, LaTeX and JSON refer to their figures by `link`. The other formats never call it."""
    if suffix not in SUFFIXES:
        raise UnrenderError(f"a document's file must end in one of {', '.join(SUFFIXES)}")
    if suffix in (".md", ".jsonl"):
        return "".join(stream(suffix, pages, link, options)).encode()
    shown = [options.applied_to(page) for _, page in pages]
    return latex_source(shown, link).encode() if suffix == ".tex" else _WHOLE[suffix](shown)


def stream(suffix: str, pages: Iterable[SourcePage], link: Link, options: Options = DEFAULT) -> Iterator[str]:
    """Yield the Markdown or the JSON Lines of each page as it comes."""
    if suffix == ".md":
        return markdown.write((page for _, page in pages), link, options)
    return (json.write(source, page, link, options.maths) for source, page in pages)
