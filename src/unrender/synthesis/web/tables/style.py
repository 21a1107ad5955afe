"""A random look for a table: its rules, shading, spacing, alignment and type, as CSS.

Selectors are relative to the table.
Cells have the classes `cN` (they start in column N), `wide` and `high` (they span),
`foot` (they end the heading) and `end` (they reach the right edge).
"""

from random import Random

from unrender.synthesis.web.styles import MONO
from unrender.synthesis.web.tables.grid import LEAST_WRAPPED_EM, Grid

RULES = {"grid": 27, "rows": 14, "booktabs": 24, "head": 7, "columns": 6, "frame": 3, "none": 11, "tiles": 4}
# Any other look that a grid asks for leaves the rules to chance.
USUAL_RULES = {"booktabs": ["booktabs"], "grid": ["grid"], "ledger": ["ledger"], "typed": ["none", "head"]}
LEAST_PADDING_EM = 0.25
TYPED_BAR = "position:absolute;right:-.3em;font:normal 1em/1.2 'Liberation Mono'"
CELLS = ":is(td,th)"
FIXED = """&{border-collapse:collapse;box-sizing:border-box;text-indent:0;hyphens:manual}
.item{padding-left:1em;text-indent:-1em;text-align:left} sup,sub{line-height:0;font-size:.7em}
sup{vertical-align:.5em} sub{vertical-align:-.22em}
.turned>span{display:inline-block;writing-mode:vertical-rl;rotate:180deg;white-space:nowrap}
.apart{display:flex;justify-content:space-between;gap:.4em}
td:has(>.leader){overflow:hidden} .leader::after{content:"";display:inline-block;width:90em;margin:0 -90.3em 0 .3em;
border-bottom:.13em dotted}"""


