"""Tables in the looks that word processors offer."""

import html
import re

from unrender.synthesis.web.tables.grid import BREAK, Cell, Grid
from unrender.synthesis.writer.script import Script, Settings, element

_MARKUP = re.compile(r"<[^>]*>|\\[a-zA-Z]+|\\.|[{}^_]")
_RULES = {"grid": 11, "rows": 3, "three": 4, "columns": 1, "none": 1}
_HEAD_SHADES = ("", "", "", "#d9d9d9", "#deeaf6", "#4472c4", "#404040")
_DARK = _HEAD_SHADES[-2:]


def table(script: Script) -> str:
    """Its columns are equal, or as wide as their content asks."""
    rng = script.rng
    size = script.size * rng.choice((1, 1, 0.9, 0.8))
    grid = script.material.tables.grid(rng, script.width / size, rng.choice((4, 6, 9, 14, 22, 40)))
    least, most = grid.widths
    share = rng.choice((0, 0.5, 1))
    widths = [low + share * (high - low) + 1.2 for low, high in zip(least, most, strict=True)]
    if max(least) * len(least) * size < script.width and rng.random() < 0.4:
        widths = [max(widths)] * len(widths)
    total = script.width if rng.random() < 0.6 else min(sum(widths) * size, script.width)
    columns = ""
    for width in widths:
        inside = element(
            "style:table-column-properties", {"style:column-width": f"{total * width / sum(widths):.1f}pt"}
        )
        columns += element("table:table-column", {"table:style-name": script.style("table-column", inside)})
    settings = {"style:width": f"{total:.1f}pt", "table:align": rng.choice(("left", "center"))}
    settings |= {"table:border-model": "collapsing", "fo:margin-bottom": f"{rng.uniform(4, 16):.0f}pt"}
    rows, heads = _rows(script, grid, size), len(grid.head)
    head = element("table:table-header-rows", inside="".join(rows[:heads])) if heads else ""
    style = script.style("table", element("style:table-properties", settings))
    return element("table:table", {"table:style-name": style}, columns + head + "".join(rows[heads:]))


def _rows(script: Script, grid: Grid, size: float) -> list[str]:
    rng, heads, number = script.rng, len(grid.head), len(script.parts)
    height = heads + len(grid.body)
    rules = "grid" if grid.has_stacked_cells else rng.choices(list(_RULES), list(_RULES.values()))[0]
    line, shade = f"0.5pt solid {rng.choice(('#000000', '#000000', '#a0a0a0'))}", rng.choice(_HEAD_SHADES)
    band, weight = rng.choice(("", "", "", "", "#f2f2f2")), rng.choice(("bold", "bold", "normal"))
    box = {"fo:padding-left": "5pt", "fo:padding-right": "5pt", "fo:padding-top": f"{rng.choice((0, 0, 1, 3))}pt"}
    box |= {"style:vertical-align": rng.choice(("top", "top", "middle", "bottom"))}
    look = {
        "fo:margin-bottom": f"{rng.choice((0, 0, 2, 8))}pt",
        "fo:line-height": rng.choice(("100%",) * 3 + ("150%",)),
    }
    of_numbers, of_heads = rng.choice(("start", "center", "center", "end")), rng.choice(("", "center"))
    cells = [[element("table:covered-table-cell")] * len(grid.kinds) for _ in range(height)]
    for top, left, cell in grid.placed():
        is_head, bottom = top < heads, top + cell.rows
        sides = {
            "top": rules in ("grid", "rows") or (rules != "none" and top in (0, heads)),
            "bottom": rules != "none" and (bottom == height or (is_head and cell.columns > 1)),
        } | dict.fromkeys(("left", "right"), rules in ("grid", "columns"))
        own = box | {f"fo:border-{side}": line for side, is_ruled in sides.items() if is_ruled}
        own["fo:background-color"] = (shade if is_head else band * (top % 2)) or "transparent"
        font = {"fo:font-size": f"{size:.1f}pt", "fo:font-weight": weight if is_head else "normal"}
        font["fo:color"] = "#ffffff" if is_head and shade in _DARK else "#000000"
        align = of_heads * is_head or (of_numbers if grid.kinds[left] in ("number", "mark") else "start")
        place = {"row": top, "column": left, "row_span": cell.rows, "column_span": cell.columns}
        block = script.block("table", table=number, is_header=is_head, **place)
        inside = "".join(script.paragraph(block, text, look | {"fo:text-align": align}, font) for text in _lines(cell))
        cells[top][left] = _cell(script, cell, own, inside)
    return [element("table:table-row", inside="".join(row)) for row in cells]


def _cell(script: Script, cell: Cell, box: Settings, inside: str) -> str:
    spans = {"table:number-rows-spanned": str(cell.rows), "table:number-columns-spanned": str(cell.columns)}
    style = script.style("table-cell", element("style:table-cell-properties", box))
    return element("table:table-cell", spans | {"table:style-name": style}, inside)


def _lines(cell: Cell) -> list[str]:
    lines = [html.escape(html.unescape(_MARKUP.sub("", line))) for line in BREAK.split(cell.html)]
    return [line for line in lines if line.strip()] or [""]
