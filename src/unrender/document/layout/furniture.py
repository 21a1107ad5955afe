"""Tell a page's running heads, feet and numbers from its body. Lengths are in ems."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unrender.document.geometry.boxes import centred_in
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import FEW_PIECES, Region, boxes_of
from unrender.document.layout.blanks import is_bar

_LOWEST_PAGE = 18  # a lower picture was cut from a page, and has no running head
_LONGEST_NUMBER = 4  # pieces
_TALLEST_WORDS = 1.5
_LABEL_GAP, _LEVEL = 0.8, 0.25  # the most between an item's number and its text, and between their baselines
_MARGINS = 0.18, 0.8  # the shares of the page's height between which no running head or foot stands
_BODY = ("text", "display", "code", "table")


def split_furniture(page: LabelledInk, lines: list[Region]) -> tuple[list[Region], list[Region]]:
    """Return the body without its specks, and the furniture around it. What looks like that in its midst is text."""
    body = [line for line in lines if line.role in _BODY and len(line.pieces) > FEW_PIECES]
    height, width = page.ink.owners.shape
    inner: Sequence[float]
    is_lone = not body and sum(line.role in ("furniture", "figure") for line in lines) < 2  # and so all that there is
    if is_lone or height < _LOWEST_PAGE * page.em:
        inner = (0, 0, width, height)
    else:
        inner = page.joined("text", body).box if body else (0, _MARGINS[0] * height, width, _MARGINS[1] * height)
    furniture = [
        line
        for line in lines
        if line.role == "furniture" and not (_is_amid(page, line, inner) or _labels_a_line(line, body))
    ]
    rest = [line for line in lines if line.role != "speck" and line not in furniture]
    rest = [
        replace(line, role="rule" if is_bar(line) else "text") if line.role == "furniture" else line for line in rest
    ]
    return rest, [line for line in furniture if not is_bar(line)]


def _is_amid(page: LabelledInk, line: Region, body: Sequence[float]) -> bool:
    """Whether a line lies in the body, or is words beside it or far from the page's head and foot.

    A line's number is shorter, and a stamp runs upwards.
    """
    is_words = len(line.pieces) > _LONGEST_NUMBER and line.box[3] - line.box[1] < _TALLEST_WORDS * page.em
    head, foot = np.multiply(_MARGINS, len(page.ink.owners))
    return bool(
        centred_in((0, min(body[1], head), np.inf, max(body[3], foot)) if is_words else body, boxes_of([line]))[0]
    )


def _labels_a_line(label: Region, body: Sequence[Region]) -> bool:
    """Whether it begins a line of text, as an exercise's number does. The numbers of lines stand further off."""
    return any(
        0 <= line.box[0] - label.box[2] < _LABEL_GAP * line.size
        and abs(line.baseline - label.baseline) < _LEVEL * line.size
        for line in body
        if line.role == "text"
    )
