"""Gather lines into paragraphs, headings and the items of lists."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from unrender.document.geometry.boxes import phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.layout.reading_order import Placed
from unrender.document.model.blocks import Text
from unrender.document.recognition.formulas import Maths
from unrender.document.recognition.lines import Part
from unrender.document.structure.hyphens import line_end
from unrender.document.structure.page_breaks import CAPTION, SENTENCE_END

_MARKER = re.compile(
    r"(?:[•◦▪▫■□●○‣⁃∙·▶►▸➢➤✓❑❏❖◆\ue000-\uf8ff]\s*|[-–*∗]\s+"
    r"|(?P<printed>\((?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d{1,2}:)\s+)(?=\S)"
)
_SECTION = re.compile(r"(?:\d+|[A-Z](?=\.\d))((?:\.\d+)*)\.?\s")
_IN_CAPITALS = re.compile(r"[IVX]+\.\s|[A-Z]{4}[^a-z]*$")
_ENTRY = re.compile(r"… \w{1,4}$")  # of a table of contents
_OBJECT = "\ufffc"  # stands for a formula or a picture in a line's text

# Lengths are in ems.
_OTHER_SIZE = 0.14  # the share by which the type of two paragraphs may differ
_INDENT = 0.6
_WIDER_LEADING, _CLEAR_GAP = 0.25, 0.3  # between paragraphs: more than between baselines, and more than between ink
_TITLE, _SECTION_TITLE = 1.5, 1.12  # sizes of headings against the body


@dataclass(frozen=True)
class Line:
    placed: Placed
    parts: list[Part]  # empty for what is no text

    @property
    def text(self) -> str:
        return "".join(part.text if isinstance(part, Text) else _OBJECT for part in self.parts)


@dataclass
class Paragraph:
    """Lines that belong together; or a display, a table or a figure, alone."""

    lines: list[Line] = field(default_factory=list)

    @property
    def role(self) -> str:
        return self.lines[0].placed.region.role


def find_paragraphs(page: LabelledInk, lines: list[Line]) -> list[Paragraph]:
    spacing, found = _usual_spacing(lines), list[Paragraph]()
    for line in lines:
        if found and not line.placed.starts_column and _goes_on(page, found[-1], line, spacing):
            found[-1].lines.append(line)
        else:
            found.append(Paragraph([line]))
    whole: list[Paragraph] = []
    for paragraph in found:
        if beginning := _interrupted(whole, paragraph.lines[0]):
            beginning.lines += paragraph.lines
        else:
            whole.append(paragraph)
    return whole


def parts_of(lines: Iterable[list[Part]], vocabulary: Container[str] = ()) -> list[Part]:
    """Join the lines of a paragraph or a cell. A word or a formula that breaks across two is one again."""
    parts: list[Part] = []
    for first, *rest in filter(None, lines):
        last = parts[-1] if parts else None
        if isinstance(last, Maths) and isinstance(first, Maths):
            parts[-1] = last.continued(first)
        elif isinstance(last, Text) and isinstance(first, Text):
            text = line_end(last.text, first.text, vocabulary)
            parts[-1:] = replace(last, text=text), first
        else:
            parts += [Text(" "), first] if last else [first]
        parts += rest
    return parts


def split_marker(parts: list[Part]) -> tuple[str, list[Part]] | None:
    """Take the mark off a list's item: as printed, or empty for a bullet. None if there is none."""
    if not (match := _MARKER.match("".join(part.text if isinstance(part, Text) else _OBJECT for part in parts[:4]))):
        return None
    rest, length = list(parts), match.end()
    while length:
        assert isinstance(rest[0], Text)
        text, length = rest[0].text[length:], max(length - len(rest[0].text), 0)
        rest[:1] = [replace(rest[0], text=text)] if text else []
    return match["printed"] or "", rest


def heading_level(heading: Paragraph, em: float) -> int:
    """A title is 1 and a section 2, by the heading's number, or else by its size and capitals."""
    if number := _SECTION.match(heading.lines[0].text):
        return 2 + number[1].count(".")
    size = heading.lines[0].placed.region.size / em
    return 1 if size > _TITLE else 2 if size > _SECTION_TITLE or _IN_CAPITALS.match(heading.lines[0].text) else 3


