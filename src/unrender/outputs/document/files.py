"""Write the pages of documents in the format that a file's suffix names."""

import json
from collections.abc import Iterable, Iterator

from unrender.document.model.blocks import PageResult
from unrender.document.structure.page_breaks import with_paragraphs_whole
from unrender.writers import docx, latex
from unrender.writers.json import record_of_block
from unrender.writers.markdown import Link, to_markdown

SUFFIXES = (".md", ".tex", ".docx", ".jsonl")
SourcePage = tuple[str | None, PageResult]


def write(suffix: str, pages: Iterable[SourcePage], link: Link) -> bytes:
    """A Word file holds its figures. The others refer to them by `link`."""
    if suffix == ".docx":
        return docx.write(_running(pages))
    if suffix == ".tex":
        return latex.write(_running(pages), link).encode()
    return "".join(stream(suffix, pages, link)).encode()


def stream(suffix: str, pages: Iterable[SourcePage], link: Link) -> Iterator[str]:
    """Yield the Markdown or the JSON Lines of each page as it comes."""
    if suffix == ".md":
        yield from (to_markdown(page.blocks, link) for page in _running(pages))
    else:
        for source, page in pages:
            yield "".join(json.dumps(record_of_block(source, block, link)) + "\n" for block in page.blocks)


def _running(pages: Iterable[SourcePage]) -> Iterator[PageResult]:
    return with_paragraphs_whole(page for _, page in pages)
