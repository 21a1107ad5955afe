"""KaTeX's environments, as the tables of the normal form."""

from collections.abc import Sequence

from unrender.latex import symbols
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


def arrow_as_cell(sign: str, first: list[str], second: list[str]) -> list[str]:
    """An arrow of `CD`, in an array whose objects and arrows have a column each."""
    if sign in _SIDEWAYS:
        return ["&", _SIDEWAYS[sign], "[", *second, "]", *first, "&"]
    small = r"\scriptstyle"
    return ["{", small, *first, "}", r"\Big", _UPRIGHT[sign], "{", small, *second, "}", "&", "&"]
