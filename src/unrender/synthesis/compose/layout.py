"""Lay a formula's tree out in a house style. It follows TeX's rules, with the style's lengths. They are in ems."""

import random
import re
from itertools import accumulate

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.atoms import takes_limits
from unrender.latex.languages import is_cjk
from unrender.latex.spacing import MU, automatic_gaps, kind_of
from unrender.latex.tree import EMPTY, HLINE, Command, Fenced, Kind, Node, Row, Scripts, Style, Styled, Symbol, Table
from unrender.synthesis.compose import marks, proofs
from unrender.synthesis.compose.boxes import (
    Box,
    Placed,
    Stroke,
    above,
    anchored,
    bar,
    below,
    beside,
    centred,
    group,
    moved_down,
    stroked,
)
from unrender.synthesis.compose.house_style import HouseStyle
from unrender.synthesis.compose.sorts import AXIS, Sorts

_SPACES = {name: mu / 18 for name, mu in symbols.SPACES.items()} | symbols.QUADS
_ARC = (Symbol(r"\frown"),)
_PIECE_FRACTION = re.compile(r"-?[1-7]/[2-8]")
_SIZED = {
    symbols.sized(size, name): (name, height)
    for size, height in zip(symbols.BIG_SIZES, (1.2, 1.8, 2.4, 3.0), strict=True)
    for name in symbols.DELIMITERS
} | {name: (name.removeprefix(r"\middle"), 2.0) for name in symbols.MIDDLES}


def _is_chinese(node: Node) -> bool:
    return isinstance(node, Symbol) and is_cjk(node.name)


def _is_one_thing(row: Row) -> bool:
    """Whether a row is one symbol, or all in one pair of parentheses."""
    depths = list(accumulate((node == Symbol("(")) - (node == Symbol(")")) for node in row))
    return bool(row) and isinstance(row[0], Symbol | Fenced) and all(depths[:-1]) and not depths[-1]


