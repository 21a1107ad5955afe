"""Find what an article begins and ends with: its title and authors, its abstract and its bibliography."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from unrender.document.model.blocks import Block, Heading, Item, List, Paragraph
from unrender.document.model.content import text_of
from unrender.document.model.spans import Spans, Text, split_at
from unrender.writers.manuscript.heads import entry_head, restyled, section_head
from unrender.writers.manuscript.parts import Title

_LONGEST_AUTHORS, _MOST_AUTHORS = 100, 12  # characters of a line beneath the title, and such lines
_LONGEST_ABSTRACT = 3  # paragraphs
_OF_PROSE = re.compile(r"(?:[a-z]{4}|\ufffc)[.:]$|[?!。：]$|___")
_SECTION = re.compile(r"[0-9]|I\. ")
_DATE = re.compile(r"(?:\d{1,2}\w{0,2}\.? )?[A-Z][a-z]+\.? (?:\d{1,2}\w{0,2}, )?\d{4}|\d{4}-\d\d-\d\d")
_ABSTRACT = re.compile(r"(Abstract|ABSTRACT|摘 ?要)(?: ?[.:：—–-] ?|$)")
_BIBLIOGRAPHY = re.compile(r"(?i:[\dIVX.]* ?(references|bibliography|literature( cited)?|works cited|参考文献):?)")
_KEY = re.compile(r"\[(\w+)\]|(\d+)\.")


def split_at_title(blocks: Sequence[Block]) -> tuple[Sequence[Block], Title | None, Sequence[Block]]:
    """The title is the first page's first heading or bold line, if it has no number.

    It must be above all the headings that follow, or have a date or an abstract beneath it.
    """
    start = next((index for index, block in enumerate(blocks) if _stands_out(block)), 0)
    if not (blocks and isinstance(first := blocks[start], Heading | Paragraph) and first.places[0].page == 1):
        return (), None, blocks
    title, rest, is_sure = title_of(first, blocks[start + 1 :])
    highest = min((block.level for block in rest if isinstance(block, Heading)), default=2)
    is_title = (is_sure and _stands_out(first)) or (isinstance(first, Heading) and first.level < highest)
    is_numbered = (head := section_head(first.spans)) and (head.end or not head.number.isalpha())
    return (blocks[:start], title, rest) if is_title and not is_numbered else ((), None, blocks)


def title_of(first: Heading | Paragraph, rest: Sequence[Block]) -> tuple[Title, Sequence[Block], bool]:
    """The title with the short lines beneath it, what remains, and whether a date or an abstract bears it out.

    Only then is a line that looks like a heading taken for an author's name.
    """
    lines = [block for block in takewhile(_is_short, rest[:_MOST_AUTHORS]) if isinstance(block, Paragraph | Heading)]
    dated = next((count for count, line in enumerate(lines, 1) if _DATE.fullmatch(text_of(line.spans).strip())), 0)
    following = rest[len(lines)] if len(rest) > len(lines) else None
    has_abstract = isinstance(following, Paragraph | Heading) and _ABSTRACT.match(text_of(following.spans))
    if not has_abstract:
        lines[dated:] = takewhile(lambda line: isinstance(line, Paragraph), lines[dated:])
    authors = [restyled(line.spans, bold=False) for line in lines]
    date = authors.pop() if dated == len(lines) > 0 else ()
    title = Title(restyled(first.spans, bold=False, italic=False), tuple(authors), date)
    return title, rest[len(lines) :], bool(dated or has_abstract)


def _stands_out(block: Block) -> bool:
    prose = [span for span in block.spans if isinstance(span, Text)] if isinstance(block, Paragraph) else []
    return isinstance(block, Heading) or (
        {run.bold for run in prose if run.text.strip()} == {True} and _is_short(block)
    )


def _is_short(block: Block) -> bool:
    text = text_of(block.spans).strip() if isinstance(block, Paragraph | Heading) else ""
    is_section = isinstance(block, Heading) and _SECTION.match(text)
    return 0 < len(text) <= _LONGEST_AUTHORS and not (is_section or _OF_PROSE.search(text) or _ABSTRACT.match(text))


def abstract_of(first: Block, rest: Iterable[Block]) -> tuple[str, list[Paragraph], int] | None:
    """The name and the paragraphs of an abstract that begins with this block, and how many of the rest it takes."""
    if not (isinstance(first, Heading | Paragraph) and (name := _ABSTRACT.match(text := text_of(first.spans)))):
        return None
    if name.end() < len(text):
        begun = Paragraph(split_at(first.spans, name.end())[1], places=first.places)
        return (name[1], [begun], 0) if isinstance(first, Paragraph) else None
    following = takewhile(lambda block: isinstance(block, Paragraph), islice(rest, _LONGEST_ABSTRACT + 1))
    paragraphs = [block for block in following if isinstance(block, Paragraph)]
    paragraphs = paragraphs[: 1 if len(paragraphs) > _LONGEST_ABSTRACT else None]
    return (name[1], paragraphs, len(paragraphs)) if paragraphs else None


def bibliography_of(first: Block, rest: Iterable[Block]) -> tuple[Spans, list[Item], int] | None:
    """The same of a bibliography. Its items have their keys as markers, and take in what lies between them."""
    if not (isinstance(first, Heading | Paragraph) and _BIBLIOGRAPHY.fullmatch(text_of(first.spans).strip())):
        return None
    items, between, taken = list[Item](), list[Block](), 0
    for count, block in enumerate(rest, 1):
        if entries := _entries(block):
            items[-1:] = [Item(item.marker, (*item.blocks, *between)) for item in items[-1:]]
            items, between, taken = items + entries, [], count
        elif items and isinstance(block, Paragraph | List):
            between.append(block)
        else:
            break
    return (restyled(first.spans, bold=False, italic=False), items, taken) if items else None


def _entries(block: Block) -> list[Item]:
    if isinstance(block, Paragraph) and (head := entry_head(block.spans)):
        return [Item(head.number, (Paragraph(head.rest, places=block.places),))]
    items = block.items if isinstance(block, List) else ()
    keyed = [Item(key[1] or key[2], item.blocks) for item in items if (key := _KEY.fullmatch(item.marker))]
    return keyed if len(keyed) == len(items) else []
