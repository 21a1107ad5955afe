"""Fill a formula with symbols that nothing else in it would lead one to expect, so that each must be looked at.

Such formulas are few and easily told from real ones, so the network still learns what is likely in those.
"""

import random
from collections import defaultdict
from itertools import accumulate

from unrender.data.formula import Formula
from unrender.latex import symbols
from unrender.latex.families import family_of
from unrender.latex.printer import to_latex
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import CLOSE, Role, from_tokens, role, symbol_of
from unrender.latex.tree import Kind
from unrender.synthesis.formulas.swap_symbols import with_source

_SWAPPED, _ACCENTED = 0.35, 0.06  # shares of the symbols, and of the letters
_EVENNESS = 0.3  # a symbol is drawn as often as its count to this power
_ONLY_BY_CONTEXT = (r"\mathit", r"\text")  # alone, these look like the letters of other fonts


def _family_of(token: str) -> str | None:
    """Return the class within which a token may be redrawn. Brackets of a fixed size need no partner here."""
    if token.startswith(_ONLY_BY_CONTEXT):
        return None
    if role(token) == Role.SYMBOL and (token in symbols.SIZED or token in (*symbols.OPENING, *symbols.CLOSING)):
        return {Kind.OPEN: "opening", Kind.CLOSE: "closing"}.get(kind_of(symbol_of(token)), "bar")
    return family_of(token)


class SymbolRandomiser:
    """Redraws a third of a formula's symbols, each on its own, and accents some letters."""

    def __init__(self, counts: dict[str, int]) -> None:
        """`counts` holds how often each token of the vocabulary occurs."""
        self._family = {token: family for token in counts if (family := _family_of(token))}
        self._members: dict[str, list[str]] = defaultdict(list)
        for token, family in self._family.items():
            self._members[family].append(token)
        self._cum_weights = {
            family: list(accumulate(max(counts[token], 1) ** _EVENNESS for token in members))
            for family, members in self._members.items()
        }

    def __call__(self, formula: Formula, rng: random.Random) -> Formula:
        tokens = []
        for token in formula.tokens.split():
            family = self._family.get(token)
            drawn = self._draw(family, rng) if family and rng.random() < _SWAPPED else token
            is_accented = family == "letter" and "accent" in self._members and rng.random() < _ACCENTED
            tokens += [self._draw("accent", rng), drawn, CLOSE] if is_accented else [drawn]
        return with_source(formula, to_latex(from_tokens(tokens)))

    def _draw(self, family: str, rng: random.Random) -> str:
        return rng.choices(self._members[family], cum_weights=self._cum_weights[family])[0]
