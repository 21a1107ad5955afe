"""Bring a line with Hebrew or Arabic from the order in which it is seen into that in which it is read."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from unrender.document.model.content import Part, Parts, text_of
from unrender.document.model.spans import Text
from unrender.util.text import is_right_to_left, runs_right_to_left

_MIRRORED = str.maketrans("()[]{}«»‹›", ")(][}{»«›‹")
# Of a line's classes: R and L for letters and formulas, D for digits, S for what may lie in a number, and N.
_LEFT_TO_RIGHT = re.compile(r"L[^R]*[LD]|L|D(?:S?D)*")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")


def in_reading_order(parts: Parts) -> Parts:
    if not any(map(is_right_to_left, text := text_of(parts))):
        return parts
    units = list(_units(parts))
    if runs_right_to_left(text):
        units = _reversed(units)
    else:
        for run in _RIGHT_TO_LEFT.finditer("".join(map(_class, units))):
            units[run.start() : run.end()] = _reversed(units[run.start() : run.end()])
    return tuple(_words(units))


def as_read(text: str) -> str:
    return text_of(in_reading_order((Text(text),)))


def as_seen(word: str) -> str:
    """Spell a word from left to right. Turning it round twice leaves it as it was."""
    return as_read(word)


def _units(parts: Parts) -> Iterator[Part]:
    """Cut the prose into characters, each with the marks on it."""
    for part in parts:
        if not isinstance(part, Text):
            yield part
            continue
        characters: list[str] = []
        for character in part.text:
            characters.append(
                (characters.pop() if characters and unicodedata.category(character) == "Mn" else "") + character
            )
        yield from map(part.with_text, characters)


def _class(unit: Part) -> str:
    if not isinstance(unit, Text):
        return "L"
    first = unit.text[0]
    return (
        "R"
        if is_right_to_left(first)
        else "L"
        if first.isalpha()
        else "D"
        if first.isdigit()
        else "S"
        if first in ".,:/-"
        else "N"
    )


def _reversed(units: list[Part]) -> list[Part]:
    """Numbers, formulas and Latin words keep their direction. A PDF names a bracket by its look or its meaning."""
    units = list(units)
    is_arabic = any(unicodedata.bidirectional(letter) == "AL" for letter in text_of(units))
    # In Arabic a hyphen parts two numbers, which then stand from right to left.
    classes = ("N" if is_arabic and text_of([unit]) == "-" else _class(unit) for unit in units)
    for run in _LEFT_TO_RIGHT.finditer("".join(classes)):
        units[run.start() : run.end()] = [_mirrored(unit) for unit in units[run.start() : run.end()][::-1]]
    by_look = [_mirrored(unit) for unit in reversed(units)]
    return min(by_look, list(map(_mirrored, by_look)), key=_inside_out)


def _mirrored(unit: Part) -> Part:
    return unit.with_text(unit.text.translate(_MIRRORED)) if isinstance(unit, Text) else unit


def _inside_out(units: list[Part]) -> int:
    """Count the brackets that are spaced on their inner side."""
    return len(re.findall(r"[(\[{«‹](\s|$)|(^|\s)[)\]}»›]", text_of(units)))


def _words(units: list[Part]) -> Iterator[Part]:
    for style, group in groupby(units, lambda unit: unit.with_text("") if isinstance(unit, Text) else None):
        run = list(group)
        yield from [style.with_text(text_of(run))] if style else run
