"""Give a formula the fine distinctions that are most often missed: bold letters, accents and the sizes of brackets.

A letter changes wherever it stands, as an author's would, and its plain neighbours show what it differs from.
"""

import random

from unrender.data.formula import Formula
from unrender.latex import symbols
from unrender.latex.printer import to_latex
from unrender.latex.tokens import CLOSE, from_tokens
from unrender.synthesis.formulas.swap_symbols import with_source

_FONTS = {r"\boldsymbol": 9, r"\mathbf": 4, r"\mathsf": 1}
_ACCENTS = (r"\hat", r"\tilde", r"\bar", r"\dot")
_ACCENTED, _RESIZED = 0.3, 0.3  # shares of the changed letters, and of the formulas
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}


def restyled(formula: Formula, rng: random.Random) -> Formula:
    """Set up to three of a formula's letters in another font or under an accent, and perhaps enlarge some brackets."""
    tokens = formula.tokens.split()
    letters = sorted({token for token in tokens if _is_latin(token) or token in symbols.GREEK})
    changed = {own: _changed(own, rng) for own in rng.sample(letters, min(len(letters), rng.randint(1, 3)))}
    if rng.random() < _RESIZED:
        tokens = _with_sized_brackets(tokens, rng)
    tokens = [part for token in tokens for part in changed.get(token, [token])]
    return with_source(formula, to_latex(from_tokens(tokens)))


def _is_latin(token: str) -> bool:
    return token.isascii() and token.isalpha()


def _changed(letter: str, rng: random.Random) -> list[str]:
    if rng.random() < _ACCENTED:
        return [rng.choice(_ACCENTS) + "{", letter, CLOSE]
    (font,) = rng.choices(list(_FONTS), list(_FONTS.values())) if _is_latin(letter) else (r"\boldsymbol",)
    return [f"{font}{{{letter}}}"]


def _with_sized_brackets(tokens: list[str], rng: random.Random) -> list[str]:
    """Give half of the pairs of plain brackets a fixed size, the small sizes most often."""
    sized, opened = list(tokens), []
    for index, token in enumerate(tokens):
        if token in _PAIRS:
            opened.append(index)
        elif opened and token == _PAIRS[tokens[opened[-1]]]:
            start, size = opened.pop(), symbols.BIG_SIZES[min(rng.randrange(4), rng.randrange(4))]
            if rng.random() < 0.5:
                sized[start], sized[index] = symbols.sized(size, tokens[start]), symbols.sized(size, token)
    return sized
