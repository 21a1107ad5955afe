"""The normal form: one spelling for one picture.

A row is flattened into atoms and gaps, each atom gets its one spelling, and then just the space and the
style changes that TeX would not supply by itself are written back.
"""

from itertools import chain, groupby

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.atoms import Atom, lay_out, takes_limits
from unrender.latex.fonts import bold_accent_base
from unrender.latex.parser import parse
from unrender.latex.printer import to_latex
from unrender.latex.spacing import MU, automatic_gaps, kind_of, spell
from unrender.latex.stream import MAX_DEPTH
from unrender.latex.tree import (
    EMPTY,
    HLINE,
    Command,
    Fenced,
    Group,
    Kind,
    Node,
    Row,
    Scripts,
    Style,
    Styled,
    Symbol,
    Table,
)

# The same glyph in another class, which makes no difference where TeX adds no space.
_IN_SCRIPTS = {r"\mid": "|", r"\bot": r"\perp", r"\backslash": r"\setminus", r"\parallel": r"\|"}
_JOINED = {
    (Symbol(first), Symbol(second)): Symbol(both)
    for first, second, both in ((r"\not", "=", r"\neq"), (r"\lim", r"\sup", r"\limsup"), (r"\lim", r"\inf", r"\liminf"))
}
_MATRIX_OF = {fences: name for name, fences in symbols.FENCED_MATRICES.items()}
_MAX_PASSES = MAX_DEPTH + 8


def normal_form(source: str, own_commands: bool = False) -> Row:
    """The tree of the one spelling of `source`. Raises `LatexError` if it has none."""
    # One rewrite can allow another, as when plain inner brackets let the outer ones be plain too.
    for _ in range(_MAX_PASSES):
        row = rewritten(parse(source, own_commands))
        previous, source = source, to_latex(row)
        if source == previous:
            return row
    raise LatexError("has no stable spelling")


def normalise(source: str) -> str:
    """The one spelling of the picture that `source` makes. Raises `LatexError` if it has none."""
    return to_latex(normal_form(source))


def rewritten(row: Row) -> Row:
    """One pass towards the normal form. It leaves no `Group` and no `Space`."""
    atoms = _unwrapped(lay_out(row, Style.DISPLAY))
    atoms[0].gap = atoms[0].explicit = atoms[-1].gap = atoms[-1].explicit = 0.0
    return _written(atoms, Style.DISPLAY)


def _row(row: Row, style: Style, ambient: Style) -> Row:
    """Normalise a row that is set in `style`, to be written where TeX is in the style `ambient`."""
    return _written(_unwrapped(lay_out(row, style)), ambient)


def _unwrapped(atoms: list[Atom]) -> list[Atom]:
    """Replace each `aligned` or `gathered` that has a single row with the atoms of that row."""
    result: list[Atom] = []
    carried = 0.0
    for atom in atoms:
        atom.gap, carried, node = atom.gap + carried, 0.0, atom.node
        if isinstance(node, Table) and node.name in ("aligned", "gathered") and not atom.has_scripts:
            rows = [cells for cells in node.rows if any(cells)]
            if len(rows) <= 1:
                inner = _unwrapped(lay_out(tuple(chain(*chain(*rows))), Style.DISPLAY))
                inner[0].gap += atom.gap
                carried = inner.pop().gap
                result += inner
                continue
        result.append(atom)
    return result


def _written(atoms: list[Atom], ambient: Style, leading: Row = ()) -> Row:
    """Write atoms back as a row. `leading` is what TeX itself puts before them."""
    *inked, end = _joined(_named(atoms))
    placed: list[tuple[Atom, Node]] = []
    for style, grouped in groupby(inked, lambda atom: _own_style(atom, ambient)):
        run = list(grouped)
        if style is None:
            placed += [(atom, _node(atom, ambient)) for atom in run]
        else:
            first = Atom(EMPTY, style, run[0].gap, run[0].explicit)
            run[0].gap = run[0].explicit = 0.0
            placed.append((first, Styled(style, _written([*run, Atom(EMPTY, style)], style))))
    kinds = [kind_of(node) for node in leading] + [kind_of(node) for _, node in placed]
    gaps = automatic_gaps(kinds, [ambient] * len(kinds))[len(leading) :]
    row: list[Node] = []
    for (atom, node), automatic in zip(placed, gaps, strict=True):
        if atom.gap != automatic:
            # Space that braces took away is not worth a pile of `\!`.
            row += spell(max(atom.gap - automatic, min(atom.explicit, 0.0)), ambient)
        row.append(node)
    return (*row, *spell(end.gap, ambient)) if row or end.gap > 0 else ()


def _named(atoms: list[Atom]) -> list[Atom]:
    """Turn upright words such as `sin` into their commands."""
    result: list[Atom] = []
    start = 0
    while start < len(atoms):
        word, end = "\\", start
        while isinstance(node := atoms[end].node, Symbol) and node.font == r"\mathrm":
            if end > start and (abs(atoms[end].gap) > 0.7 or atoms[end - 1].has_scripts):
                break
            word, end = word + node.name, end + 1
        if word in symbols.FUNCTIONS and word not in (r"\limsup", r"\liminf"):
            last = atoms[end - 1]
            last.node, last.gap, last.explicit = Symbol(word), atoms[start].gap, atoms[start].explicit
            result.append(last)
        else:
            result += atoms[start : max(end, start + 1)]
        start = max(end, start + 1)
    return result


