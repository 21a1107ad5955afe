"""Classes of tokens that can stand in for each other."""

from functools import cache

from unrender.latex import symbols
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import COMMANDS, Role, has_glyph, role, symbol_of
from unrender.latex.tree import Kind


@cache
def family_of(token: str) -> str | None:
    """Tokens of one family can stand in for each other."""
    if token in COMMANDS:
        name, font = COMMANDS[token]
        return "accent" if name in (*symbols.ACCENTS, r"\overline", r"\underline") and not font else None
    symbol = symbol_of(token)
    if role(token) != Role.SYMBOL or not has_glyph(token) or token in symbols.SIZED or token == r"\not":
        return None
    if not token.isascii() or token in (r"\oiint", r"\oiiint"):  # most renderers lack them
        return None
    if token in symbols.FUNCTIONS or token in symbols.LARGE_OPERATORS:
        return "function" if token in symbols.FUNCTIONS else "operator"
    if token.isdigit():
        return "digit"
    kind = kind_of(symbol)
    if kind == Kind.ORD and symbol.name not in (*"./|", r"\|", r"\colon", r"\prime"):
        return "letter"
    return kind.name if kind in (Kind.BIN, Kind.REL) else None
