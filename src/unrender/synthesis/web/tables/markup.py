"""A grid as an HTML table."""

import re
from random import Random

from unrender.synthesis.web.tables.grid import Cell, Grid, printed_lines
from unrender.synthesis.web.tables.style import Style

WHOLE_PART = re.compile(r"[^.<\s]*\d(?![\d,])|[−-]?(?=\.\d)")
DECIMAL_SHARE = 0.2


def markup(rng: Random, grid: Grid, width_em: float) -> str:
    """The table in a random style, with its style sheet inside it."""
    name = f"t{rng.getrandbits(40):x}"
    css = Style(rng, grid, width_em).css
    if grid.look not in ("own", "ledger") and rng.random() < DECIMAL_SHARE:
        _align_decimals(grid)
    rows, heads = grid.head + grid.body, len(grid.head)
    cells: list[list[str]] = [[] for _ in rows]
    for top, left, cell in grid.placed():
        tag, classes, more = "th" if top < heads else "td", f"c{left} {cell.role}", ""
        if cell.columns > 1:
            classes, more = f"{classes} wide", f' colspan="{cell.columns}"'
        if cell.rows > 1:
            classes, more = f"{classes} high", f'{more} rowspan="{cell.rows}"'
        if top + cell.rows == heads:
            classes += " foot"
        if left + cell.columns == len(grid.kinds):
            classes += " end"
        if cell.css:
            more += f' style="{cell.css}"'
        cells[top].append(f'<{tag} class="{classes}"{more}>{cell.html}</{tag}>')
    lines = [f'<tr class="{row.role}">{"".join(own)}</tr>' for row, own in zip(rows, cells, strict=True)]
    head = f"<thead>{''.join(lines[:heads])}</thead>" if heads else ""
    return f'<table id="{name}"><style>#{name}{{{css}}}</style>{head}<tbody>{"".join(lines[heads:])}</tbody></table>'


def _align_decimals(grid: Grid) -> None:
    """Pad the numbers of each column on both sides, so that their units stand under each other."""
    columns: dict[int, list[tuple[Cell, int, int]]] = {}
    for top, left, cell in grid.placed():
        if top >= len(grid.head) and grid.kinds[left] == "number" and (whole := WHOLE_PART.match(cell.html)):
            columns.setdefault(left, []).append((cell, whole.end(), len(printed_lines(cell.html)[0]) - whole.end()))
    for numbers in columns.values():
        if any("<br>" in cell.html for cell, _, _ in numbers):
            continue
        most_before, most_after = max(number[1] for number in numbers), max(number[2] for number in numbers)
        for cell, before, after in numbers:
            if (before, after) != (most_before, most_after):
                cell.html = (
                    f'<span style="padding:0 {most_after - after}ch 0 {most_before - before}ch">{cell.html}</span>'
                )
