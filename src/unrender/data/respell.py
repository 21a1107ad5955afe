"""Respell a printed formula in what synthetic handwriting can write."""

import random
from collections.abc import Collection
from string import ascii_letters

from unrender.data.inkml_folders import ROOT
from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.families import family_of
from unrender.latex.handwriting_form import CIRCLED_TOKENS, TABLE_FENCES, plain_form, written_token
from unrender.latex.printer import to_latex
from unrender.latex.tokens import COMMANDS, TABLES, from_tokens, has_glyph, to_tokens

MAX_TOKENS = 60  # few people write more by hand
# Each accent, and the symbols whose shapes it takes.
ACCENTS = {
    **dict.fromkeys((r"\bar", r"\overline"), ("-",)),
    **dict.fromkeys((r"\hat", r"\widehat"), (r"\wedge",)),
    **dict.fromkeys((r"\tilde", r"\widetilde"), (r"\sim",)),
    **dict.fromkeys((r"\vec", r"\overrightarrow"), (r"\to",)),
    r"\dot": (".",),
    r"\ddot": (".", "."),
}
WRITTEN_TABLES = frozenset([*TABLE_FENCES, "aligned", "gathered"])
LABELLED_SIGNS = {r"\xlongequal": "=", r"\xrightarrow": r"\to"}  # a reaction's, under its conditions
_STRUCTURES = frozenset([r"\frac", ROOT, ROOT + "[", *ACCENTS, *WRITTEN_TABLES, *LABELLED_SIGNS])
_SIGNS = r"""\partial \nabla \approx \equiv \sim \propto \cup \cap \subset \subseteq \supset \notin \emptyset \to
    \Rightarrow \Leftrightarrow \leftarrow \leftrightarrow \mapsto \prod \oint \iint \angle \perp \circ \% \langle
    \rangle \wedge \vee \neg \otimes \oplus \mp \hbar \therefore \because \vdots \ddots \| \{ \} : ; * . -
    \uparrow \downarrow \cong \rightleftharpoons \square \triangle \parallel \odot"""
# Where no hand of the data set wrote one of these, a typeface lends its shape.
BORROWED = frozenset([*ascii_letters, *symbols.GREEK, *symbols.GREEK_CAPITALS, *_SIGNS.split()])
SPELT = frozenset(name for name in symbols.FUNCTIONS if not name.startswith(r"\var"))  # letter by letter


def respell(source: str, known: Collection[str]) -> str:
    """Replace each symbol that is not `known`, borrowed or spelt by a known one of its class.

    Raises `LatexError` if that cannot be done.
    """
    if len(source) > 6 * MAX_TOKENS or len(tokens := to_tokens(plain_form(source))) > MAX_TOKENS:
        raise LatexError(f"more than {MAX_TOKENS} tokens")
    rng, swaps = random.Random(source), {}
    for token in dict.fromkeys(tokens):
        name = COMMANDS[token][0] if token in COMMANDS else TABLES.get(token, token)
        if (token in COMMANDS or token in TABLES) and name not in _STRUCTURES:
            raise LatexError(f"nobody wrote {name}")
        is_made = token in BORROWED or token in SPELT or written_token(token) in CIRCLED_TOKENS
        if has_glyph(token) and not (token in known or is_made):
            family = family_of(token)
            if not (family and (others := sorted(other for other in known if family_of(other) == family))):
                raise LatexError(f"nobody wrote {name}")
            swaps[token] = rng.choice(others)
    return to_latex(from_tokens([swaps.get(token, token) for token in tokens]))
