"""The number and the depth of each section."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from unrender.document.model.blocks import Block, Heading, Paragraph
from unrender.document.model.content import text_of
from unrender.document.model.spans import Text, split_at
from unrender.writers.manuscript.heads import Head, restyled, section_head
from unrender.writers.manuscript.numbers import Count, count_of

_DEEPEST_NUMBERED = 3  # as in LaTeX
_RUN_IN = re.compile(r"(?P<title>[^.]+)\. *")


def with_headings_apart(blocks: Iterable[Block]) -> Iterator[Block]:
    """Take a subsection's number and bold title off the paragraph that they run into."""
    for block in blocks:
        if isinstance(block, Paragraph) and (head := section_head(block.spans)) and "." in head.number:
            bold = takewhile(lambda span: not isinstance(span, Text) or span.bold, head.rest)
            if found := _RUN_IN.fullmatch(text_of(bold).rstrip("\ufffc ")):
                title, rest = split_at(head.rest, found.end("title"))[0], split_at(head.rest, found.end())[1]
                yield Heading(head.spans + title, head.number.count(".") + 2, places=block.places)
                block = Paragraph(rest, places=block.places)
        yield block


def outline(headings: Sequence[Heading]) -> list[tuple[int, Head]]:
    """A number tells its section's depth. Any other is as deep as the numbered ones of its level, or by its level."""
    numbered = list(_numbered(headings))
    depths = {
        heading.level: found[0] for heading, found in reversed(list(zip(headings, numbered, strict=True))) if found
    }
    top = min(depths.items(), default=(min((heading.level for heading in headings), default=1), 1))
    found = []
    for heading, own in zip(headings, numbered, strict=True):
        depth, head = own or (depths.get(heading.level, max(heading.level - top[0] + top[1], 1)), None)
        head = head if head and depth <= _DEEPEST_NUMBERED else Head.absent(heading.spans)
        found.append((depth, head._replace(rest=restyled(head.rest, bold=False, italic=False))))
    return found


def _numbered(headings: Sequence[Heading]) -> Iterator[tuple[int, Head] | None]:
    """Letters count the subsections of a section with a Roman numeral, and else the appendices."""
    section: Count | None = None
    letter: Count | None = None  # of the last such subsection
    for heading in headings:
        head = section_head(heading.spans)
        is_roman = section is not None and section.form.style == "Roman"
        expected = letter or section
        if not (head and (count := count_of(head.number, expected and expected.next))):
            yield None
        elif "." in head.number:
            yield head.number.count(".") + 1, head
        elif head.number.isalpha() and not (head.end or head.name or (section and _follows(count, section))):
            yield None  # such as `A Short Guide`
        elif count.form.style == "Alph" and is_roman and not head.name:
            letter = count
            yield 2, head
        else:
            section, letter = count, None
            yield 1, head


def _follows(count: Count, section: Count) -> bool:
    return count == section.next or (count.form.style, count.value) == ("Alph", 1)
