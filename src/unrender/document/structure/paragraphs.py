"""Gather a page's lines into paragraphs and headings. Lengths are in ems."""

import re
from collections.abc import Sequence

from unrender.document.model.content import Drawing, Element, Equation, Grid, Line, Listing, Remark
from unrender.document.model.patterns import CAPTION, MARKER, SECTION, SENTENCE_END
from unrender.document.structure.algorithms import is_rest_of

Lines = list[Line]  # of one paragraph or heading
Unit = Lines | Equation | Remark | Listing | Grid | Drawing  # what becomes one leaf

NOTE_SIZE = 0.93  # the largest type of a note, against the text's
_RUNNING = (None, "text", "item")  # the kinds of line whose paragraph may be broken off and taken up
_ENTRY = re.compile(r"… \w{1,4}$")  # of a table of contents
_BARE_NUMBER = re.compile(r"([0-9]{1,3}) [A-Z]")  # of an exercise
_TABLES_NAME, _UNDER_NAME = re.compile(r"(?i:table) [\dIVXL.]+:?"), 1.5  # on a line above its caption's words
_MAY_BE_PROSE = "-–−*∗([0123456789p"  # a line may begin with such a marker in the midst of a sentence
_BULLETS = frozenset("•◦▪□☐☑☒")
_INDENT, _DOUBLE_SPACED = 0.6, 2.2  # the second is the widest leading of a paragraph
_SPARE = 1.5  # at a line's end, beside a word that would surely have fitted
_RAGGED = 3.0  # by which a full line may fall short of its column's edge
_JUSTIFIED, _FLUSH = 3, 0.15  # so many lines that end within so much of each other show justified text
_WIDE = 28  # a ragged line that is narrower may be of a list or an address
_FURTHEST_BACK = 6  # notes, floats and captions that may lie within a paragraph


def find_paragraphs(body: Sequence[Element]) -> list[Unit]:
    """Join the lines that belong together, also past a column's end and what floats there. All else stays alone."""
    units = list[Unit]()
    for element in body:
        if not isinstance(element, Line):
            units.append(element)
        elif units and isinstance(above := units[-1], list) and _goes_on(above, element):
            above.append(element)
        else:
            units.append([element])
    whole: list[Unit] = []
    for unit in units:
        if isinstance(unit, list) and (beginning := _interrupted(whole, unit[0])):
            beginning += unit
        else:
            whole.append(unit)
    return whole


def _goes_on(paragraph: Lines, line: Line) -> bool:
    """Whether a line continues the paragraph just above it. The layout network says so, unless the words tell more."""
    above = paragraph[-1]
    if "algorithm" in (above.kind, line.kind):
        return above.kind == line.kind and is_rest_of(paragraph[0], line)
    if _is_next_entry(above, line) or (_has_ended(above) and _counts_on(paragraph[0], line)):
        return False
    if _TABLES_NAME.fullmatch(above.text) and abs(line.box[1] - above.box[3]) < _UNDER_NAME * line.size:
        return True
    if line.block < 0 or above.block != line.block:
        return _is_mid_sentence(above, line) or _shows_no_break(paragraph, line)
    if line.is_heading or line.kind == "code":
        return not (line.is_heading and all(SECTION.match(own.text) for own in (paragraph[0], line)))
    signs = _has_ended(above), _ends_short(paragraph, line), _begins_item(paragraph, line), line.text[:1] in _BULLETS
    return sum(signs) < 2


def _has_ended(line: Line) -> bool:
    return bool(SENTENCE_END.search(line.text))


def _is_mid_sentence(above: Line, line: Line) -> bool:
    """Whether a line with a small letter follows right beneath a full one that has not ended."""
    is_beneath = 0 < line.baseline - above.baseline < _DOUBLE_SPACED * line.size and not line.starts_column
    is_like = {above.kind, line.kind} <= {*_RUNNING} and not (above.is_heading or MARKER.match(line.text))
    is_full = above.box[2] > above.column[1] - _RAGGED * line.size
    return is_beneath and is_like and is_full and line.text[:1].islower() and not _has_ended(above)


def _shows_no_break(paragraph: Lines, line: Line) -> bool:
    """Whether justified text, or wide ragged text, goes on with no short line, no indent and no gap."""
    if len(paragraph) < _JUSTIFIED or line.kind not in _RUNNING or line.is_heading or MARKER.match(line.text):
        return False
    first, before, above = paragraph[-_JUSTIFIED:]
    gap = (line.baseline - above.baseline) - (above.baseline - before.baseline)
    left, right = (
        max(map(abs, offsets)) < _FLUSH * line.size
        for offsets in ((gap, line.box[0] - above.box[0]), (above.box[2] - before.box[2], above.box[2] - first.box[2]))
    )
    is_wide = line.kind == "text" and above.box[2] - above.box[0] > _WIDE * line.size
    return line.kind == above.kind and left and (right or (is_wide and not _ends_short(paragraph, line)))


def _is_next_entry(above: Line, line: Line) -> bool:
    return bool(_ENTRY.search(above.text) or (_ENTRY.search(line.text) and above.text[-1:].isdigit()))


def _counts_on(first: Line, line: Line) -> bool:
    before, after = (_BARE_NUMBER.match(own.text) for own in (first, line))
    return bool(before and after and int(after[1]) == int(before[1]) + 1)


def _begins_item(paragraph: Lines, line: Line) -> bool:
    if not (marker := MARKER.match(line.text)):
        return False
    first = MARKER.match(paragraph[0].text)
    is_of_one_list = first and len({re.sub(r"\w+", "", found[0].strip()) for found in (marker, first)}) == 1
    return bool(_has_ended(paragraph[-1]) or is_of_one_list or marker[0][0] not in _MAY_BE_PROSE)


def _ends_short(paragraph: Lines, line: Line) -> bool:
    """Whether the line's first word would have fitted at the paragraph's end."""
    edge = max(other.box[2] for other in (*paragraph, line)) if paragraph[1:] else line.column[1]
    return paragraph[-1].box[2] + line.first_word + _SPARE * line.size < edge


def _floats(unit: Unit) -> bool:
    return isinstance(unit, Grid) or (isinstance(unit, Drawing) and unit.floats)


def is_caption(lines: Lines) -> bool:
    return lines[0].kind == "caption" or bool(CAPTION.match(" ".join(line.text for line in lines[:2])))


def _interrupted(before: list[Unit], line: Line) -> Lines | None:
    """Find the paragraph that a line takes up after a column's end, a footnote, or a figure with its caption."""
    if line.is_heading or line.kind not in _RUNNING or MARKER.match(line.text) or CAPTION.match(line.text):
        return None
    is_broken_off = line.starts_column
    for index in reversed(range(len(before))[-_FURTHEST_BACK:]):
        if _floats(unit := before[index]):
            is_broken_off = True
            continue
        if not isinstance(unit, list):
            return None
        last = unit[-1]
        is_aside = is_caption(unit) or (not last.kind and index and _floats(before[index - 1]) and _has_ended(last))
        is_note = last.kind == "footnote" or (not last.is_heading and last.size < NOTE_SIZE * line.size)
        if not (is_aside or is_note):
            return unit if is_broken_off and last.kind in _RUNNING and _takes_up(last, line) else None
        is_broken_off |= last.starts_column or unit[0].starts_column
    return None


def _takes_up(last: Line, line: Line) -> bool:
    is_full = last.box[2] > last.column[1] - _RAGGED * line.size
    is_flush = line.box[0] < line.column[0] + _INDENT * line.size
    return not (last.is_heading or _has_ended(last)) and (line.text[:1].islower() or (is_full and is_flush))
