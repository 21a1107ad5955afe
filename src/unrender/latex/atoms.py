"""Flatten a row into what its picture shows: atoms, and the gaps between them.

Braces, class commands and style switches end here. All that remains of them is a gap or an atom's style.
"""

from dataclasses import dataclass

from unrender.latex import symbols
from unrender.latex.spacing import MU, automatic_gaps, between, kind_of
from unrender.latex.tree import EMPTY, Command, Fenced, Group, Kind, Node, Row, Scripts, Space, Style, Styled, Symbol

_TALL = frozenset([*symbols.LARGE_OPERATORS, *symbols.SIZED, *symbols.MIDDLES, r"\vdots", r"\ddots"])
_PAIRS = frozenset([*zip(symbols.OPENING, symbols.CLOSING, strict=True), ("|", "|"), (r"\|", r"\|")])


@dataclass(slots=True)
class Atom:
    node: Node
    style: Style
    gap: float = 0.0  # all the space before it, in points
    explicit: float = 0.0  # the part of `gap` that the author asked for
    sup: Row = ()
    sub: Row = ()
    script_style: Style = Style.SCRIPT
    limits: bool = False

    @property
    def has_scripts(self) -> bool:
        return bool(self.sup or self.sub)


def lay_out(row: Row, style: Style) -> list[Atom]:
    """The atoms of a row. The last is always a bare `EMPTY` that carries the trailing gap."""
    items = _unstyled(row, style)
    inked = [(node, own) for node, own in items if not isinstance(node, Space)]
    kinds = [kind_of(node) for node, _ in inked]
    gaps = automatic_gaps(kinds, [own for _, own in inked])
    atoms = [Atom(EMPTY, style)]
    index = 0
    for node, own in items:
        if isinstance(node, Space):
            width = node.points + node.mu * MU[own]
            atoms[-1].gap += width
            atoms[-1].explicit += width
            continue
        if isinstance(node, Fenced) and _looks_plain(
            node, kinds[max(index - 1, 0) : index], kinds[index + 1 : index + 2], own
        ):
            node = Group((Symbol(node.left), *node.body, Symbol(node.right)))
        pending, inner = atoms.pop(), _atoms(node, own)
        inner[0].gap += pending.gap + gaps[index]
        inner[0].explicit += pending.explicit
        atoms += inner
        index += 1
    return atoms


def _unstyled(row: Row, style: Style) -> list[tuple[Node, Style]]:
    items: list[tuple[Node, Style]] = []
    for node in row:
        if isinstance(node, Styled):
            items += _unstyled(node.body, style.size if node.style is None else node.style)
        else:
            items.append((node, style))
    return items


def _looks_plain(node: Fenced, before: list[Kind], after: list[Kind], style: Style) -> bool:
    """Whether `\\left` and `\\right` change neither the delimiters' size nor the space around them."""
    return (
        (node.left, node.right) in _PAIRS
        and all(_is_short(part) for part in node.body)
        and all(between(kind, Kind.INNER, style) == between(kind, Kind.OPEN, style) for kind in before)
        and all(between(Kind.INNER, kind, style) == between(Kind.CLOSE, kind, style) for kind in after)
    )


def _is_invisible(node: Fenced) -> bool:
    has_middle = any(isinstance(part, Symbol) and part.name in symbols.MIDDLES for part in node.body)
    return node.left == node.right == "." and not has_middle


def _is_short(node: Node) -> bool:
    if isinstance(node, Group):
        return all(_is_short(part) for part in node.body)
    return isinstance(node, Space) or (isinstance(node, Symbol) and node.name not in _TALL)


def _atoms(node: Node, style: Style) -> list[Atom]:
    if isinstance(node, Scripts):
        return _scripted(node, style)
    if isinstance(node, Group) or (isinstance(node, Fenced) and _is_invisible(node)):
        return lay_out(node.body, style)
    end = Atom(EMPTY, style)
    return [end] if node is EMPTY else [Atom(node, style), end]


def takes_limits(node: Node, style: Style) -> bool:
    """Whether the scripts of `node` go above and below it when nothing says otherwise."""
    if isinstance(node, Command):
        return node.name in symbols.ALL_BRACES
    if isinstance(node, Group):
        return style == Style.DISPLAY and node.limits
    return style == Style.DISPLAY and isinstance(node, Symbol) and node.name in symbols.TAKES_LIMITS


def _scripted(node: Scripts, style: Style) -> list[Atom]:
    script_style = style.of_scripts
    sup, sub = (row if row and _has_ink(row) else () for row in (node.sup, node.sub))
    if not sup and not sub:
        return _atoms(node.base, style)
    limits = takes_limits(node.base, style) if node.limits is None else node.limits
    if limits and isinstance(node.base, Group) and node.base.kind == Kind.OP:
        # Whether this is an operator with limits or a stack shows only once its base is in normal form.
        return [Atom(node.base, style, 0, 0, sup, sub, script_style, True), Atom(EMPTY, style)]
    atoms = _atoms(node.base, style)
    if isinstance(node.base, Group) and len(atoms) > 1:
        last = atoms[-2]
        if (sup and any(atom.sup for atom in atoms)) or (sub and last.sub):
            atoms = _atoms(Command(symbols.BRACED, (node.base.body,)), style)
        elif len(atoms) == 2 and isinstance(last.node, Command) and last.node.name in symbols.ACCENTS:
            # TeX drops the braces around an accent, so its scripts join those outside.
            sup, sub, last.sup, last.sub = sup or last.sup, sub or last.sub, (), ()
    if len(atoms) == 1 or atoms[-1].gap or atoms[-2].has_scripts:
        atoms.append(Atom(EMPTY, style))
    last = atoms[-2]
    last.sup, last.sub, last.script_style = sup, sub, script_style
    last.limits = limits and kind_of(last.node) == Kind.OP
    return atoms


def _has_ink(row: Row) -> bool:
    for node in row:
        if isinstance(node, Group | Styled):
            if _has_ink(node.body):
                return True
        elif isinstance(node, Scripts):
            if _has_ink((node.base, *(node.sup or ()), *(node.sub or ()))):
                return True
        elif not isinstance(node, Space) and node is not EMPTY:
            return True
    return False
