"""Take the printed name and number off a heading, a caption, a theorem, a step or an entry of a bibliography."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from unrender.document.model.content import text_of
from unrender.document.model.patterns import CAPTION
from unrender.document.model.spans import Spans, Text, split_at

NUMBER = r"(?:(?:[A-Z][.-]?)?[0-9]+(?:[.-][0-9]+)*[a-z]?|[IVX]+|[A-Z])(?![^\W_]|[.-][0-9])"

_SECTION = re.compile(
    r"(?:(?P<name>Appendix|APPENDIX) (?=[A-Z]\b))?"
    r"(?P<number>(?:[0-9]{1,2}|[A-Z])(?:\.[0-9]{1,2})+|[0-9]{1,2}|[IVX]+(?=\.)|[A-Z])(?P<end>[.:]?) +(?=\S)"
)
_CAPTION = re.compile(rf"(?P<name>[^\W\d_]++\.?) ?(?P<number>{NUMBER})(?P<end> ?[.:|—–-]|(?= |$)) *")
_THEOREM = re.compile(
    rf"(?P<name>[^\W\d_]+)(?: (?P<number>{NUMBER}))?"
    r"(?: ?\((?P<note>(?:[^()]|\([^()]*\))*)\))?(?P<end>[.:]|(?= |$)) *"
)
_PROOF = re.compile(r"(?P<note>[^\W\d_]+(?: of .{1,80}?)?)(?P<end>[.:](?!\S)) *")
_STEP = re.compile(r"(?P<number>[0-9]{1,3})(?P<end>[:.]?) +")
_ENTRY = re.compile(r"\[(?P<number>[^\W_][\w+]{0,11})\] +")


class Head(NamedTuple):
    name: str  # as printed, such as `Fig.`; empty if there is none
    number: str  # the same
    end: str  # the sign after them
    note: Spans  # what a theorem has in parentheses, or all of a proof's head
    spans: Spans  # all of it, as printed, with the space after it
    rest: Spans

    @classmethod
    def absent(cls, rest: Spans) -> "Head":
        return cls("", "", "", (), (), rest)


def section_head(spans: Spans) -> Head | None:
    return _head(_SECTION, spans)


def caption_head(spans: Spans) -> Head | None:
    """Only the name of a figure, a table or an algorithm makes one, and `Vitamin C` does not."""
    head = _head(_CAPTION, spans)
    return head if head and CAPTION.match(f"{head.name} 1") else None


def theorem_head(spans: Spans) -> Head | None:
    return _head(_THEOREM, spans)


def proof_head(spans: Spans) -> Head | None:
    return _head(_PROOF, spans)


def step_head(spans: Spans) -> Head | None:
    return _head(_STEP, spans)


def entry_head(spans: Spans) -> Head | None:
    return _head(_ENTRY, spans)


def restyled(spans: Spans, **styles: bool) -> Spans:
    """Set or clear a style, such as the one that a head or a theorem has anyway."""
    return tuple(replace(span, **styles) if isinstance(span, Text) else span for span in spans)


def _head(pattern: re.Pattern[str], spans: Spans) -> Head | None:
    if not (found := pattern.match(text_of(spans))):
        return None
    parts = found.groupdict("")
    note = split_at(split_at(spans, found.end("note"))[0], found.start("note"))[1] if parts.get("note") else ()
    name, number, end = (parts.get(part, "") for part in ("name", "number", "end"))
    return Head(name, number, end, restyled(note, bold=False, italic=False), *split_at(spans, found.end()))
