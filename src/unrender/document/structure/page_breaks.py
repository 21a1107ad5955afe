"""Link a document's pages: the one place for whatever reaches from one to the next."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from unrender.document.model.blocks import (
    Caption,
    Figure,
    Footnote,
    Furniture,
    Leaf,
    Paragraph,
    Table,
    with_leaf_replaced,
)
from unrender.document.model.content import text_of
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.patterns import RAISED_DIGITS, SENTENCE_END
from unrender.document.model.spans import NoteMark, Spans, Text
from unrender.document.structure.hyphens import line_end

_MID_SENTENCE = re.compile(r"(\b[a-z]+|,|[^\W\d_]-|[\u4e00-\u9fff，、]|\.)$")
_SHORTEST = 40  # characters; less may be a label or a title


def link_pages(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """Move the rest of each paragraph that goes on over a page to where it began, with the footnotes that it cites.

    Only a page whose last paragraph may go on is held back, until the next has come.
    """
    held: tuple[PageResult, Paragraph] | None = None
    for page in pages:
        if held:
            before, page = _turned(*held, page)
            yield before
        begun = _open_end(page)
        held = (page, begun) if begun else None
        if not held:
            yield page
    if held:
        yield held[0]


def _turned(before: PageResult, begun: Paragraph, page: PageResult) -> tuple[PageResult, PageResult]:
    first = next(_body(page), None)
    if not first or page.number != before.number + 1 or first.depth or first.environment:
        return before, page
    if not (
        isinstance(rest := first.leaf, Paragraph) and (_text(rest)[:1].islower() or _MID_SENTENCE.search(_text(begun)))
    ):
        return before, page
    cited = {span.note for span in rest.spans if isinstance(span, NoteMark)}
    notes: list[Leaf] = [
        block.leaf for block in page.blocks if isinstance(block.leaf, Footnote) and block.leaf.id in cited
    ]
    whole, remaining = Paragraph(_joined(begun.spans, rest.spans), places=begun.places + rest.places), page.tree
    for moved in [first.leaf, *notes]:
        remaining = with_leaf_replaced(remaining, moved)
    return replace(before, tree=(*with_leaf_replaced(before.tree, begun, whole), *notes)), replace(page, tree=remaining)


def _joined(begun: Spans, rest: Spans) -> Spans:
    last, first = begun[-1], rest[0]
    if not (isinstance(last, Text) and isinstance(first, Text)):
        return *begun, Text(" "), *rest
    return *begun[:-1], last.with_text(line_end(last.text, first.text)), *rest


def _open_end(page: PageResult) -> Paragraph | None:
    """The last leaf of the page's body, if that is prose and stops within a sentence."""
    last = next((block.leaf for block in reversed(list(_body(page)))), None)
    if not isinstance(last, Paragraph):
        return None
    text = _text(last)
    return last if len(text) >= _SHORTEST and not SENTENCE_END.search(text.rstrip(RAISED_DIGITS)) else None


def _body(page: PageResult) -> Iterator[FlatBlock]:
    """Pass over what may lie between the parts of a paragraph."""
    for block in page.blocks:
        is_empty = isinstance(block.leaf, Paragraph) and not _text(block.leaf)
        if not (is_empty or isinstance(block.leaf, Figure | Table | Caption | Footnote | Furniture)):
            yield block


def _text(paragraph: Paragraph) -> str:
    return text_of(span for span in paragraph.spans if not isinstance(span, NoteMark)).strip()
