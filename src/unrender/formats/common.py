"""What the writers of other formats share: a row in the units that they write, and facts about those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import digits

from unrender.latex import symbols
from unrender.latex.printer import base_of, with_words
from unrender.latex.tokens import Role, role
from unrender.latex.tree import EMPTY, HLINE, PRIME, Command, Fenced, Node, Row, Scripts, Symbol, Table

NOT = r"\not"
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_FENCES = {**symbols.FENCED_MATRICES, "cases": (r"\{", ".")}
_SIZE = re.compile(r"\\([bB]igg?[lr]?|middle)")


def phrases(row: Row) -> list[Node]:
    """Words and numbers become one symbol each, and `\\not` a command around what it strikes out."""
    found: list[Node] = []
    for node in with_words(tuple(node for node in row if node != HLINE)):
        base, last = base_of(node), found[-1] if found else None
        if last == Symbol(NOT) and not is_space(base):
            base = Command(NOT, ((base,),))
        elif isinstance(last, Symbol) and isinstance(base, Symbol) and _continues_number(last, base):
            base = Symbol(last.name + base.name)
        else:
            found.append(node)
            continue
        found[-1] = replace(node, base=base) if isinstance(node, Scripts) else base
    return found


def _continues_number(number: Symbol, symbol: Symbol) -> bool:
    if number.font or symbol.font or number.name[0] not in digits:
        return False
    return symbol.name in digits or (symbol.name == "." and "." not in number.name)


def is_space(node: Node) -> bool:
    return isinstance(node, Symbol) and role(node.name) == Role.SPACE


def plain_name(symbol: Symbol) -> str:
    """A symbol's name without the size of a delimiter; that of the slash for a `\\not` that strikes out nothing."""
    if symbol.name in symbols.SIZED or symbol.name in symbols.MIDDLES:
        return _SIZE.sub("", symbol.name, 1)
    return "/" if symbol.name == NOT else symbol.name


def primes(node: Scripts) -> int:
    """How many primes the superscript is, or 0 if it is something else."""
    return len(node.sup) if node.sup and node.base != EMPTY and set(node.sup) == {PRIME} else 0


def bracket_depths(nodes: Sequence[Node]) -> Iterator[int | None]:
    """For each node, inside how many matched pairs of plain brackets it lies. None for a bracket with no match."""
    names = [plain_name(base) if isinstance(base := base_of(node), Symbol) and not base.font else "" for node in nodes]
    steps: dict[int, int] = {}
    opened: list[int] = []
    for index, name in enumerate(names):
        if name in _PAIRS and not isinstance(nodes[index], Scripts):
            opened.append(index)
        elif name in _PAIRS.values() and opened and _PAIRS[names[start := opened.pop()]] == name:
            steps |= {start: 1, index: -1}
    depth = 0
    for index, name in enumerate(names):
        depth += steps.get(index, 0)
        yield None if index not in steps and (name in _PAIRS or name in _PAIRS.values()) else depth


def with_brackets_as_fences(row: Row) -> Row:
    """Each outermost pair of plain brackets becomes one node, which takes the scripts of its closing bracket."""
    found: list[Node] = []
    start = None
    for index, (node, depth) in enumerate(zip(row, bracket_depths(row), strict=True)):
        if start is None and depth:
            start = index
        elif start is None:
            found.append(node)
        elif depth == 0:
            left, right = (plain_name(end) for end in (row[start], base_of(node)) if isinstance(end, Symbol))
            pair, start = Fenced(left, row[start + 1 : index], right), None
            found.append(replace(node, base=pair) if isinstance(node, Scripts) else pair)
    return tuple(found)


def fenced(table: Table) -> Fenced | None:
    """A matrix or `cases` as its delimiters around a bare table."""
    if table.name not in _FENCES:
        return None
    left, right = _FENCES[table.name]
    return Fenced(left, (Table("array", table.rows, alignment(table)),), right)


def alignment(table: Table) -> str:
    """`l`, `c` or `r` for each column."""
    width = max(map(len, table.rows))
    return (table.columns.replace("|", "") or {"aligned": "rl", "cases": "l"}.get(table.name, "c") * width)[:width]


def full_rows(table: Table) -> list[list[Row]]:
    """The rows, each with a cell for every column, and without a last one that only holds a rule."""
    rows = table.rows[:-1] if len(table.rows) > 1 and table.rows[-1] == ((HLINE,),) else table.rows
    width = max(map(len, rows))
    return [[*cells, *[()] * (width - len(cells))] for cells in rows]
