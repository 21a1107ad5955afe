"""KaTeX's environments, as the tables of the normal form."""

from collections.abc import Sequence

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.stream import Stream
from unrender.latex.tree import HLINE, Fenced, Node, Row, Style, Styled, Table

# Those in which each line can have its own `\tag`.
NUMBERED = {
    **dict.fromkeys(("align", "alignat", "flalign"), "aligned"),
    **dict.fromkeys(("gather", "multline", "equation"), "gathered"),
}
NAMES = {
    **{name: name for name in symbols.TABLES},
    **NUMBERED,
    **dict.fromkeys(("split", "alignedat"), "aligned"),
    **dict.fromkeys(("dcases", "rcases", "drcases"), "cases"),
    **dict.fromkeys(("darray", "CD"), "array"),
    "subarray": "substack",
}
_IN_DISPLAY_STYLE = ("darray", "dcases", "drcases", "CD")
_SIDEWAYS = {">": r"\xrightarrow", "<": r"\xleftarrow", "=": r"\xlongequal"}
_UPRIGHT = {"V": r"\downarrow", "A": r"\uparrow", "|": r"\|", ".": "."}


def table(written: str, rows: Sequence[Sequence[Row]], columns: str = "") -> Node:
    """A table that the normal form has no such environment for is an `array`, with its delimiters around it."""
    name, width = NAMES[written], max(map(len, rows))
    style, most = symbols.TABLES[name]
    has_rules = any(HLINE in cells[0] for cells in rows)
    is_array = name == "array" or bool(columns) or width > most or has_rules or "rcases" in written
    style = Style.DISPLAY if written in _IN_DISPLAY_STYLE else style
    if style != symbols.TABLES["array" if is_array else name][0]:
        rows = [[_styled(cell, style) for cell in cells] for cells in rows]
    if not is_array:
        return Table(name, tuple(map(tuple, rows)))
    array = Table("array", tuple(map(tuple, rows)), columns or {"aligned": "rl", "cases": "l"}.get(name, "c") * width)
    fences = (".", r"\}") if "rcases" in written else (r"\{", ".") if name == "cases" else None
    left, right = fences or symbols.FENCED_MATRICES.get(name, (".", "."))
    return Fenced(left, (array,), right)


def _styled(cell: Row, style: Style) -> Row:
    rules = cell.count(HLINE)
    return (*cell[:rules], Styled(style, cell[rules:]))


def diagram_cells(stream: Stream) -> list[str]:
    """The body of a `CD` environment, as that of an array whose objects and arrows have a column each."""
    tokens: list[str] = []
    depth = 0
    while (token := stream.next_raw()) != r"\end" or depth:
        if not token:
            raise LatexError(r"missing \end")
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        tokens += _arrow(stream) if token == "@" and not depth else [token]
    return [*tokens, token]


def _arrow(stream: Stream) -> list[str]:
    sign = stream.next()
    first, second = (["{", *(stream.until(sign) if sign in ("<", ">", "V", "A") else ()), "}"] for _ in range(2))
    if sign in _SIDEWAYS:
        return ["&", _SIDEWAYS[sign], "[", *second, "]", *first, "&"]
    if sign not in _UPRIGHT:
        raise LatexError(f"unsupported arrow: @{sign}")
    small = r"\scriptstyle"
    return ["{", small, *first, "}", r"\Big", _UPRIGHT[sign], "{", small, *second, "}", "&", "&"]
