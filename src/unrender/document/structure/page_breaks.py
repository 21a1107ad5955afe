"""Join a paragraph that goes on over the page, past the notes, figures and tables that lie between its parts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from unrender.document.model.blocks import Block, PageResult, Span, Text
from unrender.document.structure.hyphens import line_end

SENTENCE_END = re.compile(r"(?<!\We\.g|\Wi\.e|\WFig|resp)(?<!\bcf|\bEq|\bvs)[.!?:;。！？：；□■∎][\"'’”)\]]*$")
CAPTION = re.compile(r"(?i:Fig(?:ure)?|Tab(?:le)?|Algorithm|图|表)\.? ?[\dIVX][\dIVX.]*(?![\w.]*[ ,;)]+[a-z])")
_NOTE = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜ*∗†‡]|\d{1,2} ?[A-Z]")
_MID_SENTENCE = re.compile(r"(\b[a-z]+|,|[^\W\d_]-|[\u4e00-\u9fff，、]|\.)$")
_SHORTEST = 40  # characters; less may be a label or a title


def with_paragraphs_whole(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """Yield the pages at once, but for a last paragraph that may go on: it follows as a page of its own, made whole."""
    held = None
    for page in pages:
        if held:
            held, page = turned(held, page)
            yield held
        end = _open_end(page)
        while end and page.blocks[end - 1].kind == page.blocks[end].kind == "item":  # a list is written in one piece
            end -= 1
        held = None if end is None else replace(page, blocks=page.blocks[end:])
        yield replace(page, blocks=page.blocks[:end])
    if held:
        yield held


def turned(before: PageResult, page: PageResult) -> tuple[PageResult, PageResult]:
    """Move the rest of a page's last paragraph back from the next page, if that begins with it."""
    last, first = _open_end(before), min(_body(page.blocks), default=None)
    if last is None or first is None or page.number != before.number + 1:
        return before, page
    begun, rest = before.blocks[last], page.blocks[first]
    if rest.kind != "paragraph" or not (_text(rest)[:1].islower() or _MID_SENTENCE.search(_text(begun))):
        return before, page
    whole = replace(begun, spans=_joined(begun.spans, rest.spans))
    return (
        replace(before, blocks=(*before.blocks[:last], whole, *before.blocks[last + 1 :])),
        replace(page, blocks=page.blocks[:first] + page.blocks[first + 1 :]),
    )


def _joined(begun: Sequence[Span], rest: Sequence[Span]) -> tuple[Span, ...]:
    last, first = begun[-1], rest[0]
    if not (isinstance(last, Text) and isinstance(first, Text)):
        return *begun, Text(" "), *rest
    return *begun[:-1], replace(last, text=line_end(last.text, first.text)), *rest


def _open_end(page: PageResult) -> int | None:
    """The index of the page's last block of the body, if that is prose and stops within a sentence."""
    last = max(_body(page.blocks), default=None)
    if last is None or page.blocks[last].kind not in ("paragraph", "item"):
        return None
    text = _text(page.blocks[last])
    return last if len(text) >= _SHORTEST and not SENTENCE_END.search(text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹")) else None


def _body(blocks: Sequence[Block]) -> Iterator[int]:
    for index, block in enumerate(blocks):
        is_aside = block.kind == "paragraph" and (
            not (text := _text(block)) or CAPTION.match(text) or _NOTE.match(text)
        )
        if not (is_aside or block.kind in ("figure", "table")):
            yield index


def _text(block: Block) -> str:
    return "".join(span.text if isinstance(span, Text) else "\ufffc" for span in block.spans).strip()
