"""The marks of an exam's choices, which a formula may have taken in."""

import re
from collections.abc import Sequence

from unrender.latex import symbols
from unrender.latex.tokens import is_spacing

_CHOICE = re.compile(r"\( (\\(mathrm|text)\{)?[A-Ea-e]\}? \) (?![_^]|\))|\\(mathrm|text)\{[A-E]\} \. ")


def has_choices(tokens: Sequence[str]) -> bool:
    """Whether a formula has taken in the mark of a choice, such as (B): after a wide space, or upright at its start."""
    if len(tokens) > 1 and not tokens[1].isalpha() and choice_mark(tokens):
        return True
    return any(token in symbols.QUADS and choice_mark(tokens[index:]) for index, token in enumerate(tokens))


def choice_mark(tokens: Sequence[str]) -> int:
    """Count the glyphs of the mark that some tokens begin with, if more follows it."""
    found = _CHOICE.match(" ".join(token for token in tokens if not is_spacing(token)))
    return found[0].count(" ") if found else 0
