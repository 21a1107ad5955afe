"""The tokens that the network writes: a tree in normal form, flattened.

There is about one token for each glyph. A symbol carries its font (`\\mathbf{x}`), a command its opening
brace (`\\frac{`), and `}{` and `}` end arguments. A superscript precedes its subscript, as TeX sets them.
An array's column letters follow its cells, by when the network has seen how many there are.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from functools import cache, lru_cache

from unrender.latex import symbols
from unrender.latex.tree import EMPTY, Command, Fenced, Node, Row, Scripts, Style, Styled, Symbol, Table

MAX_TOKENS = 1024  # in one formula
END = "<end>"
CLOSE, NEXT, SUP, SUB, COLUMN_SEP, ROW = "}", "}{", "^{", "_{", "&", r"\\"
LIMITS = {r"\limits": True, r"\nolimits": False}
COLUMN = "column:"
_BOLD_ACCENT = symbols.BOLD + "{"
_STYLES = {"{" + style.command: style for style in Style}
_IN_FONT = re.compile(r"(\\boldsymbol\{\\mathcal|\\[a-z]+)\{(\\[a-zA-Z]+|\\.|.)\}+")


class Role(IntEnum):  # a plain Enum is slow to hash
    SYMBOL = auto()
    SPACE = auto()
    MIDDLE = auto()
    HLINE = auto()
    LIMITS = auto()
    SUP = auto()
    SUB = auto()
    COMMAND = auto()
    STYLE = auto()
    LEFT = auto()
    RIGHT = auto()
    TABLE = auto()
    CELL = auto()
    ROW = auto()
    COLUMN = auto()
    LEVEL_ARROW = auto()
    UPRIGHT_ARROW = auto()
    ANY_ARROW = auto()
    NEXT = auto()
    CLOSE = auto()
    END = auto()


def _opener(name: str, font: str = "") -> str:
    return (_BOLD_ACCENT if font else "") + (name if name.endswith("[") else name + "{")


COMMANDS = {
    **{_opener(name): (name, "") for name in symbols.ARITY},
    **{_opener(name, symbols.BOLD): (name, symbols.BOLD) for name in symbols.ACCENTS},
}
TABLES = {rf"\begin{{{name}}}": name for name in symbols.TABLES}
BEGIN_DIAGRAM = rf"\begin{{{symbols.DIAGRAM}}}"
_ROLES = {
    END: Role.END,
    CLOSE: Role.CLOSE,
    NEXT: Role.NEXT,
    SUP: Role.SUP,
    SUB: Role.SUB,
    COLUMN_SEP: Role.CELL,
    ROW: Role.ROW,
    r"\hline": Role.HLINE,
    **dict.fromkeys([*symbols.SPACES, *symbols.QUADS], Role.SPACE),
    **dict.fromkeys(symbols.MIDDLES, Role.MIDDLE),
    **dict.fromkeys(LIMITS, Role.LIMITS),
    **dict.fromkeys(COMMANDS, Role.COMMAND),
    **dict.fromkeys(_STYLES, Role.STYLE),
    **dict.fromkeys(TABLES, Role.TABLE),
    **{r"\left" + name: Role.LEFT for name in (".", *symbols.DELIMITERS)},
    **{r"\right" + name: Role.RIGHT for name in (".", *symbols.DELIMITERS)},
    **{COLUMN + letter: Role.COLUMN for letter in "lcr|"},
    **dict.fromkeys(symbols.LEVEL_ARROWS, Role.LEVEL_ARROW),
    **dict.fromkeys(symbols.UPRIGHT_ARROWS, Role.UPRIGHT_ARROW),
    **dict.fromkeys((symbols.NO_ARROW, symbols.OTHER_ARROW), Role.ANY_ARROW),
}
_REMEMBERED = 4096  # tokens; a vocabulary has fewer
# Every vocabulary has these, so that whatever is opened can be closed. `END` is always token 0.
ESSENTIAL = [END, CLOSE, NEXT, r"\right.", COLUMN + "c"]


def role(token: str) -> Role:
    return _ROLES.get(token, Role.SYMBOL)


@lru_cache(_REMEMBERED)
def is_spacing(token: str) -> bool:
    """Whether a token does no more than move glyphs sideways."""
    return role(token) in (Role.SPACE, Role.CELL, Role.COLUMN) and token != COLUMN + "|"


def has_glyph(token: str) -> bool:
    """Whether a token stands for a mark of its own, rather than for structure or space."""
    if role(token) in (Role.LEFT, Role.RIGHT):
        return not token.endswith(".")
    if token in symbols.DIAGRAM_ARROWS:
        return token != symbols.NO_ARROW
    return role(token) in (Role.SYMBOL, Role.MIDDLE) and token != EMPTY.name


@cache
def symbol_of(token: str) -> Symbol:
    match = _IN_FONT.fullmatch(token)
    return Symbol(match[2], match[1]) if match else Symbol(token)


def to_tokens(row: Row) -> list[str]:
    return [token for node in row for token in _flattened(node)]


def _flattened(node: Node) -> Iterator[str]:
    match node:
        case Symbol():
            yield str(node)
        case Scripts():
            yield from _flattened(node.base)
            yield from (token for token, limits in LIMITS.items() if limits is node.limits)
            for opener, script in ((SUP, node.sup), (SUB, node.sub)):
                if script:
                    yield from (opener, *to_tokens(script), CLOSE)
        case Command():
            for index, arg in enumerate(node.args):
                yield from (NEXT if index else _opener(node.name, node.font), *to_tokens(arg))
            yield CLOSE
        case Styled() if node.style is not None:
            yield from ("{" + node.style.command, *to_tokens(node.body), CLOSE)
        case Fenced():
            yield from (r"\left" + node.left, *to_tokens(node.body), r"\right" + node.right)
        case Table():
            for index, cells in enumerate(node.rows):
                yield ROW if index else rf"\begin{{{node.name}}}"
                for column, cell in enumerate(cells):
                    yield from [COLUMN_SEP] * bool(column) + to_tokens(cell)
            if node.name == "array":
                yield from (NEXT, *(COLUMN + letter for letter in node.columns))
            yield CLOSE
        case _:
            raise TypeError(f"not in normal form: {node}")


def from_tokens(tokens: Sequence[str]) -> Row:
    """The tree of a sequence that the grammar accepts."""
    return _row(iter(tokens))[0]


def _row(tokens: Iterator[str]) -> tuple[Row, str]:
    """A row, and the token that ended it."""
    nodes: list[Node] = []
    for token in tokens:
        match role(token):
            case Role.SYMBOL | Role.SPACE | Role.MIDDLE | Role.HLINE:
                nodes.append(symbol_of(token))
            case Role.LEVEL_ARROW | Role.UPRIGHT_ARROW | Role.ANY_ARROW:
                nodes.append(Symbol(token))
            case Role.LIMITS:
                nodes.append(Scripts(nodes.pop(), limits=LIMITS[token]))
            case Role.SUP | Role.SUB:
                base, script = nodes.pop(), _row(tokens)[0]
                old = base if isinstance(base, Scripts) else Scripts(base)
                nodes.append(replace(old, sup=script) if token == SUP else replace(old, sub=script))
            case Role.COMMAND:
                name, font = COMMANDS[token]
                nodes.append(Command(name, tuple(_row(tokens)[0] for _ in range(symbols.ARITY[name])), font))
            case Role.STYLE:
                nodes.append(Styled(_STYLES[token], _row(tokens)[0]))
            case Role.LEFT:
                body, right = _row(tokens)
                nodes.append(Fenced(token.removeprefix(r"\left"), body, right.removeprefix(r"\right")))
            case Role.TABLE:
                nodes.append(_table(TABLES[token], tokens))
            case _:
                return tuple(nodes), token
    return tuple(nodes), END


def _table(name: str, tokens: Iterator[str]) -> Table:
    rows: list[list[Row]] = []
    ender = ROW
    while ender in (ROW, COLUMN_SEP):
        if ender == ROW:
            rows.append([])
        cell, ender = _row(tokens)
        rows[-1].append(cell)
    columns = "".join(token.removeprefix(COLUMN) for token in iter(tokens.__next__, CLOSE)) if ender == NEXT else ""
    return Table.fitted(name, tuple(map(tuple, rows)), columns)
