"""Move the ends of a line's formulas where what was read shows them to be wrong.

An operator's name, a digit or a bracket looks like prose. But `log` before a formula is part of it, and so is the
bracket that closes one of its own.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from unrender.latex import symbols
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import Role, is_spacing, role, symbol_of
from unrender.latex.tree import Kind

_NAMES = "|".join([*(name[1:] for name in symbols.FUNCTIONS), *"mod Tr tr Re Im sgn diag Hom Aut Var Cov".split()])
_OPERATOR = re.compile(rf"[,(|]*(?:{_NAMES})\(?")
_APPLIED = re.compile(r"[A-Za-z]+[(\[]")
_REMARK = re.compile(r"\([a-z][a-z.]+,?")  # begins as `(see` and `(i.e.,` do
_OPERAND = re.compile(r"(?:[-−+]?\d+(?:\.\d+)?|[b-zB-HJ-Z])[,.;:]?")
_IN_NUMBER = re.compile(r"^\d+\.\d*\|\d$|^\d\|\d*\.\d")  # a bar marks a cut through a decimal
_SIZE = re.compile(r"^\\[bB]igg?[lr]?(?![a-z])")
_VARIABLE = re.compile(r"[b-zB-HJ-Zα-ωΓ-Ωℂ-ℤ][,.;:]?")
_POSSIBLE = 0.04
_DOTS = {r"\ldots", r"\cdots", r"\dots"}
_TOUCHING, _NEAR = 0.15, 0.6  # ems
_MOST_WORDS = 3  # between a formula's brackets
_BRACKET, _QUAD = 0.35, 0.9  # ems
_WIDE, _MOST_QUADS = 2.5, 3  # a wide space inside a formula: in its line's usual spaces at least, and in quads at most


class Item(NamedTuple):
    """A word or a formula of a line."""

    left: float
    right: float
    word: str = ""
    tokens: Sequence[str] = ()
    chance: float = 0.0  # that the finder gives a word to be maths


def widened(items: Sequence[Item], em: float) -> list[tuple[float, float]]:
    """List the left and right end of each formula that should take in more of the line."""
    bonds = {index for index, (one, other) in enumerate(pairwise(items)) if _are_bound(one, other, em)}
    for index, (one, comma, other) in enumerate(zip(items, items[1:], items[2:], strict=False)):
        if comma.word == "," and one.tokens and other.tokens and {one.tokens[-1], other.tokens[0]} & _DOTS:
            bonds.update((index, index + 1))
    for first, last in (*_bracketed(items), *_across_quads(items, em)):
        bonds.update(range(first, last))
    bonds |= {index - 1 for index in bonds if index and "mod" in items[index].word and items[index - 1].tokens}
    lone = {index for index, item in enumerate(items) if _is_variable(item)}
    found = []
    for first in sorted((bonds | lone) - {index + 1 for index in bonds}):
        last = next(index for index in range(first, len(items)) if index not in bonds)
        if any(items[index].tokens or index in lone for index in range(first, last + 1)):
            is_suffixed = re.match(r"[)\]]\W*[^\W\d]", items[last].word)  # as in `)-module`
            found.append((items[first].left, items[last].left + _BRACKET * em if is_suffixed else items[last].right))
    return found


def _is_variable(item: Item) -> bool:
    """Whether a word is a letter that is no word, and looks even a little like maths."""
    return bool(_VARIABLE.fullmatch(item.word)) and item.chance > _POSSIBLE


def _are_bound(one: Item, other: Item, em: float) -> bool:
    gap = (other.left - one.right) / em
    if gap > _NEAR:
        return False
    last, first = ([token for token in item.tokens if not is_spacing(token)] for item in (one, other))
    sides = (one.word or "".join(last[-1:]), other.word or "".join(first[:1]))
    if gap < 2 * _TOUCHING and bool(last) != bool(first) and _IN_NUMBER.search("|".join(sides)):
        return True
    if one.word and first:
        is_operand = one.word[-1].isalnum() and (_OPERAND.fullmatch(one.word) or one.chance > _POSSIBLE)
        needs_base = first[0] in ("{}", "(", r"\left(", "[") or first[0].startswith(("_", "^"))
        return bool(
            _OPERATOR.fullmatch(one.word)
            or (gap < _TOUCHING and (_APPLIED.fullmatch(one.word) or (needs_base and one.word.isalpha())))
            or (_is_infix(first[0]) and first[0] != "-" and is_operand)
        )
    if last and other.word:
        needs_operand = _is_infix(last[-1]) and (_OPERAND.fullmatch(other.word) or _OPERATOR.fullmatch(other.word))
        return bool(needs_operand)
    return bool(one.word.lstrip("(") == "mod" and _OPERAND.fullmatch(other.word.replace(")", "")))


def _is_infix(token: str) -> bool:
    return role(token) == Role.SYMBOL and kind_of(symbol_of(token)) in (Kind.REL, Kind.BIN)


def _across_quads(items: Sequence[Item], em: float) -> Iterator[tuple[int, int]]:
    r"""Yield each two formulas that a wide space and a word or two join, as in `a=1 \quad\text{for } n>0`."""
    gaps = [(other.left - one.right) / em for one, other in pairwise(items)]
    formulas = [index for index, item in enumerate(items) if item.tokens]
    for first, last in pairwise(formulas):
        words = [item.word for item in items[first + 1 : last] if item.word != ","]
        is_wide = max(_QUAD, _WIDE * min(median(gaps), _NEAR)) < max(gaps[first : first + 2]) < _MOST_QUADS * _QUAD
        if is_wide and 0 < len(words) < _MOST_WORDS and all(word.isalpha() and word.islower() for word in words):
            yield first, last


def _bracketed(items: Sequence[Item]) -> Iterator[tuple[int, int]]:
    """Yield the items of each two brackets that match, if one is a formula's and few words lie between them."""
    opened: list[int] = []
    for index, item in enumerate(items):
        for sign in item.tokens or item.word:
            if _SIZE.sub("", sign) in symbols.OPENING:
                opened.append(index)
            elif opened and _SIZE.sub("", sign) in symbols.CLOSING:
                first = opened.pop()
                words = sum(any(map(str.isalpha, enclosed.word)) for enclosed in items[first : index + 1])
                is_remark = _REMARK.fullmatch(items[first].word) and not _OPERATOR.fullmatch(items[first].word)
                following = [token for after in items[index + 1 : index + 2] for token in after.tokens[:1]]
                is_operand = item.word == sign and not words and any(map(_is_infix, following))
                if (items[first].tokens or item.tokens or is_operand) and words <= _MOST_WORDS and not is_remark:
                    yield first, index + is_operand