def _usual_spacing(lines: list[Line]) -> tuple[float, float]:
    """Measure how far apart the lines of a paragraph lie on this page, in ems: their baselines, and their ink."""
    regions = [
        (above.placed.region, below.placed.region)
        for above, below in pairwise(lines)
        if above.placed.region.role == below.placed.region.role == "text" and not below.placed.starts_column
    ]
    steps = [((b.baseline - a.baseline) / b.size, (b.box[1] - a.box[3]) / b.size) for a, b in regions]
    leading, gap = np.percentile(steps or [(1.2, 0.3)], 35, axis=0)
    return min(leading, 2.2), max(gap, 0.0)


def _goes_on(page: LabelledInk, paragraph: Paragraph, line: Line, spacing: tuple[float, float]) -> bool:
    """Whether a line continues the paragraph just above it."""
    last = paragraph.lines[-1]
    above, own = last.placed.region, line.placed.region
    if own.role not in ("text", "heading") or own.role != above.role or not _has_same_size(last, line):
        return False
    if _ENTRY.search(last.text) or (_ENTRY.search(line.text) and last.text[-1:].isdigit()):
        return False
    em, has_ended = own.size, bool(SENTENCE_END.search(last.text))
    is_mid_sentence = not has_ended and line.text[:1].islower()
    leading, gap = (own.baseline - above.baseline) / em - spacing[0], (own.box[1] - above.box[3]) / em - spacing[1]
    if leading > _WIDER_LEADING + is_mid_sentence and gap > _CLEAR_GAP:
        return False
    if own.role == "heading":
        return not _SECTION.match(line.text)
    if (marker := _MARKER.match(line.text)) and (
        has_ended or _is_like(marker, _MARKER.match(paragraph.lines[0].text)) or marker[0][0] not in "-–*∗([0123456789p"
    ):
        return False
    word = page.ink.box(phrases(page.ink.boxes, own.pieces, 0.22 * em)[0])
    needed = above.box[2] + word[2] - word[0] + 1.5 * em
    if needed < (line.placed.column[1] if not is_mid_sentence else 0) and (
        has_ended or needed < max(own.box[2], *(other.placed.region.box[2] for other in paragraph.lines)) or
        len(paragraph.lines) == 1
    ):  # fmt: skip
        return False  # the line's first word would have fitted above
    is_centred = abs(above.box[0] + above.box[2] - own.box[0] - own.box[2]) < em
    return is_mid_sentence or is_centred or len(paragraph.lines) == 1 or abs(own.box[0] - above.box[0]) < _INDENT * em


def _is_like(marker: re.Match[str], other: re.Match[str] | None) -> bool:
    """Whether two lines begin with marks of one list."""
    return other is not None and len({re.sub(r"\w+", "", own[0].strip()) for own in (marker, other)}) == 1


def _has_same_size(one: Line, other: Line) -> bool:
    return abs(one.placed.region.size / other.placed.region.size - 1) < _OTHER_SIZE


def _interrupted(before: list[Paragraph], line: Line) -> Paragraph | None:
    """Find the paragraph that a line takes up after a column's end, a footnote, or a figure with its caption."""
    own = line.placed.region
    if own.role != "text" or _MARKER.match(line.text) or CAPTION.match(line.text):
        return None
    is_broken_off = line.placed.starts_column
    for index in reversed(range(len(before))[-6:]):
        last, is_float = before[index].lines[-1], before[index].role in ("figure", "table")
        is_caption = index > 0 and before[index - 1].role in ("figure", "table") and SENTENCE_END.search(last.text)
        is_note = before[index].role == "text" and last.placed.region.size < 0.93 * own.size
        if not (is_float or is_caption or is_note):
            is_full = last.placed.region.box[2] > last.placed.column[1] - 3 * own.size
            is_flush = own.box[0] < line.placed.column[0] + _INDENT * own.size
            goes_on = not SENTENCE_END.search(last.text) and (line.text[:1].islower() or (is_full and is_flush))
            return before[index] if is_broken_off and goes_on and before[index].role == "text" else None
        is_broken_off |= is_float or last.placed.starts_column or before[index].lines[0].placed.starts_column
    return None
