"""Respell a printed formula in the symbols that a set of handwriting has."""

import random
from collections.abc import Collection

from unrender.data.inkml_folders import HANDWRITTEN_COMMANDS
from unrender.errors import LatexError
from unrender.latex.families import family_of
from unrender.latex.handwriting_form import plain
from unrender.latex.normalise import normal_form
from unrender.latex.printer import to_latex
from unrender.latex.tokens import COMMANDS, Role, from_tokens, has_glyph, role, to_tokens

MAX_TOKENS = 60  # few people write more by hand


def respell(source: str, known: Collection[str]) -> str:
    """Replace each symbol that is not `known` by one of its class. Raises `LatexError` if that cannot be done."""
    if len(source) > 4 * MAX_TOKENS or len(tokens := to_tokens(plain(normal_form(source)))) > MAX_TOKENS:
        raise LatexError(f"more than {MAX_TOKENS} tokens")
    rng, swaps = random.Random(source), {}
    for token in dict.fromkeys(tokens):
        name = COMMANDS[token][0] if token in COMMANDS else token
        if role(token) == Role.TABLE or (token in COMMANDS and name not in HANDWRITTEN_COMMANDS):
            raise LatexError(f"nobody wrote {name}")
        if has_glyph(token) and token not in known:
            family = family_of(token)
            if not (family and (others := sorted(other for other in known if family_of(other) == family))):
                raise LatexError(f"nobody wrote {name}")
            swaps[token] = rng.choice(others)
    return to_latex(from_tokens([swaps.get(token, token) for token in tokens]))
