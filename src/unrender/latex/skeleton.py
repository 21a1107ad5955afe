"""What a formula's glyphs and their places can tell of it: its symbols and its structure, without sizes or spaces."""

import unicodedata
from collections.abc import Iterator
from functools import cache

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.characters import character
from unrender.latex.tokens import COMMANDS, is_spacing, symbol_of
from unrender.latex.tree import EMPTY, HLINE, Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table

# Characters that share a glyph, or that PDFs mix up.
_ALIKE = str.maketrans("∣∥⟂∶∖⧵ϵ∙⌀⊧▵⟶⟵·−⊲⊳", "|‖⊥:\\\\ε•∅⊨△→←⋅-◁▷")
_UPRIGHT = r"\mathrm"
_FONTS = {r"\mathsf": _UPRIGHT, r"\mathtt": _UPRIGHT, r"\textsc": _UPRIGHT, r"\mathscr": r"\mathcal", r"\mathit": ""}
_SIZES = (r"\left", r"\right", r"\middle", *(size + side for size in symbols.BIG_SIZES for side in ("l", "r", "")))
_DELIMITER_OF = {size + name: name for size in _SIZES for name in symbols.DELIMITERS}


@cache
def key_of(token: str) -> str:
    """The same text for all tokens that may have the same glyph."""
    if token in COMMANDS:
        return COMMANDS[token][0]
    symbol = symbol_of(_DELIMITER_OF.get(token, token))
    try:
        text = unicodedata.normalize("NFC", character(symbol.name)).translate(_ALIKE)
    except LatexError:
        text = symbol.name
    font = _FONTS.get(symbol.font, symbol.font)
    is_plain = not text.isalnum() or (font == _UPRIGHT and not (text.isascii() and text.isalpha()))
    return text if is_plain else font + text


def skeleton(row: Row) -> list[str]:
    """Flatten a row into the keys of its symbols and marks of its structure."""
    return [part for node in row for part in _parts(node)]


def is_mark(part: str) -> bool:
    """Whether a part of a skeleton marks its structure."""
    return len(part) > 1 and part.endswith(("{", "}"))


def _parts(node: Node) -> Iterator[str]:
    match node:
        case Symbol() if node.name in (*symbols.FUNCTIONS, r"\bmod"):
            yield from (_UPRIGHT + letter for letter in node.name[1:].replace("bmod", "mod"))
        case Symbol() if node not in (EMPTY, HLINE) and not is_spacing(node.name):
            yield from map(key_of, (r"\not", "=") if node.name == r"\neq" else (str(node),))
        case Scripts():
            yield from _with_scripts(skeleton((node.base,)), node.sub, node.sup)
        case Styled():
            yield from skeleton(node.body)
        case Fenced():
            yield from _fenced(node.left, skeleton(node.body), node.right)
        case Table():
            left, right = symbols.FENCED_MATRICES.get(node.name, (r"\{" if node.name == "cases" else ".", "."))
            yield from _fenced(left, _rows([sum(cells, ()) for cells in node.rows]), right)
        case Command():
            yield from _command(node)


def _command(node: Command) -> list[str]:
    name, args = symbols.FIXED_FRACTIONS.get(node.name, (node.name,))[0], node.args
    if name in (r"\binom", symbols.ATOP):
        return _fenced("(", _rows(args), ")") if name == r"\binom" else _rows(args)
    if name in symbols.STACKS:
        return _with_scripts(skeleton(args[1]), *((args[0], None) if name == r"\underset" else (None, args[0])))
    if arrow := symbols.ALL_ARROWS.get(name.rstrip("[")):
        return _with_scripts([arrow], args[0] if len(args) > 1 else None, args[-1])
    if name == r"\pmod":
        return _fenced("(", skeleton((Symbol(r"\bmod"), *args[0])), ")")
    if name in (symbols.BRACED, r"\boxed", r"\pmb"):
        return skeleton(args[0])
    return [part for arg in args for part in _argument(name.replace("cfrac", "frac"), arg)]


def _argument(name: str, row: Row | None) -> list[str]:
    parts = skeleton(row or ())
    return [name + "{", *parts, name + "}"] if parts else []


def _with_scripts(base: list[str], sub: Row | None, sup: Row | None) -> list[str]:
    return base + _argument("_", sub) + _argument("^", sup)


def _fenced(left: str, body: list[str], right: str) -> list[str]:
    return [key_of(left)] * (left != ".") + body + [key_of(right)] * (right != ".")


def _rows(rows: tuple[Row, ...] | list[Row]) -> list[str]:
    return [part for row in rows if (own := skeleton(row)) for part in (r"\\{", *own)][1:]
