"""Which tokens may come next, so that every finished sequence is a formula."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache
from itertools import accumulate
from string import ascii_letters
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.latex import symbols
from unrender.latex.diagrams import takes_labels
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import BEGIN_DIAGRAM, COMMANDS, TABLES, Role, is_spacing, role, symbol_of
from unrender.latex.tree import Kind

MAX_DEPTH = 12
_PLAIN_FONTS = (r"\mathrm", r"\mathit", r"\text")
_CLOSERS = (Role.CLOSE, Role.NEXT, Role.RIGHT)
_REMEMBERED = 8192  # moves; most formulas make the same few
_TEX_ONLY = (r"\textsc", r"\pounds", r"\P")  # KaTeX or MathJax would refuse them


class _Last(IntEnum):
    """What the row so far ends in, which decides the scripts that may follow."""

    NOTHING = auto()
    OPERATOR = auto()
    BASE = auto()
    SUP = auto()
    FINISHED = auto()


class State(NamedTuple):
    """The innermost open construct, with those around it. States are immutable, so beams share them."""

    opener: int = 0  # the token that began this row, cell or argument
    closer: Role = Role.END
    last: _Last = _Last.NOTHING
    table: str = ""
    column: int = 0  # -1 among an array's column letters; in a diagram, 1 for a row of upright arrows
    depth: int = 0
    outer: "State | None" = None

    def stack(self) -> list[int]:
        """The openers, the innermost first, padded to the greatest depth."""
        return [self.opener, *self.outer.stack()[:-1]] if self.outer else [0] * (MAX_DEPTH + 1)


class Grammar:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        self._roles = [role(token) for token in vocabulary]
        self.is_spacing = np.array([is_spacing(token) for token in vocabulary])
        self.is_space = np.array([kind == Role.SPACE for kind in self._roles])
        self.begins_row = np.array([kind in (Role.TABLE, Role.ROW) for kind in self._roles])
        self.twins = _twins(vocabulary)
        self._barred = np.array([-np.inf if t.partition("{")[0] in _TEX_ONLY else 0 for t in vocabulary], np.float32)
        self._barred_within = np.where([token == BEGIN_DIAGRAM for token in vocabulary], -np.inf, self._barred)
        self._operators = {i for i, token in enumerate(vocabulary) if kind_of(symbol_of(token)) == Kind.OP}
        self._masks: dict[tuple[object, ...], NDArray[np.float32]] = {}
        self._closers = {closer: np.array([kind == closer for kind in self._roles]) for closer in _CLOSERS}
        self.advance = lru_cache(_REMEMBERED)(self._advance)

    def mask(self, state: State) -> NDArray[np.float32]:
        """0 for each token that may come next, minus infinity for the others."""
        key = (*state[1:5], state.depth < MAX_DEPTH)
        if key not in self._masks:
            allowed, barred = _allowed(state), self._barred_within if state.outer else self._barred
            self._masks[key] = np.where([kind in allowed for kind in self._roles], barred, np.float32(-np.inf))
        return self._masks[key]

    def closers(self, state: State) -> NDArray[np.float32]:
        """A mask of the tokens that close the innermost construct, or the usual one if none is open."""
        mask = self.mask(state)
        return np.where(self._closers[state.closer], mask, np.float32(-np.inf)) if state.outer else mask

    def _advance(self, state: State, token: int) -> State:
        text = self.vocabulary[token]
        match self._roles[token]:
            case Role.SYMBOL:
                return state._replace(last=_Last.OPERATOR if token in self._operators else _Last.BASE)
            case Role.SPACE | Role.MIDDLE:
                return state._replace(last=_Last.FINISHED)
            case Role.LIMITS:
                return state._replace(last=_Last.BASE)
            case Role.LEVEL_ARROW | Role.UPRIGHT_ARROW | Role.ANY_ARROW:
                return state._replace(last=_Last.BASE if takes_labels(text) else _Last.FINISHED)
            case Role.SUP:
                return _opened(state, token, Role.CLOSE, _Last.SUP)
            case Role.SUB:
                return _opened(state, token, Role.CLOSE, _Last.FINISHED)
            case Role.COMMAND:
                return _opened(state, token, Role.NEXT if symbols.ARITY[COMMANDS[text][0]] == 2 else Role.CLOSE)
            case Role.STYLE:
                return _opened(state, token, Role.CLOSE)
            case Role.LEFT:
                return _opened(state, token, Role.RIGHT)
            case Role.TABLE:
                closer = Role.NEXT if TABLES[text] == "array" else Role.CLOSE
                return _opened(state, token, closer)._replace(table=TABLES[text])
            case Role.CELL:
                return state._replace(last=_Last.NOTHING, column=state.column + 1)
            case Role.ROW:
                return state._replace(
                    last=_Last.NOTHING, column=int(state.table == symbols.DIAGRAM and not state.column)
                )
            case Role.NEXT:
                return State(token, Role.CLOSE, _Last.NOTHING, "", -bool(state.table), state.depth, state.outer)
            case Role.CLOSE | Role.RIGHT:
                return state.outer or state
        return state

    def openers(self, tokens: Sequence[int]) -> list[int] | None:
        """The innermost opener before each token; None if the grammar rejects the sequence."""
        state, found = State(), []
        for token in tokens:
            if self.mask(state)[token]:
                return None
            found.append(state.opener)
            state = self.advance(state, token)
        return found


@lru_cache(_REMEMBERED)
def stack_move(token: str) -> Literal["push", "replace", "pop", "keep"]:
    """What a token does to the stack of openers."""
    match role(token):
        case Role.SUP | Role.SUB | Role.COMMAND | Role.STYLE | Role.LEFT | Role.TABLE:
            return "push"
        case Role.NEXT:
            return "replace"
        case Role.CLOSE | Role.RIGHT:
            return "pop"
    return "keep"


def depths(tokens: Sequence[str]) -> list[int]:
    """Count the constructs that are open after each token."""
    return list(accumulate({"push": 1, "pop": -1}.get(stack_move(token), 0) for token in tokens))


def _twins(vocabulary: Sequence[str]) -> dict[int, list[int]]:
    """For some tokens, the others that look the same wherever the two could be taken for each other.

    A letter's slant is in doubt where the typeface does not show it, as in upright variables or a typewriter's.
    """
    ids = {token: index for index, token in enumerate(vocabulary)}
    families: list[tuple[str, ...]] = [(name, rf"\left{name}", rf"\right{name}") for name in symbols.DELIMITERS]
    families.append((r"\begin{aligned}", r"\begin{gathered}"))
    families += [(letter, *(f"{font}{{{letter}}}" for font in _PLAIN_FONTS)) for letter in ascii_letters]
    known = [[ids[token] for token in family if token in ids] for family in families]
    return {token: [other for other in family if other != token] for family in known for token in family}


def _opened(state: State, token: int, closer: Role, afterwards: _Last = _Last.BASE) -> State:
    return State(token, closer, depth=state.depth + 1, outer=state._replace(last=afterwards))


def _allowed(state: State) -> set[Role]:
    if state.column < 0:
        return {Role.COLUMN, Role.CLOSE}
    allowed = {Role.SYMBOL, Role.SPACE}
    if state.closer != Role.END or state.last != _Last.NOTHING:
        allowed.add(state.closer)
    if state.closer == Role.RIGHT:
        allowed.add(Role.MIDDLE)
    if state.last == _Last.OPERATOR:
        allowed.add(Role.LIMITS)
    if state.depth < MAX_DEPTH:
        allowed |= {Role.COMMAND, Role.STYLE, Role.LEFT, Role.TABLE}
        if state.last in (_Last.OPERATOR, _Last.BASE):
            allowed |= {Role.SUP, Role.SUB}
        if state.last == _Last.SUP:
            allowed.add(Role.SUB)
    if state.table:
        allowed.add(Role.ROW)
        if state.column + 1 < symbols.TABLES[state.table][1]:
            allowed.add(Role.CELL)
        if state.table == "array" and state.column == 0 and state.last == _Last.NOTHING:
            allowed.add(Role.HLINE)
    if state.table == symbols.DIAGRAM and state.column:
        return allowed & {Role.SUP, Role.SUB, Role.ROW, Role.CLOSE} | {Role.UPRIGHT_ARROW, Role.ANY_ARROW}
    if state.table == symbols.DIAGRAM:
        allowed |= {Role.LEVEL_ARROW, Role.ANY_ARROW}
    return allowed
