"""Set a formula in handwritten symbols, as unevenly as a hand would."""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, zip_longest
from typing import NamedTuple

import numpy as np

from unrender.data.inkml_folders import ROOT
from unrender.data.respell import ACCENTS, BORROWED, LABELLED_SIGNS, SPELT, WRITTEN_TABLES
from unrender.errors import LatexError
from unrender.inputs.strokes import Stroke
from unrender.latex import symbols
from unrender.latex.handwriting_form import CIRCLED, TABLE_FENCES
from unrender.latex.printer import base_of
from unrender.latex.spacing import kind_of
from unrender.latex.tree import EMPTY, Command, Kind, Node, Row, Scripts, Symbol, Table
from unrender.synthesis.handwriting.habits import Habits
from unrender.synthesis.handwriting.symbol_bank import AXIS, Shape, SymbolBank, top_of
from unrender.synthesis.handwriting.tracing import traced


class Box(NamedTuple):
    """Strokes that are laid out together. It begins at x = 0, and its baseline is y = 0."""

    strokes: list[Stroke]
    centres: list[Stroke]  # of its glyphs, in the order of their tokens
    width: float
    top: float
    bottom: float

    def moved(self, x: float, y: float, scale: float = 1.0) -> "Box":
        shift = np.array([x, y])
        strokes, centres = ([part * scale + shift for part in parts] for parts in self[:2])
        return Box(strokes, centres, self.width * scale + x, self.top * scale + y, self.bottom * scale + y)


_NOTHING = Box([], [], 0.0, -0.7, 0.0)


def _box(shape: Shape, top: float) -> Box:
    width, height = shape.extent
    return Box(shape.strokes, [shape.extent / 2], width, 0.0, height).moved(0, top)


def _union(boxes: Sequence[Box]) -> Box:
    strokes, centres, widths, tops, bottoms = zip(*boxes or [_NOTHING], strict=True)
    return Box([*chain(*strokes)], [*chain(*centres)], max(widths), min(tops), max(bottoms))


def _beside(boxes: Sequence[Box], gap: float) -> Box:
    starts = accumulate((box.width + gap for box in boxes), initial=0.0)
    return _union([box.moved(x, 0) for box, x in zip(boxes, starts, strict=False)])


def _unanchored(box: Box) -> Box:
    """Make a box of strokes that stand for no token with a glyph."""
    return box._replace(centres=[])


def _joined(left: Box, right: Box) -> Box:
    """Let the pen stay on the paper, from where one symbol ends to where the next begins."""
    start, end = left.strokes[-1][-1], right.strokes[0][0]
    return right._replace(strokes=[np.array([start, end]), *right.strokes]) if 0 < end[0] - start[0] < 0.5 else right


def _is_alphanumeric(node: Node) -> bool:
    return isinstance(node, Symbol) and str(node).isalnum()


def _brackets(row: Row) -> Iterable[tuple[int, int]]:
    """The places of each pair, inner ones first."""
    opened: list[int] = []
    names = [base.name if isinstance(base := base_of(node), Symbol) else "" for node in row]
    for index, name in enumerate(names):
        if opened and (name in symbols.CLOSING or name == names[opened[-1]] == "|"):
            yield opened.pop(), index
        elif name in (*symbols.OPENING, "|"):
            opened.append(index)


