"""Vary real formulas, so that rare symbols are seen often and in every kind of place."""

import random
from collections import defaultdict
from itertools import pairwise

from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.latex.families import family_of
from unrender.latex.normalise import normal_form
from unrender.latex.printer import to_latex
from unrender.latex.tokens import Role, from_tokens, has_glyph, role, symbol_of, to_tokens

_SPACES = {r"\,": 30, r"\;": 14, "~": 14, r"\:": 3, r"\!": 4, "~~": 4, r"\,\,": 3, r"\;\;": 3, r"\;\;\;": 2}
_SPACES |= {"~~~": 2, r"\quad": 6, r"\qquad": 4, r"\hspace{1cm}": 1, r"\hspace{5mm}": 1, r"\qquad\qquad": 1}
_ALONE = 0.08  # a data set holds each lone symbol once, but people often capture one
_SPACED_BEFORE = frozenset([*",.;=d", r"\equiv"])
# Without a double-struck font, authors push an I into a capital that has a stem at its left.
_HOME_MADE = {rf"\mathbb{{{capital}}}": capital for capital in "BDEFHKLMNPR"}
_HOME_MADE_SHARE = 0.3


def with_source(formula: Formula, source: str) -> Formula:
    """Give a formula a new source and its tokens. It stays as it is if the source is malformed."""
    try:
        return Formula(formula.corpus, source, " ".join(to_tokens(normal_form(source))))
    except LatexError:
        return formula


def as_inline(formula: Formula) -> Formula:
    """Set a formula with small fractions and with limits at the side, as in a line of text."""
    return with_source(formula, rf"\textstyle {formula.source}")


def _with_home_made_capitals(tokens: list[str], rng: random.Random) -> list[str]:
    if _HOME_MADE.keys().isdisjoint(tokens) or rng.random() > _HOME_MADE_SHARE:
        return tokens
    spelling = rng.choice((r"I \! X", r"\mathrm{I} \! \mathrm{X}"))
    respelt = {token: spelling.replace("X", capital) for token, capital in _HOME_MADE.items()}
    return " ".join(respelt.get(token, token) for token in tokens).split()


class SymbolSwapper:
    """Swaps some symbols, throughout a formula, for others of their class, and adds spaces."""

    def __init__(self, counts: dict[str, int], adds_spaces: bool = True) -> None:
        """`counts` holds how often each token of the vocabulary occurs."""
        self._adds_spaces = adds_spaces
        self._family = {token: family for token in counts if (family := family_of(token))}
        self._members: dict[str, list[str]] = defaultdict(list)
        self._cum_weights: dict[str, list[float]] = defaultdict(list)
        for token, family in self._family.items():
            self._members[family].append(token)
            # The square root lifts rare symbols, yet leaves the likelier of two look-alikes likelier.
            self._cum_weights[family].append(sum(self._cum_weights[family][-1:]) + max(counts[token], 1) ** 0.5)

    def __call__(self, formula: Formula, rng: random.Random) -> Formula:
        tokens = formula.tokens.split()
        present = sorted({token for token in tokens if token in self._family})
        if rng.random() < _ALONE and (glyphs := [token for token in present if has_glyph(token)]):
            tokens = present = [rng.choice(glyphs)]
        swaps = {}
        for token in rng.sample(present, min(len(present), rng.randint(0, 1 + len(present) // 3))):
            family = self._family[token]
            swaps[token] = rng.choices(self._members[family], cum_weights=self._cum_weights[family])[0]
        varied = [swaps.get(token, token) for token in tokens]
        if self._adds_spaces:
            varied = _with_home_made_capitals(self._spaced(varied, rng), rng)
        return with_source(formula, to_latex(from_tokens(varied)))

    def _spaced(self, tokens: list[str], rng: random.Random) -> list[str]:
        """Add space where authors do: around punctuation and relations, after words, and now and then anywhere."""
        rate = rng.choice((0.0, 0.02, 0.05))
        habit = rng.choices(list(_SPACES), list(_SPACES.values()), k=3)
        spaced, depth = tokens[:1], 0
        for before, token in pairwise(tokens):
            depth += (role(before) in (Role.SUP, Role.SUB)) - (before == "}" and depth > 0)
            if role(token) in (Role.SYMBOL, Role.COMMAND, Role.LEFT) and role(before) != Role.SPACE:
                roman = [symbol_of(part).font == r"\mathrm" for part in (*spaced[-2:], token)]
                if roman == [True, True, False] and not depth and token not in "(,.[" and rng.random() < 0.5:
                    spaced.append("~")
                elif rng.random() < rate * (0.3 if depth else 6 if token in _SPACED_BEFORE or before == "," else 1):
                    spaced.append(rng.choice((r"\,", r"\;", "~") if depth else habit))
            spaced.append(token)
        return spaced
