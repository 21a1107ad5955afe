"""A commutative diagram as objects on a grid with arrows between them, and the label that it gets."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from unrender.latex import symbols
from unrender.latex.tokens import to_tokens
from unrender.latex.tree import Row, Scripts, Symbol, Table

Place = tuple[int, int]  # a row and a column
PLAIN, EQUALS = "plain", "equals"
OTHER_STYLES = ("hook", "onto", "dashed", "dotted", "mapsto", "double", "line", "bent", "both")  # which CD lacks
_APART = 0.5  # ems between parallel arrows
_OF_STEP = {(0, 1): "@>>>", (0, -1): "@<<<", (1, 0): "@VVV", (-1, 0): "@AAA"}


class Arrow(NamedTuple):
    start: Place
    end: Place
    left: Row = ()  # the label to the left of one who follows it
    right: Row = ()
    style: str = PLAIN

    @property
    def step(self) -> Place:
        return self.end[0] - self.start[0], self.end[1] - self.start[1]

    @property
    def slot(self) -> Place:
        """Where reading first meets it, on a grid twice as fine as the objects'."""
        (row, column), (other_row, other_column) = sorted((self.start, self.end))
        return 2 * row + (other_row > row), 2 * column + (other_column > column) - (other_column < column)

    @property
    def labels(self) -> tuple[Row, Row]:
        """The one over or before it, and the other."""
        rows, columns = self.step
        return (self.left, self.right) if rows < 0 or (not rows and columns > 0) else (self.right, self.left)

    def turned(self) -> "Arrow":
        return Arrow(self.end, self.start, self.right, self.left, self.style)

    def swapped(self) -> "Arrow":
        return self._replace(left=self.right, right=self.left)


class Diagram(NamedTuple):
    objects: dict[Place, Row]
    arrows: tuple[Arrow, ...]

    @property
    def shape(self) -> Place:
        rows, columns = zip(*self.objects, strict=True)
        return max(rows) + 1, max(columns) + 1

    @property
    def is_flat(self) -> bool:
        """Whether all its arrows are level, as a formula's are."""
        return not any(arrow.step[0] for arrow in self.arrows)

    def moved(self, place_of: Callable[[Place], Place]) -> "Diagram":
        arrows = (arrow._replace(start=place_of(arrow.start), end=place_of(arrow.end)) for arrow in self.arrows)
        return Diagram({place_of(place): row for place, row in self.objects.items()}, tuple(arrows))

    def compact(self) -> "Diagram":
        """Close up the rows and columns that have no object."""
        rows, columns = (sorted(set(axis)) for axis in zip(*self.objects, strict=True))
        return self.moved(lambda place: (rows.index(place[0]), columns.index(place[1])))

    def respelt(self, spell: Callable[[Row], Row]) -> "Diagram":
        arrows = (arrow._replace(left=spell(arrow.left), right=spell(arrow.right)) for arrow in self.arrows)
        return Diagram({place: spell(row) for place, row in self.objects.items()}, tuple(arrows))

    def in_reading_order(self) -> list[tuple[Place, Row | Arrow]]:
        """List the objects and the arrows, each with its slot."""
        parts: list[tuple[Place, Row | Arrow]] = [(arrow.slot, arrow) for arrow in self.arrows]
        parts += [((2 * row, 2 * column), own) for (row, column), own in self.objects.items()]
        return sorted(parts, key=lambda part: part[0])

    def names(self) -> dict[Arrow, str]:
        """Name each arrow as `CD` does, where it can: the arrow is alone, plain, and goes to a neighbour."""
        sharers = Counter(arrow.slot for arrow in self.arrows)
        return {arrow: _name(arrow) if sharers[arrow.slot] == 1 else symbols.OTHER_ARROW for arrow in self.arrows}

    def shift_of(self, arrow: Arrow) -> float:
        """How many ems to its left an arrow is drawn, to leave room for others between the same objects."""
        beside = [own for own in self.arrows if {own.start, own.end} == {arrow.start, arrow.end}]
        place = next(place for place, own in enumerate(beside) if own is arrow)
        return round(_APART * ((len(beside) - 1) / 2 - place), 2) * (1 if arrow.start < arrow.end else -1)

    def table(self) -> Table:
        """Write it as `CD`. An arrow that cannot be written keeps its labels."""
        names, rows = self.names(), list[list[tuple[int, Row | Arrow]]]([] for _ in range(2 * self.shape[0] - 1))
        for (row, column), part in self.in_reading_order():
            rows[row].append((column, part))
        return Table(symbols.DIAGRAM, tuple((sum(_spelt(own, row % 2, names), ()),) for row, own in enumerate(rows)))

    def label(self) -> list[str]:
        """List the tokens that the network is to write. It stops at the first arrow that `CD` lacks."""
        tokens = to_tokens((self.table(),))
        if symbols.OTHER_ARROW not in tokens:
            return tokens
        return [*tokens[: tokens.index(symbols.OTHER_ARROW) + 1], tokens[-1]]


def _name(arrow: Arrow) -> str:
    if arrow.step in _OF_STEP and arrow.style == PLAIN:
        return _OF_STEP[arrow.step]
    if arrow.step in _OF_STEP and arrow.style == EQUALS and not any(arrow.labels):
        return "@|" if arrow.step[0] else "@="
    return symbols.OTHER_ARROW


def _spelt(parts: list[tuple[int, Row | Arrow]], is_between: int, names: dict[Arrow, str]) -> Iterator[Row]:
    """Spell one row of slots, with `@.` for each arrow that is left out before another part."""
    vacant = 1 - is_between  # the next slot that is for an arrow
    for column, part in parts:
        skipped = len(range(vacant, column, 2))
        yield (Symbol(symbols.NO_ARROW),) * skipped
        vacant += 2 * (skipped + isinstance(part, Arrow))
        if not isinstance(part, Arrow):
            yield part
        elif any(part.labels):
            yield (Scripts(Symbol(names[part]), part.labels[0] or None, part.labels[1] or None),)
        else:
            yield (Symbol(names[part]),)