class HandLayout:
    """Lays a parse tree out with one imagined writer's habits. Raises `LatexError` for what it cannot write."""

    def __init__(self, symbol_bank: SymbolBank, habits: Habits, rng: random.Random) -> None:
        self._symbols, self._rng, self._uniform = symbol_bank, rng, rng.uniform
        self._habits, self._gap, self._wobble = habits, habits.gap, habits.wobble
        self._widening = {Kind.REL: habits.around_relations, Kind.BIN: 1.3, Kind.OP: 1.3}

    def row(self, row: Row) -> Box:
        bases = [self._nucleus(base_of(node)) for node in row]
        for first, last in _brackets(row):
            inside = _union([box._replace(strokes=[], centres=[]) for box in bases[first + 1 : last]])
            bases[first], bases[last] = self._around(bases[first], inside), self._around(bases[last], inside)
        placed, x, y = [], 0.0, 0.0
        for index, (node, base) in enumerate(zip(row, bases, strict=True)):
            if index:
                widening = max(self._widening.get(kind_of(own), 0.75) for own in (node, row[index - 1]))
                x += self._gap * self._uniform(0.4, 1.6) * widening - self._uniform(0, 0.08)
                x += self._uniform(0, 1.2) * (isinstance(node, Symbol) and node.font == CIRCLED)
            y = 0.7 * y + self._rng.gauss(0, self._wobble)
            placed.append((self._scripted(node, base) if isinstance(node, Scripts) else base).moved(x, y))
            x = placed[-1].width
            if (
                index
                and self._rng.random() < self._habits.joins
                and all(map(_is_alphanumeric, row[index - 1 : index + 1]))
            ):
                placed[-1] = _joined(*placed[-2:])
        return _union(placed)

    def _shape(self, name: str) -> Shape:
        if name not in self._symbols:
            raise LatexError(f"nobody wrote {name}")
        shape = self._symbols.sample(name, self._rng, self._habits.is_cramped)
        return shape.scaled(np.array([self._habits.width, 1]))

    def _room(self, least: float, most: float) -> float:
        return self._habits.room * self._uniform(least, most)

    def _nucleus(self, node: Node) -> Box:
        match node:
            case Symbol(name, ""):
                return _NOTHING if node == EMPTY else self._symbol(name)
            case Symbol(name, font) if font == CIRCLED:
                return self._circled(name)
            case Command(name, (above,)) if name in LABELLED_SIGNS:
                return self._labelled(LABELLED_SIGNS[name], self.row(above).moved(0, 0, self._uniform(0.5, 0.8)))
            case Command(r"\frac", (above, below)):
                return self._fraction(self.row(above), self.row(below))
            case Command(name, parts) if name.startswith(ROOT):
                return self._root(*[self.row(part) for part in parts][::-1])
            case Command(name, (body,), "") if name in ACCENTS:
                return self._accented(self.row(body), ACCENTS[name])
            case Table(name, rows) if name in WRITTEN_TABLES:
                return self._table(name, [[self.row(cell) for cell in cells] for cells in rows])
        raise LatexError("the formula has a font, a command or a table that is not written")

    def _symbol(self, name: str) -> Box:
        if name not in self._symbols and name in BORROWED:
            return _box(*traced(name, self._rng))
        if name not in self._symbols and name in SPELT:
            word = _beside([self._symbol(letter) for letter in name[1:]], self._uniform(-0.03, 0.12))
            return word._replace(centres=[np.mean(word.centres, axis=0)])
        shape = self._shape(name)
        lift = self._rng.triangular(0, 0.55, 0.1) if name == "." and self._habits.is_cramped else 0.0
        return _box(shape, top_of(name, shape.extent[1]) - lift)

    def _circled(self, digit: str) -> Box:
        if (token := str(Symbol(digit, CIRCLED))) in self._symbols and self._rng.random() < 0.5:
            return _box(whole := self._shape(token), AXIS - whole.extent[1] / 2)
        ring, extent = self._shape("0"), self._uniform(0.95, 1.5) * np.array([self._uniform(0.75, 1.1), 1])
        inner = self._shape(digit)
        inner = inner.scaled(self._uniform(0.5, 0.75) * extent[1] / inner.extent[1])
        corner = (extent - inner.extent) * (self._uniform(0.3, 0.7), self._uniform(0.3, 0.7))
        strokes = [*ring.scaled(extent / ring.extent).strokes, *(stroke + corner for stroke in inner.strokes)]
        return _box(Shape.of(strokes), AXIS - extent[1] / 2)

    def _labelled(self, name: str, above: Box) -> Box:
        sign = self._shape(name)
        extent = np.array([above.width + self._uniform(0.3, 1.2), min(sign.extent[1], self._uniform(0.2, 0.4))])
        return self._stacked(_box(sign.scaled(extent / sign.extent), AXIS), above, None)

    def _accented(self, body: Box, marks: Sequence[str]) -> Box:
        mark = _beside([self._symbol(name) for name in marks], self._uniform(0.12, 0.3))
        shape = Shape.of(mark.strokes)
        if marks[0] != ".":
            height = min(shape.extent[1], self._uniform(0.15, 0.4))
            shape = shape.scaled(np.array([max(body.width, 0.5) * self._uniform(0.8, 1.2), height]) / shape.extent)
        return self._stacked(body, _unanchored(_box(shape, 0)), None, is_read_first=True)

    def _table(self, name: str, rows: list[list[Box]]) -> Box:
        widths = [max(cell.width for cell in column) for column in zip_longest(*rows, fillvalue=_NOTHING)]
        gap, leading = self._uniform(0.7, 1.6), self._room(0.3, 0.9)
        # The share of a column's spare room that lies left of a cell, and the gap after it, in even and odd columns.
        leans = {"aligned": (1.0, 0.0), "cases": (0.0, 0.0)}.get(name, (0.5, 0.5))
        if name == "gathered":
            leans = (self._rng.choice((0.0, 0.0, self._uniform(0, 0.6))),) * 2
        gaps = (self._gap if name == "aligned" else gap, gap)
        starts = [0.0, *accumulate(width + gaps[column % 2] for column, width in enumerate(widths))]
        lines, y = [], 0.0
        for cells in rows:
            placed = []
            for column, cell in enumerate(cells):
                x = starts[column] + leans[column % 2] * (widths[column] - cell.width) + self._uniform(0, 0.25)
                placed.append(cell.moved(x, self._rng.gauss(0, self._wobble)))
            line = _union(placed)
            lines.append(line.moved(0, y - line.top))
            y = lines[-1].bottom + leading * self._uniform(0.7, 1.3)
        grid = _union(lines)
        grid = grid.moved(0, AXIS - (grid.top + grid.bottom) / 2)
        left, right = (
            [] if fence == "." else [_unanchored(self._around(self._symbol(fence), grid))]
            for fence in TABLE_FENCES.get(name, (".", "."))
        )
        return _beside([*left, grid, *right], self._uniform(0.1, 0.5) - 0.25 * self._habits.is_cramped)

    def _around(self, bracket: Box, inside: Box) -> Box:
        """Stretch a bracket roughly over what it holds."""
        reach = self._uniform(0.6, 1.1) if self._habits.is_cramped else self._uniform(0.85, 1.2)
        stretch = (inside.bottom - inside.top) * reach / (bracket.bottom - bracket.top)
        if stretch < 1:
            return bracket
        shape = Shape.of(bracket.strokes).scaled(np.array([stretch**0.4, stretch]))
        return _box(shape, (inside.top + inside.bottom - shape.extent[1]) / 2)

    def _scripted(self, node: Scripts, base: Box) -> Box:
        name = node.base.name if isinstance(node.base, Symbol) else ""
        stacked = 0.88 if name in symbols.TAKES_LIMITS else 0.3 if name in symbols.INTEGRALS else 0.0
        sup, sub = (
            self.row(row).moved(0, 0, self._habits.script_scale * self._uniform(0.85, 1.15)) if row else None
            for row in (node.sup, node.sub)
        )
        if self._rng.random() < stacked:
            return self._stacked(base, sup, sub, is_read_first=True)
        boxes, floor = [base], min(base.top + self._uniform(-0.15, 0.35), AXIS)
        if sup:
            boxes.append(sup.moved(base.width + self._gap * self._uniform(-0.2, 0.9), floor - sup.bottom))
        if sub:
            foot = base.bottom if name in symbols.LARGE_OPERATORS or base.bottom > 0.7 else min(base.bottom, 0.15)
            ceiling = max(foot + self._habits.drop * self._uniform(0.6, 1.4) + sub.top, floor + 0.1 if sup else -0.55)
            boxes.append(sub.moved(base.width + self._gap * self._uniform(-0.2, 0.9), ceiling - sub.top))
        return _union(boxes)

    def _stacked(self, middle: Box, above: Box | None, below: Box | None, is_read_first: bool = False) -> Box:
        boxes = [middle if is_read_first else _unanchored(middle)]
        if above:
            boxes.append(above.moved(0, middle.top - above.bottom - self._room(0.1, 0.45)))
        if below:
            boxes.append(below.moved(0, middle.bottom - below.top + self._room(0.1, 0.45)))
        width = max(box.width for box in boxes)
        return _union([box.moved((width - box.width) * self._uniform(0.2, 0.7), 0) for box in boxes])

    def _fraction(self, above: Box, below: Box) -> Box:
        scale, bar = self._uniform(0.7, 1.0), self._shape("-")
        width = scale * max(above.width, below.width) * self._uniform(0.92, 1.1) + self._room(0.1, 0.8)
        height = min(bar.extent[1] * width / bar.extent[0], self._uniform(0.08, 0.25))
        line = _box(bar.scaled(np.array([width, height]) / bar.extent), AXIS - height / 2)
        return self._stacked(line, above.moved(0, 0, scale), below.moved(0, 0, scale))

    def _root(self, body: Box, index: Box | None = None) -> Box:
        """Lay out a root. The sign's hook keeps its shape, and its roof is drawn out over the body."""
        sign = self._shape(ROOT)
        points, (width, height) = np.concatenate(sign.strokes), sign.extent
        roof = points[(points[:, 1] < 0.3 * height) & (points[:, 0] >= points[points[:, 1].argmax(), 0]), 0]
        knee, hook = min(roof.min(initial=width), 0.8 * width), self._uniform(0.5, 1.0) * self._habits.room**0.7
        start = hook + self._room(0.05, 0.4)
        ends = [0, hook, start + body.width * self._uniform(0.9, 1.0) + self._uniform(0, 0.4)]
        strokes = [np.c_[np.interp(x, [0, knee, width], ends), y] for x, y in (stroke.T for stroke in sign.strokes)]
        sag = min(float(points[points[:, 0] > knee, 1].max(initial=0)) / height, 0.3)
        tall = (body.bottom - body.top + self._room(0.15, 0.55)) / (1 - sag)
        top = body.bottom + self._uniform(-0.05, 0.15) - tall
        drawn = _box(Shape.of(strokes).scaled(np.array([1, tall / height])), top)
        boxes = [drawn._replace(centres=[np.array([hook / 2, top + 0.7 * tall])]), body.moved(start, 0)]
        if index:
            small = index.moved(0, 0, 0.9 * self._habits.script_scale)
            shift = max(small.width - 0.6 * hook, 0)
            boxes = [box.moved(shift, 0) for box in boxes]
            boxes.insert(1, small.moved(0, top + 0.35 * tall - small.bottom))
        return _union(boxes)
