"""What the writers of other formats share: a row in the units that they write, and facts about those."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from string import digits

from unrender.latex import symbols
from unrender.latex.characters import character
from unrender.latex.printer import base_of, with_words
from unrender.latex.spacing import kind_of
from unrender.latex.tree import EMPTY, HLINE, PRIME, Command, Fenced, Kind, Node, Row, Scripts, Symbol, Table

NOT = r"\not"
_PAIRS = {"(": ")", "[": "]", r"\{": r"\}"}
_FENCES = {**symbols.FENCED_MATRICES, "cases": (r"\{", ".")}
_SIZE = re.compile(r"(\\[bB]igg?|\\middle)[lr]?(?![a-zA-Z])")
_BACK, _SLASH = Symbol(r"\!"), Symbol("/")


def by_command(text: str) -> dict[str, str]:
    """Words such as `leq:<=` as a table from commands to what is written for them. A bare name stands for itself."""
    return {"\\" + name: written or name for name, _, written in (pair.partition(":") for pair in text.split())}


def phrases(row: Row) -> list[Node]:
    """Words and numbers become one symbol each, and a slash through something a `\\not` command around it."""
    found: list[Node] = []
    for node in with_words(tuple(node for node in row if node != HLINE)):
        base, last = base_of(node), found[-1] if found else None
        if last == Symbol(NOT) and is_space(node):  # which only moves the slash
            continue
        if last == Symbol(NOT):
            base = Command(NOT, ((base,),))
        elif slashed := _slashed(found, base):
            base = slashed
        elif isinstance(last, Symbol) and isinstance(base, Symbol) and _continues_number(last, base):
            base = Symbol(last.name + base.name)
        else:
            found.append(node)
            continue
        found[-1] = replace(node, base=base) if isinstance(node, Scripts) else base
    return found


def _slashed(before: list[Node], node: Node) -> Command | None:
    """Physicists back up a slash over a letter: `p\\!\\!\\!/` or `/\\!\\!\\!p`. This takes the spaces off `before`."""
    if before[-2:] != [_BACK, _BACK] or node == _BACK:
        return None
    start = next((index for index in reversed(range(len(before))) if before[index] != _BACK), 0)
    letter = node if before[start] == _SLASH else before[start] if node == _SLASH else _SLASH
    if not is_term(letter):
        return None
    del before[start + 1 :]
    return Command(NOT, ((letter,),))


def _continues_number(number: Symbol, symbol: Symbol) -> bool:
    if number.font or symbol.font or number.name[0] not in digits:
        return False
    return symbol.name in digits or (symbol.name == "." and "." not in number.name)


def is_space(node: Node) -> bool:
    return isinstance(node, Symbol) and not node.font and (node.name in symbols.SPACES or node.name in symbols.QUADS)


def is_term(node: Node) -> bool:
    """Whether a node is something to calculate with, and not a sign, a space or punctuation."""
    if isinstance(base := base_of(node), Symbol):
        return kind_of(base) == Kind.ORD and not is_space(base) and text_of(base) not in ("", *"./|‖\\:")
    return kind_of(base) in (Kind.ORD, Kind.INNER)


def is_function(node: Node) -> bool:
    return isinstance(base := base_of(node), Symbol) and not base.is_text and base.name in symbols.FUNCTIONS


def is_upright(symbol: Symbol) -> bool:
    """Whether a letter must be marked as upright, where a format would slant it."""
    is_capital = "Α" <= text_of(symbol) <= "Ω" and not symbol.name.startswith(r"\var")
    return symbol.font == r"\mathrm" or (not symbol.font and (is_capital or symbol.name == r"\nabla"))


def is_large_operator(node: Node) -> bool:
    return isinstance(base := base_of(node), Symbol) and kind_of(base) == Kind.OP and not is_function(base)


def argument_end(nodes: Sequence[Node], start: int) -> int:
    """Where the argument of a function ends: after its brackets, or else after the terms that follow it."""
    end = start
    while end < len(nodes) and is_space(nodes[end]):
        end += 1
    first = end
    while end < len(nodes) and is_term(nodes[end]):
        end += 1
        if isinstance(base_of(nodes[end - 1]), Fenced):
            break
    return end if end > first else start


def is_colour(node: Node) -> bool:
    return isinstance(node, Command) and node.name.startswith("#")


def size_of(symbol: Symbol) -> str:
    """`\\big` or its kin for a delimiter of a fixed size, `\\middle` for one that stretches, and else nothing."""
    return found[1] if not symbol.is_text and (found := _SIZE.match(symbol.name)) else ""


def plain_name(symbol: Symbol) -> str:
    """A symbol's name without the size of a delimiter; that of the slash for a `\\not` that strikes out nothing."""
    if size_of(symbol):
        return _SIZE.sub("", symbol.name, 1)
    return "/" if symbol == Symbol(NOT) else symbol.name


