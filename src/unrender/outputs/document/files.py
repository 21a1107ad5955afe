"""Write the pages of documents in the format that a file's suffix names."""

import json
from collections.abc import Iterable, Iterator

from unrender.document.blocks import PageResult
from unrender.document.markdown import Link, to_markdown
from unrender.outputs.document import docx, tex
from unrender.outputs.document.records import record_of_block

SUFFIXES = (".md", ".tex", ".docx", ".jsonl")
SourcePage = tuple[str | None, PageResult]


def write(suffix: str, pages: Iterable[SourcePage], link: Link) -> bytes:
    """A Word file holds its figures. The others refer to them by `link`."""
    if suffix == ".docx":
        return docx.write(page for _, page in pages)
    if suffix == ".tex":
        return tex.write((page for _, page in pages), link).encode()
    return "".join(stream(suffix, pages, link)).encode()


def stream(suffix: str, pages: Iterable[SourcePage], link: Link) -> Iterator[str]:
    """Yield the Markdown or the JSON Lines of each page as it comes."""
    for source, page in pages:
        if suffix == ".md":
            yield to_markdown(page.blocks, link)
        else:
            yield "".join(json.dumps(record_of_block(source, block, link)) + "\n" for block in page.blocks)
