"""Spell a label as an author would have typed it, so that the network does not learn to imitate every gap.

In Computer Modern a gap beside `=` was typed. In other print it is the compositor's habit, and belongs in no answer.
"""

import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from unrender.latex import symbols
from unrender.latex.characters import character, spellings
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import SUB, SUP, Role, role, symbol_of
from unrender.latex.tree import Kind

_QUAD = 15  # mu; so much is a quad, however it is spelt
_BEGINS = (Role.SUP, Role.SUB, Role.COMMAND, Role.LEFT, Role.TABLE, Role.ROW, Role.NEXT, Role.END)
_ENDS = (Role.RIGHT, Role.ROW, Role.NEXT, Role.CLOSE, Role.END)
_TALL = ("frac", "binom", r"\begin", r"\sqrt", r"\middle", r"\over", r"\under", r"\Big", r"\bigg")
_NUMERIC_FRACTION = re.compile(r"\\frac(\{ (?:\d )+\}\{ (?:\d )+\})")
_NEGATED = re.compile(r"\\not (\S+)")
_DOUBLED = re.compile(r"I \\! ([A-Z])|\\mathrm\{I\} \\! \\mathrm\{([A-Z])\}")
_SMALL_FRACTIONS_SHARE = 0.2  # of formulas, in which fractions of plain numbers are set small
_LIMITS_SHARE = 0.25  # of formulas, in which integrals have their limits above and below


def typed_spaces(tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the tokens with each run of spaces as it would be typed, and for each the index that it comes from.

    An I that is pushed into a capital is a double-struck letter.
    """
    kept: list[tuple[int, str]] = []
    for index, token in _respaced(tokens):
        doubled = _DOUBLED.fullmatch(" ".join([*(own for _, own in kept[-2:]), token]))
        kept[len(kept) - 2 * bool(doubled) :] = [
            (index, rf"\mathbb{{{doubled[1] or doubled[2]}}}" if doubled else token)
        ]
    return iter(kept)


def _respaced(tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
    for is_space, group in groupby(range(len(tokens)), lambda index: role(tokens[index]) == Role.SPACE):
        run = list(group)
        kept = [tokens[index] for index in run]
        if is_space:
            before, after = (tokens[i] if 0 <= i < len(tokens) else "<end>" for i in (run[0] - 1, run[-1] + 1))
            kept = _as_typed(kept, before, after)
        yield from zip(run, kept, strict=False)


def _as_typed(spaces: list[str], before: str, after: str) -> list[str]:
    """Keep a quad or two, a space between words or after a comma, one before a differential, and overlaps."""
    width = symbols.width_of(spaces)
    if width < 0:
        return (
            spaces
            if (after == "/" and len(spaces) > 1) or (symbol_of(before).name == "I" and symbol_of(after).name.isupper())
            else []
        )
    if width >= _QUAD:
        return [r"\quad" if width < 2 * _QUAD else r"\qquad"]
    left, right = symbol_of(before), symbol_of(after)
    if not width or role(before) in _BEGINS or role(after) in _ENDS:
        return []
    if kind_of(left) in (Kind.BIN, Kind.REL, Kind.OPEN) or kind_of(right) not in (Kind.ORD, Kind.OPEN, Kind.OP):
        return []
    is_word = any(symbol.font.startswith((r"\mathrm", r"\text")) for symbol in (left, right))
    if is_word or (kind_of(left) == Kind.PUNCT and width > symbols.SPACES[r"\,"]):
        return [r"\," if width <= symbols.SPACES[r"\,"] else r"\;"]
    return [r"\,"] * (right.name == "d")


def for_compositor(tokens: Sequence[str], rng: random.Random) -> list[str]:
    """Respell a formula without the distinctions that only TeX shows: its spaces, and brackets that do not grow."""
    plain = _NEGATED.sub(_by_own_name, " ".join(token for _, token in typed_spaces(tokens))).split()
    opened: list[int] = []
    for index, token in enumerate(plain):
        if role(token) == Role.LEFT:
            opened.append(index)
        elif role(token) == Role.RIGHT:
            start = opened.pop()
            pair = plain[start].removeprefix(r"\left"), token.removeprefix(r"\right")
            if "." not in pair and not any(map(_is_tall, plain[start + 1 : index])):
                plain[start], plain[index] = pair
    if rng.random() < _LIMITS_SHARE:
        for index in reversed(range(1, len(plain))):
            if plain[index - 1] in symbols.INTEGRALS and plain[index] in (SUP, SUB):
                plain.insert(index, r"\limits")
    if rng.random() < _SMALL_FRACTIONS_SHARE:
        return _NUMERIC_FRACTION.sub(r"\\tfrac\1", " ".join(plain)).split()
    return plain


def _by_own_name(negated: re.Match[str]) -> str:
    """Respell `\\not\\in` as `\\notin`, which only TeX draws differently."""
    if negated[1] not in symbols.RELATIONS or negated[1] == r"\not":
        return negated[0]
    return spellings().get(unicodedata.normalize("NFC", character(negated[1]) + "\u0338"), negated[0])


def _is_tall(token: str) -> bool:
    return token in symbols.LARGE_OPERATORS or any(part in token for part in _TALL)
