"""The parse tree of a formula."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum


class Kind(IntEnum):
    """TeX's atom classes, which decide the space between neighbours."""

    ORD = 0
    OP = 1
    BIN = 2
    REL = 3
    OPEN = 4
    CLOSE = 5
    PUNCT = 6
    INNER = 7


class Style(IntEnum):
    DISPLAY = 0
    TEXT = 1
    SCRIPT = 2
    SCRIPTSCRIPT = 3

    @property
    def size(self) -> Style:
        """Display and text style share one type size."""
        return max(self, Style.TEXT)

    @property
    def of_scripts(self) -> Style:
        return Style.SCRIPT if self <= Style.TEXT else Style.SCRIPTSCRIPT

    @property
    def of_fraction(self) -> Style:
        return Style.TEXT if self == Style.DISPLAY else self.of_scripts

    @property
    def command(self) -> str:
        return f"\\{self.name.lower()}style"


@dataclass(frozen=True, slots=True)
class Symbol:
    """Something without parts, such as `x`, `\\sin` or `\\bigl(`. `font` is a command like `\\mathbf`."""

    name: str
    font: str = ""

    @property
    def is_text(self) -> bool:
        return self.font.startswith(r"\text")

    def __str__(self) -> str:
        return f"{self.font}{{{self.name}}}" + "}" * self.font.count("{") if self.font else self.name


@dataclass(frozen=True, slots=True)
class Space:
    """Explicit space. Maths units shrink in scripts; points do not."""

    mu: float = 0.0
    points: float = 0.0


@dataclass(frozen=True, slots=True)
class Group:
    """Braces, or a class command like `\\mathrel`. `limits` is the default of an operator group."""

    body: Row
    kind: Kind = Kind.ORD
    limits: bool = False


@dataclass(frozen=True, slots=True)
class Styled:
    """Material in another style. `None` is the style of `\\text`: the size around it, never display."""

    style: Style | None
    body: Row


@dataclass(frozen=True, slots=True)
class Command:
    """A command with arguments. A name that ends in `[` has an optional argument first."""

    name: str
    args: tuple[Row, ...]
    font: str = ""


@dataclass(frozen=True, slots=True)
class Scripts:
    """A base with scripts. `limits` is set by `\\limits` and `\\nolimits`."""

    base: Node
    sup: Row | None = None
    sub: Row | None = None
    limits: bool | None = None


@dataclass(frozen=True, slots=True)
class Fenced:
    left: str
    body: Row
    right: str


@dataclass(frozen=True, slots=True)
class Table:
    """An environment of rows and cells. Only `array` has `columns`, a string of `l`, `c`, `r` and `|`."""

    name: str
    rows: tuple[tuple[Row, ...], ...]
    columns: str = ""

    @classmethod
    def fitted(cls, name: str, rows: tuple[tuple[Row, ...], ...], columns: str) -> Table:
        """A table whose column letters are cut or extended to suit its widest row."""
        if name != "array":
            return cls(name, rows)
        width = max(map(len, rows))
        letters = [index for index, letter in enumerate(columns) if letter != "|"]
        fitted = columns[: letters[width]] if len(letters) > width else columns + "c" * (width - len(letters))
        return cls(name, rows, fitted)


Node = Symbol | Space | Group | Styled | Command | Scripts | Fenced | Table
Row = tuple[Node, ...]

EMPTY = Symbol("{}")
HLINE = Symbol(r"\hline")
PRIME = Symbol(r"\prime")
