"""Find the places in an answer's LaTeX where the model hesitated."""

import math

from unrender.decoding.hypothesis import Answer
from unrender.latex.languages import LETTERS, is_cjk
from unrender.latex.tokens import Role, has_glyph, role, symbol_of
from unrender.latex.tree import Symbol

_DOUBTFUL = 0.8  # a token's probability
_MOST = 30


def uncertain_spans(answer: Answer) -> list[tuple[int, int, float]]:
    """List the start, the end and the probability of each doubtful symbol, in order.

    Doubt about structure, such as a `^{`, or at a space falls on the next symbol.
    """
    glyphs = [index for index, token in enumerate(answer.tokens) if has_glyph(token)]
    lowest: dict[int, float] = {}
    for index, score in enumerate(answer.scores):
        if glyphs and math.exp(score) < _DOUBTFUL:
            glyph = next((glyph for glyph in glyphs if glyph >= index), glyphs[-1])
            lowest[glyph] = min(score, lowest.get(glyph, 0.0))
    latex, worst = answer.latex, sorted(lowest, key=lowest.__getitem__)[:_MOST]
    return sorted((*_span(answer, latex, index), math.exp(lowest[index])) for index in worst)


def _span(answer: Answer, latex: str, index: int) -> tuple[int, int]:
    """Find a token in the LaTeX by what changes when it is swapped, since the printer reorders and merges tokens."""
    token = answer.tokens[index]
    stand_in = {Role.LEFT: r"\left.", Role.RIGHT: r"\right."}.get(role(token), "?" if token == "@" else "@")
    if (symbol := symbol_of(token)).font and (symbol.name.isalnum() or is_cjk(symbol.name)):
        same_word = "жш" if symbol.name in LETTERS else "xy"
        stand_in = str(Symbol(same_word[symbol.name == same_word[0]], symbol.font))
    other = answer._replace(tokens=[*answer.tokens[:index], stand_in, *answer.tokens[index + 1 :]]).latex
    start = _shared(latex, other)
    end = len(latex) - _shared(latex[:start:-1], other[:start:-1])
    return start, start + len(latex[start:end].rstrip())


def _shared(first: str, second: str) -> int:
    """The length of the start that two texts have in common."""
    pairs = list(zip(first, second, strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))