def text_of(symbol: Symbol) -> str:
    """The characters of a symbol that is no space, without its font."""
    return symbol.name if symbol.is_text else character(plain_name(symbol))


def struck_out(command: Command) -> Symbol | None:
    """`\\not` and a symbol as one: Unicode's own character, or else the symbol's with a combining slash."""
    if command.name != NOT or not isinstance(base := command.args[0][0], Symbol) or len(text_of(base)) != 1:
        return None
    return Symbol(unicodedata.normalize("NFC", text_of(base) + "\u0338"), base.font)


def primes(node: Scripts) -> int:
    """How many primes the superscript is, or 0 if it is something else."""
    return len(node.sup) if node.sup and node.base != EMPTY and set(node.sup) == {PRIME} else 0


def _bracket_names(nodes: Sequence[Node]) -> list[str]:
    return [plain_name(base) if isinstance(base := base_of(node), Symbol) and not base.font else "" for node in nodes]


def bracket_pairs(nodes: Sequence[Node]) -> dict[int, int]:
    """For each plain opening bracket that has a match, where that is."""
    names = _bracket_names(nodes)
    pairs: dict[int, int] = {}
    opened: list[int] = []
    for index, name in enumerate(names):
        if name in _PAIRS and not isinstance(nodes[index], Scripts):
            opened.append(index)
        elif name in _PAIRS.values() and opened and _PAIRS[names[start := opened.pop()]] == name:
            pairs[start] = index
    return pairs


def bracket_depths(nodes: Sequence[Node]) -> Iterator[int | None]:
    """For each node, inside how many matched pairs of plain brackets it lies. None for a bracket with no match."""
    names, pairs = _bracket_names(nodes), bracket_pairs(nodes)
    steps = dict.fromkeys(pairs, 1) | dict.fromkeys(pairs.values(), -1)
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


def rules(table: Table) -> tuple[set[int], set[int]]:
    """How many rows lie above each horizontal rule, and how many columns left of each vertical one."""
    horizontal = {index for index, cells in enumerate(table.rows) if HLINE in cells[0]}
    return horizontal, set(accumulate(map(len, table.columns.split("|")[:-1])))


def full_rows(table: Table) -> list[list[Row]]:
    """The rows, each with a cell for every column, and without a last one that only holds rules."""
    is_rule = len(table.rows) > 1 and {node for cell in table.rows[-1] for node in cell} == {HLINE}
    width = max(map(len, table.rows))
    return [[*cells, *[()] * (width - len(cells))] for cells in table.rows[: len(table.rows) - is_rule]]


def with_rules_as_cells(table: Table) -> Table:
    """For formats whose tables have no rules: each becomes a row of dashes, or a column of bars."""
    rows, sides = full_rows(table), list(alignment(table))
    horizontal, vertical = rules(table)
    for place in sorted(horizontal, reverse=True):
        rows.insert(place, [(Symbol("┄┄", r"\text"),)] * len(sides))
    for place in sorted(vertical, reverse=True):
        sides.insert(place, "c")
        for cells in rows:
            cells.insert(place, (Symbol("│", r"\text"),))
    return Table(table.name, tuple(map(tuple, rows)), "".join(sides))