class Style:
    """`css` is the style sheet, for nesting in the table's own selector."""

    def __init__(self, rng: Random, grid: Grid, width_em: float) -> None:
        self.rng, self.grid = rng, grid
        self.hue = rng.choice([210, 210, 220, 200, rng.randrange(360), rng.randrange(360)])
        self.saturation = rng.choice([0, 0, 35, 60, 80])
        self.rules = rng.choices(list(RULES), list(RULES.values()))[0]
        if grid.look in USUAL_RULES and rng.random() < 0.55:
            self.rules = rng.choice(USUAL_RULES[grid.look])
        self.rules = {"own": "own", "form": "grid", "merged": "grid"}.get(grid.look, self.rules)
        has_row_spans = any(row.cells[0].rows > 1 for row in grid.body)
        self.zebra = self.rules != "own" and not has_row_spans and rng.random() < 0.14
        self.rows_parted = self.zebra or grid.ruled or self.rules in ("grid", "rows", "tiles")
        self.groups_ruled = self.rules in ("booktabs", "columns") and rng.random() < (0.65 if has_row_spans else 0.35)
        self.css = "".join([FIXED, *self._layout(width_em), *self._lines(), *self._shading(), *self._type()])

    def _colour(self, least: int, most: int) -> str:
        return f"hsl({self.hue} {self.saturation}% {self.rng.randint(least, most)}%)"

    def _layout(self, width_em: float) -> list[str]:
        rng, grid = self.rng, self.grid
        least, most = grid.widths
        count = len(least)
        # Unruled columns need a gap that is clearly wider than a space.
        side = rng.choice([0.25, 0.3, 0.4, 0.5, 0.6, 0.9, 1.3]) + (0 if self.rules in ("grid", "columns") else 0.12)
        side = max(side, 0.6) if grid.look == "typed" else side
        side = max(LEAST_PADDING_EM, min(side, (width_em - sum(least)) / count / 2))
        narrowest, widest = sum(least) + 2 * side * count, sum(most) + 2 * side * count
        width = rng.choice(["100%", "100%", "auto", "auto", f"{narrowest + rng.random() * (widest - narrowest):.1f}em"])
        if width == "100%" and widest * 3 < width_em and rng.random() < 0.7:
            width = f"{widest * rng.uniform(1, 2):.1f}em"
        above = rng.choice([0, 0, 0.05, 0.05, 0.1, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6])
        above = min(above, 0.15) if self.rules == "own" else above
        valign = rng.choice(["top", "top", "top", "middle", "middle", "bottom" if rng.random() < 0.3 else "top"])
        hanging = rng.random() < (0.05 if self.rows_parted else 0.35)
        if not self.rows_parted:
            # Wrapped lines must not pass for rows: a gap, a hanging indent, or a column of single lines parts them.
            valign = "bottom" if self.rules == "ledger" else "top" if rng.random() < 0.8 else valign
            anchored = valign != "middle" and any(kind not in LEAST_WRAPPED_EM for kind in grid.kinds)
            if grid.has_stacked_cells:
                above = max(above, 0.33)
            elif not anchored and not (hanging and valign == "top"):
                above = max(above, 0.2)
        if grid.look == "tall":
            above, valign = max(above, 0.25), "middle"
        elif grid.look == "ledger" and rng.random() < 0.8:
            valign = "bottom"
        # A label in the middle of its rows does not show where they start, unless rules do.
        spans = rng.choice(["top", "middle"]) if self.rows_parted or self.groups_ruled else "top"
        css = [
            f".next{{margin-top:{0.35 if self.rows_parted else 0}em}}",
            f"&{{width:{width};max-width:100%;line-height:{rng.uniform(1.08, 1.35):.2f}}}",
            f"{CELLS}{{padding:{above}em {side:.2f}em;vertical-align:{valign}}}",
            f"th{{padding-block:{above + rng.choice([0, 0.1, 0.25]):.2f}em}}",
            f"th{{vertical-align:{rng.choice(['top', 'middle', 'middle', 'bottom', 'bottom'])}}}",
            f"th.wide{{vertical-align:bottom}} td.high{{vertical-align:{'middle' if self.rules == 'own' else spans}}}",
            *self._alignment(side, hanging),
        ]
        if (self.rows_parted or above >= 0.2) and self.rules != "own" and rng.random() < 0.35:
            css.append(
                f"{CELLS}{{text-transform:{rng.choice(['capitalize', 'capitalize', 'lowercase', 'uppercase'])}}}"
            )
        if not self.rows_parted:
            css.append(f":is(.section,.group) td{{padding-top:{above + rng.choice([0, 0, 0.3, 0.7]):.2f}em}}")
            css.append(".follows td{padding-top:0}")
        if grid.look == "form":
            css.append(f"td{{height:{rng.uniform(1.2, 3):.1f}em}}")
        return css

    def _alignment(self, side: float, hanging: bool) -> list[str]:
        rng, grid = self.rng, self.grid
        numbers = "right" if grid.look == "ledger" else rng.choice(["left", "center", "center", "right", "right"])
        words = "left" if hanging else rng.choice(["left", "left", "left", "center"])
        stubs = "left" if any(row.cells[0].role == "indent" for row in grid.body) or grid.look == "ledger" else words
        prose = rng.choice([words, "left", "justify"])
        by_kind = {"number": numbers, "mark": "center", "stub": stubs, "prose": prose}
        if words == "left" and not hanging and rng.random() < 0.2:  # as TeX sets a narrow column
            by_kind |= dict.fromkeys(("stub", "text", "prose"), "justify")
        centred_head = not grid.aligns and rng.random() < 0.35
        css = []
        for at, kind in enumerate(grid.kinds):
            align = grid.aligns[at] if grid.aligns else by_kind.get(kind, words)
            head = "center" if centred_head and (at or self.rules == "grid") else align.replace("justify", "left")
            wrap = f"min-width:{grid.widths[0][at] * 0.9:.1f}em" if kind in LEAST_WRAPPED_EM else "white-space:nowrap"
            if hanging and kind in LEAST_WRAPPED_EM:
                wrap += f";padding-left:{side + 0.8:.2f}em;text-indent:-.8em"
            css.append(f"td.c{at}{{text-align:{align};{wrap}}} th.c{at}{{text-align:{head}}}")
        css += [
            f"td.indent{{padding-left:{side + 0.8 * hanging + rng.choice([0.6, 1, 1.5]):.2f}em}}",
            f"th.wide{{text-align:{'left' if numbers == 'left' and rng.random() < 0.7 else 'center'}}}",
            f"td.wide{{white-space:normal}} .section td{{text-align:{rng.choice(['left'] * 7 + ['center'])}}}",
            *(f"{CELLS}.{align}{{text-align:{align}}}" for align in ("left", "center", "right")),
            "th.turned{text-align:center;vertical-align:bottom}",
        ]
        return css

    def _lines(self) -> list[str]:
        rng, rules = self.rng, self.rules
        ink = rng.choice(["#000"] * 5 + [self._colour(20, 45), self._colour(55, 82)])
        weight = rng.choice([1, 1, 1, 1, 2])
        thin = f"{weight}px solid {ink}"
        strong = rng.choice([thin, thin, thin, f"2px solid {ink}", f"2px solid {ink}", f"3px double {ink}"])
        inner = rng.choice(
            [thin] * 5 + [f"1px solid {self._colour(65, 85)}"] * 2 + [f"1px {rng.choice(['dotted', 'dashed'])} {ink}"]
        )
        under_head = f".foot{{border-bottom:{rng.choice([thin, thin, strong])}}}"
        trimmed = (
            "{position:relative;&::after{content:'';position:absolute;inset:auto .35em 0;" + f"border-top:{thin}}}}}"
        )
        spanners = "th.wide:not(.foot)" + rng.choice([trimmed, trimmed, f"{{border-bottom:{thin}}}"])
        groups = f":is(.group,.section) td{{border-top:{inner}}}" if self.groups_ruled else ""
        frame = f"&{{border:{strong}}}"
        if rules == "head" and self.grid.look == "typed":
            under_head = ".foot" + trimmed.replace("solid", "dashed")
        css = {
            "grid": [
                f"{CELLS}{{border:{inner}}}",
                under_head,
                rng.choice([frame] * 5 + ["", "&{border-inline:hidden}"]),
            ],
            "rows": [
                f"td{{border-block:{inner}}}",
                under_head,
                spanners,
                rng.choice([frame, "", f"&{{border-block:{strong}}}"]),
            ],
            "booktabs": [f"&{{border-block:{strong}}}", under_head, spanners, groups],
            "head": [under_head, spanners, rng.choice(["", f"&{{border-bottom:{thin}}}"])],
            "columns": [
                f"{CELLS}:not(.end){{border-right:{thin}}} th{{border-bottom:{thin}}}",
                groups,
                rng.choice([frame, frame, ""]),
            ],
            "frame": [frame, rng.choice(["", under_head]), spanners],
            "none": [spanners],
            "tiles": [f"{CELLS}{{border:{rng.randint(1, 3)}px solid #fff}} td{{background:{self._colour(84, 93)}}}"],
            "ledger": ["th:not(.c0)" + trimmed],
            "own": [f"&{{--rule:1px solid #000;--heavy:{rng.choice([1, 2, 2])}px solid #000}}", f".trimmed{trimmed}"],
        }[rules]
        if self.grid.look == "typed" and rules in ("none", "head") and rng.random() < 0.35:
            css.append(f"{CELLS}:not(.end){{position:relative;&::before{{content:'{rng.choice('||:')}';{TYPED_BAR}}}}}")
        if rules not in ("grid", "tiles", "rows"):
            css.append(":is(.sum,.total)" + trimmed.replace("auto .35em 0", "0 .35em auto"))
            css.append(f".total{{border-bottom:3px double {ink}}}")
        return css

    def _shading(self) -> list[str]:
        rng, css = self.rng, []
        if self.rules == "own":
            return []
        if self.zebra:
            css.append(f"tbody tr:nth-child({rng.choice(['odd', 'even'])}) td{{background:{self._colour(82, 95)}}}")
        luck = rng.random() * (0.45 if self.zebra or self.rules == "tiles" else 1 if self.rows_parted else 3)
        if luck < 0.22:
            css.append(f"th{{background:{self._colour(12, 42)};color:#fff}}")
        elif luck < 0.5:
            css.append(f"th{{background:{self._colour(72, 92)}}}")
        if luck < 0.5 and rng.random() < 0.6:
            css.append(f"tbody tr.section td{{background:{self._colour(75, 92)}}}")
        if rng.random() < 0.08:
            column = rng.choice([0, rng.randrange(len(self.grid.kinds))])
            css.append(f"td.c{column}{{background:{self._colour(80, 94)}}}")
        elif rng.random() < 0.04:
            css.append(f"td{{background:{self._colour(85, 96)}}}")
        return css

    def _type(self) -> list[str]:
        rng, bold, italic = self.rng, "font-weight:bold", "font-style:italic"
        if self.rules == "own":
            return ["th{font-weight:normal}"]
        head = rng.choice([bold] * 8 + [""] * 5 + [italic, "text-transform:uppercase;font-size:.85em"])
        css = [
            f"th{{font-weight:normal;{rng.choice(['', '', 'text-transform:capitalize;'])}{head}}}",
            ".tex{text-transform:none}",
            f".section td{{{rng.choice([bold, bold, italic, '', f'{bold};{italic}'])}}}",
            f".last td{{{rng.choice([bold, ''])}}}",
            f"td.c0{{{rng.choice([bold, bold, italic] + [''] * 14)}}}",
        ]
        if self.grid.look == "typed":
            css.append(f"&{{font-family:'{rng.choice(MONO)}'}}")
        return css
