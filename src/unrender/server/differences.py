"""Find the other readings that a person can tell from the answer, and the places where they differ from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from string import ascii_letters

from unrender.decoding.hypothesis import Answer
from unrender.latex import symbols
from unrender.latex.tokens import CLOSE, NEXT, ROW, SUB, SUP, TABLES, Role, is_spacing, role
from unrender.pipeline.uncertain_spans import uncertain_spans

_Look = tuple[str, int]  # something that is seen, and the index of its token
_AS_LIMIT = {r"\underset{": SUB, r"\overset{": SUP}
_SIZE = re.compile(r"\\(left|right|middle|[Bb]igg?[lr]?)(?![a-zA-Z])\.?")
_LOOKS_LIKE = {
    "{}": [],
    r"\mid": ["|"],
    r"\|": ["|"] * 2,
    r"\parallel": ["|"] * 2,
    r"\colon": [":"],
    r"\bot": [r"\perp"],
    r"\backslash": [r"\setminus"],
    r"\ldots": ["."] * 3,
    r"\cdots": [r"\cdot"] * 3,
    r"\widehat{": [r"\hat{"],
    r"\widetilde{": [r"\tilde{"],
    r"\overline{": [r"\bar{"],
    r"\overrightarrow{": [r"\vec{"],
    **{name: [r"\frac{"] for name in (r"\dfrac{", r"\tfrac{", r"\cfrac{")},
    **{name: [rf"\mathrm{{{letter}}}" for letter in name[1:]] for name in symbols.FUNCTIONS},
    **{rf"\mathit{{{letter}}}": [letter] for letter in ascii_letters},
}
# What a group shows at its start, between its arguments and at its end, where that is not its own tokens.
_FENCES = {**symbols.FENCED_MATRICES, "cases": (r"\{", "")}
_GROUPS = {
    "{": ("", "", ""),
    **{token: (left, "", right) for token, name in TABLES.items() for left, right in [_FENCES.get(name, ("", ""))]},
    **dict.fromkeys((r"\binom{", r"\dbinom{", r"\tbinom{"), ("(", ROW, ")")),
}


def distinct(answer: Answer, others: Iterable[Answer]) -> Iterator[tuple[Answer, list[tuple[int, int]]]]:
    """Those of `others` that look like neither the answer nor an earlier one, each with the spans that differ.

    Spaces, sizes and spellings make no difference. A missing symbol is marked at the one that follows it.
    """
    seen = [[look for look, _ in _looks(answer.tokens)]]
    for other in others:
        found = _looks(other.tokens)
        looks, places = [look for look, _ in found], [place for _, place in found] + [len(other.tokens)]
        if looks in seen:
            continue
        seen.append(looks)
        changed, closers = set[int](), set[int]()  # a group's end is marked only if nothing else differs
        for kind, begin, stop, start, end in SequenceMatcher(None, seen[0], looks, autojunk=False).get_opcodes():
            if kind != "equal":
                shown = [places[at] for at in range(start, end) if looks[at] != CLOSE]
                is_missing = any(look != CLOSE for look in seen[0][begin:stop])
                (changed if shown or is_missing else closers).update(shown or [places[start]])
        yield other, _spans(other, changed or closers)


def _looks(tokens: Sequence[str]) -> list[_Look]:
    """What is seen of the tokens, in order. The end of a table counts as its start, since one word names both."""
    found: list[_Look] = []
    groups: list[tuple[tuple[str, str, str], int, list[int]]] = []  # with its opener, and where its arguments begin
    for index, token in enumerate(tokens):
        kind, shown = role(token), token
        if kind in (Role.SUP, Role.SUB, Role.COMMAND, Role.STYLE, Role.TABLE):
            parts = _GROUPS.get("{" if kind == Role.STYLE else token, (token, NEXT, CLOSE))
            groups.append((parts, index, [len(found)]))
            shown = parts[0]
        elif kind == Role.NEXT:
            parts, _, starts = groups[-1]
            starts.append(len(found))
            shown = parts[1]
        elif kind == Role.CLOSE:
            (_, _, shown), opener, starts = groups.pop()
            if tokens[opener] in _AS_LIMIT and tokens[found[starts[1]][1] + 1] in symbols.TAKES_LIMITS:
                found[starts[0] :] = _as_limit(found[starts[0] : starts[1]], found[starts[1] + 1 :])
                continue
            index = opener if tokens[opener] in TABLES else index
        elif kind == Role.LIMITS or is_spacing(token):
            continue
        shown = _SIZE.sub("", shown)
        found += [(look, index) for look in _LOOKS_LIKE.get(shown, [shown]) if look]
    return found


def _as_limit(stacked: list[_Look], base: list[_Look]) -> list[_Look]:
    """`\\underset{k}{\\sum}` as `\\sum_{k}`. `stacked` is the command and its first argument."""
    (command, index), *script = stacked
    at = len(base) if _AS_LIMIT[command] == SUB else sum(place == base[0][1] for _, place in base)
    return [*base[:at], (_AS_LIMIT[command], index), *script, (CLOSE, index), *base[at:]]


def _spans(answer: Answer, indices: set[int]) -> list[tuple[int, int]]:
    """Where some tokens are in the LaTeX: a table at its `\\begin`, and the others where doubt would be marked."""
    tokens, spans = answer.tokens, []
    tables = {index for index in indices if index < len(tokens) and tokens[index] in TABLES}
    for index in tables:
        begins = [found.span() for found in re.finditer(re.escape(tokens[index]), answer.latex)]
        spans += begins[tokens[:index].count(tokens[index]) :][:1]
    scores = [-10.0 * (index in indices - tables) for index in range(len(tokens) + 1)]
    return sorted(spans + [(start, end) for start, end, _ in uncertain_spans(answer._replace(scores=scores))])