class Layout:
    """Raises `LatexError` for what it cannot set."""

    def __init__(self, house: HouseStyle, rng: random.Random, is_chinese: bool = False) -> None:
        self._house, self._rng, self._sorts = house, rng, Sorts(house, rng)
        self._chinese_gap = rng.choice((0.0, 0.05, 0.15, 0.3))
        self._full_width = [mark for marks in (",:;", "()", ".") if is_chinese and rng.random() < 0.5 for mark in marks]

    def row(self, row: Row, style: Style) -> Box:
        size, boxes = self._size(style), []
        if style >= Style.SCRIPT and (piece := self._one_piece(row, style)):
            return piece
        atoms = [node for node in row if not (isinstance(node, Symbol) and node.name in _SPACES)]
        gaps = iter(automatic_gaps([kind_of(atom) for atom in atoms], [Style.TEXT] * len(atoms)))
        wide = self._in_prose(row) if self._full_width and style <= Style.TEXT else ()
        for index, node in enumerate(row):
            if isinstance(node, Symbol) and node.name in _SPACES:
                boxes.append(Box(_SPACES[node.name] * size * self._rng.uniform(0.8, 1.3)))
                continue
            gap = self._gap(round(next(gaps) / MU[Style.TEXT]), node, style)
            gap += self._chinese_gap * (_is_chinese(node) != _is_chinese(row[index - 1]))
            is_wide = index in wide and isinstance(node, Symbol)
            box = self._sorts.full_width(str(node), size) if is_wide else self._node(node, style)
            boxes += [Box(gap * size * bool(boxes)), box]
        if self._house.bevels and len(atoms) == len(row) == 3 and row[1] == Symbol("/"):
            upper, slash, lower = boxes[-5], self._sorts.bracket("/", 1.5 * size, size), boxes[-1]
            boxes = [moved_down(upper, -0.35 * size), Box(-0.2 * size), slash, Box(-0.2 * size)]
            boxes.append(moved_down(lower, 0.3 * size))
        return beside(boxes)

    def _one_piece(self, row: Row, style: Style) -> Box | None:
        """Set a script for which the house has a sort of its own: an asterisk, or a fraction such as ½."""
        rng, size = self._rng, self._size(style)
        if self._house.text_asterisk and row == (Symbol("*"),):
            return self._sorts.asterisk(rng.uniform(1.2, 1.7) * size)
        if not (self._house.piece_fractions and _PIECE_FRACTION.fullmatch("".join(map(str, row)))):
            return None
        small = rng.uniform(0.6, 0.8) * size
        upper, slash, lower = (
            self._sorts.symbol(Symbol(str(node)), own) for node, own in zip(row[-3:], (small, size, small), strict=True)
        )
        kern = Box(-rng.uniform(0.1, 0.4) * slash.width)
        upper, slash = moved_down(upper, 0.68 * (small - size) - 0.03), moved_down(slash, -0.34 * size - slash.middle)
        return beside([self.row(row[:-3], style), upper, kern, slash, kern, moved_down(lower, 0.03)])

    def _in_prose(self, row: Row) -> set[int]:
        """Find the punctuation that is set full width: brackets around Chinese, and marks outside all brackets."""
        found: set[int] = set()
        opened: list[int] = []
        for index, node in enumerate(row):
            if kind_of(node) == Kind.OPEN:
                opened.append(index)
            elif kind_of(node) == Kind.CLOSE and opened:
                start = opened.pop()
                found |= {start, index} if any(map(_is_chinese, row[start:index])) else set()
            elif not opened and (node != Symbol(".") or index == len(row) - 1):
                found.add(index)
        return {index for index in found if str(row[index]) in self._full_width}

    def _size(self, style: Style) -> float:
        return float(self._house.script_size ** (0, 0, 1, 1.7)[style])

    def _gap(self, mu: int, node: Node, style: Style) -> float:
        """The house's space where TeX would put so many mu."""
        house = self._house
        gap = {3: house.thin, 4: house.medium, 5: house.thick}.get(mu, 0.0) * self._rng.uniform(0.8, 1.2)
        if kind_of(node) == Kind.OPEN or isinstance(node, Fenced):
            gap = max(gap, house.bracket_space)
        return house.tracking + gap * (house.script_spacing if style >= Style.SCRIPT else 1)

    def _node(self, node: Node, style: Style) -> Box:
        size = self._size(style)
        match node:
            case Symbol() if node in (EMPTY, HLINE):
                return Box(0.0)
            case Symbol() if node.name in symbols.LARGE_OPERATORS:
                return self._sorts.operator(node.name, size, style == Style.DISPLAY)
            case Symbol() if node.name in _SIZED:
                return self._sorts.bracket(*_SIZED[node.name], size)
            case Symbol(name=r"\prime"):
                prime = self._sorts.symbol(node, min(self._rng.uniform(1.3, 1.7) * size, 1.15))
                return moved_down(prime, -0.02 - prime.bottom)
            case Symbol():
                return self._sorts.symbol(node, size)
            case Styled() if node.style is not None:
                return self.row(node.body, node.style)
            case Scripts():
                return self._scripts(node, style)
            case Fenced():
                return self._fenced(node.left, self.row(node.body, style), node.right, size, are_tokens=True)
            case Command():
                return self._command(node, style)
            case Table() if node.name != symbols.DIAGRAM:
                return self._table(node)
        raise LatexError(f"cannot set {node}")

    def _scripts(self, node: Scripts, style: Style) -> Box:
        house, size, base = self._house, self._size(style), self._node(node.base, style)
        sup, sub = (self.row(script or (), style.of_scripts) for script in (node.sup, node.sub))
        if takes_limits(node.base, style) if node.limits is None else node.limits:
            gap = house.limit_gap * size
            whole = centred((base, 0.0), above(sup, base, gap), below(sub, base, gap))
            overhang = min(house.limit_overhang, (whole.width - base.width) / 2)
            return group([Placed(whole, -overhang)], whole.width - 2 * overhang)
        is_tall = base.height > 1.05 * size
        rise = max(house.rise * size, (-base.top - 0.35 * size) * is_tall, sup.bottom + 0.15 * size)
        drop = max(house.drop * size, (base.bottom + 0.03 * size) * is_tall, -sub.top - 0.4 * size)
        stagger = house.stagger * sub.width * (not is_tall)
        if sup.parts and sub.parts and not stagger:
            drop += max(0.1 * size - (drop + sub.top) + (sup.bottom - rise), 0)
        tuck = 0.3 * base.width if isinstance(node.base, Symbol) and node.base.name in symbols.INTEGRALS else 0.02
        scripts = Placed(sup, base.width + 0.03 * size + stagger, -rise), Placed(sub, base.width - tuck, drop)
        if node.base == EMPTY and self._rng.random() < 0.6:  # an isotope's numbers end where its letter begins
            width = max(sup.width, sub.width)
            scripts = Placed(sup, width - sup.width, -rise), Placed(sub, width - sub.width, drop)
        box = group([Placed(base), *scripts])
        return box._replace(width=box.width + 0.03 * size)

    def _fenced(self, left: str, body: Box, right: str, size: float, are_tokens: bool = False) -> Box:
        reach = max(AXIS * size - body.top, body.bottom - AXIS * size)
        height = 2 * reach * self._rng.uniform(0.9, 1.1)
        opening, closing = (
            Box(0.1) if name == "." else self._sorts.bracket(name, height, size, are_tokens) for name in (left, right)
        )
        return beside([opening, body, closing])

    def _command(self, node: Command, style: Style) -> Box:
        house, size, name = self._house, self._size(style), node.name
        name, inner = symbols.FIXED_FRACTIONS.get(name, (name, style))
        if house.hangs_premises and inner == Style.DISPLAY and proofs.is_proof(node):
            return proofs.set_proof(node, lambda row: self.row(row, Style.TEXT), house, self._rng)
        if name in (*symbols.FRACTIONS, r"\cfrac", symbols.ATOP):
            fraction = self._fraction(node.args, inner, "frac" in name and name != symbols.ATOP)
            return self._fenced("(", fraction, ")", size) if name == r"\binom" else fraction
        if node.font or name == r"\pmb":
            raise LatexError(f"cannot set {name}")
        if name.rstrip("[") in symbols.ARROWS:
            *under, over = (self.row(arg, style.of_scripts) for arg in node.args)
            width = max(label.width for label in (*under, over)) + self._rng.uniform(0.6, 1.4) * size
            arrow = moved_down(marks.mark(name, width, size, house), AXIS * size)
            over_gap, under_gap = self._rng.uniform(0.0, 0.2), self._rng.uniform(0.03, 0.35)
            labels = *(below(label, arrow, under_gap) for label in under), above(over, arrow, over_gap)
            return centred(*labels, (arrow, 0.0))
        if name == r"\overset" and node.args[0] == _ARC and self._rng.random() < 0.65:
            base = self.row(node.args[1], style)
            arc = anchored(marks.mark(_ARC[0].name, base.width, size, house))
            return centred(above(arc, base, house.limit_gap * size / 2), (base, 0.0))
        if name in symbols.STACKS:
            label, base = self.row(node.args[0], style.of_scripts), self.row(node.args[1], style)
            return centred((above if name == r"\overset" else below)(label, base, house.limit_gap * size), (base, 0.0))
        if name == r"\sqrt[":
            index, root = self.row(node.args[0], Style.SCRIPTSCRIPT), self.row(node.args[1], style)
            root = marks.radical(root, size, house, self._rng)
            raised = Placed(index, 0.0, root.bottom - 0.6 * root.height - 0.05)
            return group([raised, Placed(root, max(index.width - 0.3 * size, 0))])
        body = self.row(node.args[0], style)
        if name == r"\underline" and all(str(part) in _SPACES for part in node.args[0]):
            blank = anchored(bar(body.width * self._rng.uniform(0.9, 2.2), house.rule))
            return beside([Box(0.05), moved_down(blank, self._rng.uniform(0.02, 0.22) * size), Box(0.05)])
        if name in symbols.CANCELS:
            return marks.cancelled(name, body, size, house)
        if name == r"\pmod":
            opening, closing = self._sorts.word("(mod", size), self._sorts.word(")", size)
            return beside([Box(self._rng.uniform(0.3, 1.0) * size), opening, Box(0.3 * size), body, closing])
        if name == r"\sqrt":
            is_bare = house.bare_radicals and _is_one_thing(node.args[0])
            return marks.radical(body, size, house, self._rng, has_bar=not is_bare)
        if name in (symbols.BRACED, r"\boxed"):
            return marks.frame(body, house) if name else body
        mark, gap = marks.mark(name, body.width, size, house), house.mark_gap * size
        if name.startswith(r"\under"):
            return centred((body, 0.0), below(mark, body, gap))
        skew = 0.07 * size * (house.upright == "none" and name in symbols.ACCENTS)
        return group([Placed(body), Placed(mark, (body.width - mark.width) / 2 + skew, above(mark, body, gap)[1])])

    def _fraction(self, args: tuple[Row, ...], style: Style, has_bar: bool) -> Box:
        are_digits = all(isinstance(node, Symbol) and node.name.isdigit() for arg in args for node in arg)
        if self._house.small_numbers and are_digits and style == Style.TEXT:
            style = Style.SCRIPT
        house, size = self._house, self._size(style)
        upper, lower = (self.row(arg, style.of_fraction) for arg in args)
        # A display's numerators share a baseline, and so do its denominators.
        own = self._size(style.of_fraction)
        room = 0.3 if house.small_numbers and are_digits and style >= Style.SCRIPT else 1  # it is cast in one piece
        gap = room * house.clearance * own * (1 if style == Style.DISPLAY else 0.7) + house.rule
        rise, drop = max(upper.bottom, 0.12 * room * own) + gap, max(gap - lower.top, 0.62 * own + gap)
        width = max(upper.width, lower.width) + 2 * room * house.overhang * size
        rule = bar(width, house.rule * size**0.5) if has_bar else Box(width)
        if has_bar and house.flaking:
            rule = rule._replace(parts=marks.flaked(Stroke([(0, 0), (width, 0)], house.rule), house.flaking, self._rng))
        elif has_bar and house.unevenness and width > 2 and self._rng.random() < 0.4:
            rule = marks.pieced_bar(width, house.rule, self._rng)
        axis = AXIS * size
        return beside([Box(0.1 * size), centred((upper, axis - rise), (lower, axis + drop), (rule, axis)), Box(0.1)])

    def _table(self, table: Table) -> Box:
        house, style = self._house, symbols.TABLES[table.name][0]
        size, is_aligned = self._size(style), table.name == "aligned"
        rows = [
            [self.row((EMPTY, *cell) if is_aligned and i % 2 else cell, style) for i, cell in enumerate(cells)]
            for cells in table.rows
        ]
        count = max(map(len, rows))
        widths = [max(row[column].width for row in rows if column < len(row)) for column in range(count)]
        gaps = [0.0 if is_aligned and not column % 2 else house.column_gap * size**2 for column in range(count)]
        lefts = list(accumulate((width + gap for width, gap in zip(widths, gaps, strict=True)), initial=0.0))
        letters = table.columns.replace("|", "") or {"aligned": "rl", "cases": "l"}.get(table.name, "c") * count
        width, leading = lefts[-1] - gaps[-1], house.row_gap * size**3 * (1 if style == Style.DISPLAY else 0.6)
        parts, y = [], 0.0
        for cells, row in zip(table.rows, rows, strict=True):
            for _ in range(cells[0].count(HLINE)):
                parts.append(Placed(bar(width + gaps[0], house.rule), -gaps[0] / 2, y - leading / 2))
                y += 0.15 * size
            if len(cells) == 1 and set(cells[0]) == {HLINE}:
                continue
            y += max(0.65 * size, *(-cell.top for cell in row))
            for cell, left, room, letter in zip(row, lefts, widths, letters, strict=False):
                parts.append(Placed(cell, left + (room - cell.width) * "lcr".index(letter) / 2, y))
            y += max(0.2 * size, *(cell.bottom for cell in row)) + leading
        for place, letter in enumerate(table.columns):
            if letter == "|":
                x = lefts[len(table.columns[:place].replace("|", ""))] - gaps[0] / 2
                parts.append(Placed(stroked(Stroke([(0, -leading / 2), (0, y - leading / 2)], house.rule)), x))
        body = group(parts, width)
        is_ruled = "|" in table.columns[:1] + table.columns[-1:] or any(HLINE in cells[0] for cells in table.rows)
        margin = Box(0.12 * size + is_ruled * gaps[0] / 2)
        body = beside([margin, moved_down(body, AXIS * size - body.middle), margin])
        if fences := (r"\{", ".") if table.name == "cases" else symbols.FENCED_MATRICES.get(table.name):
            return self._fenced(fences[0], body, fences[1], 1.0)
        return body