def _joined(atoms: list[Atom]) -> list[Atom]:
    """Join neighbours that have one name, and give loose scripts to the symbol that they touch."""
    result = atoms[:1]
    for atom in atoms[1:]:
        last = result[-1]
        node = None
        if not last.has_scripts and isinstance(last.node, Symbol) and isinstance(atom.node, Symbol):
            if atom.node is EMPTY and atom.has_scripts and abs(atom.gap) < 1.6 * MU[atom.style]:
                node = last.node if kind_of(last.node) in (Kind.ORD, Kind.CLOSE) else None
            elif abs(atom.explicit) < 2.1:
                node = _JOINED.get((last.node, atom.node))
        if node:
            atom.node, atom.style, atom.gap, atom.explicit = node, last.style, last.gap, last.explicit
            result.pop()
        result.append(atom)
    return result


def _own_style(atom: Atom, ambient: Style) -> Style | None:
    """The style that must be written around an atom, if it would look different without."""
    node = atom.node
    if atom.style == ambient or isinstance(node, Table):
        return None
    if isinstance(node, Command) and node.name in symbols.FRACTIONS and atom.style <= Style.TEXT:
        return None
    if isinstance(node, Symbol) and (node is EMPTY or node.name in symbols.SIZED):
        return None
    if isinstance(node, Symbol | Command) and node.name in (*symbols.LARGE_OPERATORS, symbols.ATOP, r"\sqrt"):
        return atom.style
    return None if atom.style.size == ambient.size else atom.style.size


def _node(atom: Atom, ambient: Style) -> Node:
    if not atom.has_scripts:
        return _nucleus(atom.node, atom.style, ambient)
    sup, sub = (_row(row, atom.script_style, ambient.of_scripts) or None for row in (atom.sup, atom.sub))
    if isinstance(atom.node, Group):
        row = _row(atom.node.body, atom.style, ambient)
        if len(row) != 1 or not isinstance(row[0], Symbol) or kind_of(row[0]) != Kind.OP:
            for name, script in ((r"\underset", sub), (r"\overset", sup)):
                row = (Command(name, (script, row)),) if script else row
            return row[0] if row else EMPTY
        base: Node = row[0]
    else:
        base = _nucleus(atom.node, atom.style, ambient)
    return Scripts(base, sup, sub, None if atom.limits == takes_limits(base, ambient) else atom.limits)


def _nucleus(node: Node, style: Style, ambient: Style) -> Node:
    match node:
        case Symbol() if style >= Style.SCRIPT and node.name in _IN_SCRIPTS and not node.font:
            return Symbol(_IN_SCRIPTS[node.name])
        case Command():
            return _command(node, style, ambient)
        case Table():
            return _table(node)
        case Fenced():
            body = _row(node.body, style, ambient)
            name = _MATRIX_OF.get((node.left, node.right))
            if name and len(body) == 1 and isinstance(table := body[0], Table) and _is_matrix(table):
                return Table(name, table.rows)
            return Fenced(node.left, body, node.right)
    return node


def _is_matrix(table: Table) -> bool:
    """Whether a table is a `matrix`, or the array as which a wide one is printed."""
    is_plain = set(table.columns) == {"c"} and not any(HLINE in cells[0] for cells in table.rows)
    return table.name == "matrix" or (is_plain and len(table.columns) > symbols.MATRIX_COLUMNS)


def _command(node: Command, style: Style, ambient: Style) -> Command:
    name = node.name
    if name in symbols.FRACTIONS and style != ambient:
        name, ambient = symbols.FRACTIONS[name][style], style
    if node.name in symbols.FRACTIONS or name == symbols.ATOP:
        styles = [(style.of_fraction, ambient.of_fraction)] * 2
    elif name.rstrip("[") in symbols.ALL_ARROWS:
        styles = [(style.of_scripts, ambient.of_scripts)] * 2
    elif name in (*symbols.ALL_BRACES, r"\boxed"):
        styles = [(Style.DISPLAY, Style.DISPLAY)]
    elif name == r"\cfrac":
        styles = [(Style.TEXT, Style.TEXT)] * 2
    else:
        styles = [(Style.SCRIPTSCRIPT, Style.SCRIPTSCRIPT)] * (len(node.args) - 1) + [(style, ambient)]
    args = tuple(_row(arg, *pair) for arg, pair in zip(node.args, styles, strict=False))
    if name.endswith("[") and not args[0]:
        name, args = name[:-1], args[1:]
    return Command(name, args, node.font if bold_accent_base(name, args[-1]) else "")


def _table(node: Table) -> Table:
    style, most = symbols.TABLES[node.name]
    rows = []
    for cells in node.rows:
        written = [_cell(cell, style, node.name == "aligned" and i % 2 == 1) for i, cell in enumerate(cells)]
        while len(written) > 1 and not written[-1] and "|" not in node.columns:
            written.pop()
        rows.append(tuple(written))
    while len(rows) > 1 and not any(rows[-1]):
        rows.pop()
    if max(map(len, rows)) > most:
        raise LatexError(f"too many columns in {node.name}")
    return Table.fitted(node.name, tuple(rows), node.columns)


def _cell(cell: Row, style: Style, after_empty: bool) -> Row:
    """amsmath begins every second cell of `aligned` with `{}`, so that a relation there keeps its space."""
    rules = tuple(node for node in cell if node == HLINE)
    leading = (EMPTY,) if after_empty else ()
    content = tuple(node for node in cell if node != HLINE)
    return rules + _written(_unwrapped(lay_out(leading + content, style)), style, leading)
