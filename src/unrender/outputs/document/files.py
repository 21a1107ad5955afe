"""Write the pages of documents in the format that a file's suffix names."""

from collections.abc import Iterable, Iterator

from unrender.document.model.page import PageResult
from unrender.writers import docx, json, latex, markdown
from unrender.writers.pictures import Link

SUFFIXES = (".md", ".tex", ".docx", ".jsonl")
SourcePage = tuple[str | None, PageResult]


def write(suffix: str, pages: Iterable[SourcePage], link: Link) -> bytes:
    """A Word file holds its figures. The others refer to them by `link`."""
    if suffix == ".docx":
        return docx.write(page for _, page in pages)
    if suffix == ".tex":
        return latex.write((page for _, page in pages), link).encode()
    return "".join(stream(suffix, pages, link)).encode()


def stream(suffix: str, pages: Iterable[SourcePage], link: Link) -> Iterator[str]:
    """Yield the Markdown or the JSON Lines of each page as it comes."""
    if suffix == ".md":
        return markdown.write((page for _, page in pages), link)
    return (json.write(source, page, link) for source, page in pages)
