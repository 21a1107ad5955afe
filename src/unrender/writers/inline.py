"""Make a block's spans ready to be written, in whatever format."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from unrender.document.model.blocks import Block, Formula, Span, Text
from unrender.latex.printer import with_tag

# Control characters, a soft hyphen, halves of surrogate pairs and non-characters: XML or TeX would refuse them.
_NO_TEXT = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", _NO_TEXT.sub("", text))


def lines_of(listing: Block) -> list[str]:
    text = "".join(span.text for span in listing.spans if isinstance(span, Text))
    return [_NO_TEXT.sub("", line).rstrip() for line in text.splitlines()]


def runs_of(spans: Iterable[Span]) -> list[Span]:
    """Join neighbouring prose of one style, on one line and with no space at either end. Empty formulas go."""
    runs: list[Span] = []
    for span in filter(_is_inked, spans):
        if isinstance(span, Text):
            joins = runs and isinstance(runs[-1], Text) and replace(runs[-1], text=span.text) == span
            span = replace(span, text=one_line((cast(Text, runs.pop()).text if joins else "") + span.text))
        runs.append(span)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while runs and isinstance(run := runs[end], Text):
            if text := strip(run.text):
                runs[end] = replace(run, text=text)
                break
            del runs[end]
    return runs


def _is_inked(span: Span) -> bool:
    if isinstance(span, Formula):
        return bool(span.latex.strip())
    return not isinstance(span, Text) or bool(one_line(span.text))


def latex_of(formula: Formula, tagged: bool = True) -> str:
    """A formula's LaTeX on one line, safe before a closing delimiter, with a display's number as a tag."""
    latex = re.sub(r"(\\.)|%.*", r"\1", formula.latex)  # a comment would hide the rest of the line
    latex = re.sub(r"(?<!\\)(\\\\)*\\$", r"\g<0> {}", one_line(latex).strip())
    if not (tagged and formula.display and formula.number) or r"\tag" in latex:
        return latex
    return with_tag(latex, re.sub(r"[#$%&_{}]", r"\\\g<0>", re.sub(r"[\\^~]", "", one_line(formula.number))))


def failure_of(block: Block) -> str:
    """The sentence that stands in for a page that failed or, on page 0, for a whole file."""
    return one_line(f"{f'Page {block.page}' if block.page else 'The file'} could not be read: {block.error}")
