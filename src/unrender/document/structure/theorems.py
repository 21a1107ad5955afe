"""Find theorems, their like and their proofs, by their heads."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from unrender.document.model.blocks import Block, Display, Environment, Heading, List, Paragraph, spans_of
from unrender.document.model.content import text_of
from unrender.document.model.page import flattened
from unrender.document.model.spans import Formula, Text

NAMES = "theorem lemma proposition corollary conjecture claim definition example exercise remark proof".split()
_HEAD = re.compile(rf"(?P<name>{'|'.join(NAMES)})\b(?P<set_off>( [A-Z]?[\d.]*\d)?( \([^()]*\))?[.:](?!\d))?", re.I)
_END_OF_PROOF = re.compile(r"([□■∎]|\\(black)?square|\\Box|Q\.?E\.?D\.?)\s*$")


def with_theorems(blocks: Sequence[Block]) -> list[Block]:
    found: list[Block] = []
    starts = [index for index, block in enumerate(blocks) if not index or _name(block) or isinstance(block, Heading)]
    for start, end in pairwise([*starts, len(blocks)]):
        section = blocks[start:end]
        if name := _name(section[0]):
            length = reach(name, section)
            section = [Environment(name, tuple(section[:length])), *section[length:]]
        found += section
    return found


def begins_section(block: Block) -> bool:
    """Whether a block of a finished page is a heading, a theorem or its like, at which any proof has ended."""
    return isinstance(block, Heading) or (isinstance(block, Environment) and block.name in NAMES)


def reach(name: str, section: Sequence[Block]) -> int:
    """Count the blocks, from its head on, that belong to a theorem or its like."""
    return (name == "proof" and proof_length(section)) or _statement_length(section)


def _name(block: Block) -> str | None:
    """The name that a paragraph begins with, if its type or its punctuation sets that off from a sentence."""
    if not (isinstance(block, Paragraph) and (head := _HEAD.match(text := text_of(block.spans))) and text[0].isupper()):
        return None
    first = block.spans[0]
    return head["name"].lower() if head["set_off"] or (isinstance(first, Text) and first.bold) else None


def proof_length(section: Sequence[Block]) -> int:
    """Count the blocks up to the mark that ends a proof; 0 without one."""
    for length, block in enumerate(section, 1):
        spans = (span for last in list(flattened([block]))[-1:] for span in spans_of(last.leaf))
        end = "".join(span.latex if isinstance(span, Formula) else text_of([span]) for span in spans)
        if _END_OF_PROOF.search(end):
            return length
    return 0


def _statement_length(section: Sequence[Block]) -> int:
    """Count the first paragraph, and the displays, lists and paragraphs that go on with it."""

    def goes_on(block: Block) -> bool:
        if isinstance(block, Paragraph):
            return text_of(block.spans)[:1].islower() or (_is_italic(section[0]) and _is_italic(block))
        return isinstance(block, Display | List)

    return 1 + len(list(takewhile(goes_on, section[1:])))


def _is_italic(block: Block) -> bool:
    """Whether most of a paragraph's prose is, but for what is bold."""
    prose = [span for span in block.spans if isinstance(span, Text)] if isinstance(block, Paragraph) else []
    return sum(len(run.text) * (1 if run.italic else -1) for run in prose if not run.bold) > 0
