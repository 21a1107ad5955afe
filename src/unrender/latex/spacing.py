"""TeX's spacing rules (The TeXbook, chapter 18), and one spelling for each width. Widths are points at 12 pt."""

import math
import unicodedata
from collections.abc import Sequence

from unrender.latex import symbols
from unrender.latex.tree import Command, Fenced, Group, Kind, Node, Row, Scripts, Style, Symbol, Table

QUAD = 11.75
MU = {Style.DISPLAY: 12 / 18, Style.TEXT: 12 / 18, Style.SCRIPT: 8.5 / 18, Style.SCRIPTSCRIPT: 7.7 / 18}
_MAX_QUADS = 12
_MAX_BACKSPACES = 6
# A space may be spelt this many mu too narrow: less than the eye, or the paper's Match, notices.
_SLACK = 2.1

# Space in mu between a left and a right atom, in the order of `Kind`. Negative: not in scripts.
_BETWEEN = (
    (0, 3, -4, -5, 0, 0, 0, -3),
    (3, 3, 0, -5, 0, 0, 0, -3),
    (-4, -4, 0, 0, -4, 0, 0, -4),
    (-5, -5, 0, 0, -5, 0, 0, -5),
    (0, 0, 0, 0, 0, 0, 0, 0),
    (0, 3, -4, -5, 0, 0, 0, -3),
    (-3, -3, 0, -3, -3, -3, -3, -3),
    (-3, 3, -4, -5, -3, 0, -3, -3),
)
_UNARY_AFTER = (Kind.BIN, Kind.OP, Kind.REL, Kind.OPEN, Kind.PUNCT)
_UNARY_BEFORE = (Kind.REL, Kind.CLOSE, Kind.PUNCT)
_KINDS = symbols.KINDS | symbols.SIZED | dict.fromkeys(symbols.DIAGRAM_ARROWS, Kind.REL)
_CATEGORY_KINDS = {"Sm": Kind.REL, "Ps": Kind.OPEN, "Pe": Kind.CLOSE}
_CHARACTER_KINDS = {
    **dict.fromkeys("∔⋒⋓⩞⋇⋋⋌⊝⊻⦵", Kind.BIN),
    **dict.fromkeys("∯∰⨌", Kind.OP),
    **dict.fromkeys("∆⅁∎", Kind.ORD),
}


def kind_of(node: Node) -> Kind:
    if isinstance(node, Symbol):
        if node.is_text:
            return Kind.ORD
        return _KINDS.get(node.name, Kind.ORD) if node.name.isascii() else _kind_of_character(node.name[0])
    match node:
        case Scripts():
            return kind_of(node.base)
        case Group():
            return node.kind
        case Fenced():
            return Kind.INNER
        case Table() if node.name == "cases" or node.name in symbols.FENCED_MATRICES:
            return Kind.INNER
        case Command() if node.name in symbols.STACKS:
            return stack_kind(node.args[1])
        case Command() if node.name.rstrip("[") in symbols.ALL_ARROWS:
            return Kind.REL
        case Command() if node.name in symbols.ALL_BRACES:
            return Kind.OP
    return Kind.ORD


def _kind_of_character(character: str) -> Kind:
    """Most of Unicode's mathematical signs that the normal form has no name for are relations."""
    return _CHARACTER_KINDS.get(character, _CATEGORY_KINDS.get(unicodedata.category(character), Kind.ORD))


def stack_kind(base: Row) -> Kind:
    """`\\overset` and `\\underset` are spaced as a relation or an operation if their base holds one."""
    kinds = {kind_of(node) for node in base}
    return next((kind for kind in (Kind.REL, Kind.BIN) if kind in kinds), Kind.ORD)


def between(left: Kind, right: Kind, style: Style) -> float:
    mu = _BETWEEN[left][right]
    return 0.0 if mu < 0 and style >= Style.SCRIPT else abs(mu) * MU[style]


def automatic_gaps(kinds: Sequence[Kind], styles: Sequence[Style]) -> list[float]:
    """The space that TeX puts before each atom of a row."""
    kinds = list(kinds)
    for i, kind in enumerate(kinds):
        if kind == Kind.BIN and (
            i in (0, len(kinds) - 1) or kinds[i - 1] in _UNARY_AFTER or kinds[i + 1] in _UNARY_BEFORE
        ):
            kinds[i] = Kind.ORD
    return [between(kinds[i - 1], kind, styles[i]) if i else 0.0 for i, kind in enumerate(kinds)]


def spell(width: float, style: Style) -> list[Symbol]:
    """The one spelling of the nearest of a few widths."""
    mu = MU[style]
    if abs(width) < 1.6 * mu:
        return []
    if width < 0:
        return [Symbol(r"\!")] * min(round(-width / (3 * mu)), _MAX_BACKSPACES)
    if width < 3.5 * mu:
        return [Symbol(r"\,")]
    quads = int((width + 5.5 * mu) / QUAD)
    if quads >= 2:
        quads = min(math.ceil((width - _SLACK * mu) / QUAD), _MAX_QUADS)
        return [Symbol(r"\qquad")] * (quads // 2) + [Symbol(r"\quad")] * (quads % 2)
    thick = math.ceil(((width - quads * QUAD) / mu - _SLACK) / 5)
    return [Symbol(r"\quad")] * quads + [Symbol(r"\;")] * thick
