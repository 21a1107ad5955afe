"""The tree of blocks that a page is read as. Lists and environments hold blocks; all others are leaves."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, assert_never

from msgspec import Meta, Struct

from unrender.document.model.box import Box
from unrender.document.model.spans import Formula, Node, Picture, Spans, Text
from unrender.errors import UnrenderError

MAX_COLUMNS = 500


class Place(Struct, frozen=True):
    page: int  # from 1; 0 stands for a whole file
    box: Box


class _Leaf(Node, frozen=True, kw_only=True):
    places: Annotated[tuple[Place, ...], Meta(min_length=1)]  # one for each column or page that it lies in


class Paragraph(_Leaf, frozen=True):
    spans: Spans


class Heading(_Leaf, frozen=True):
    spans: Spans
    level: int  # from 1
    size: float = 0.0  # of its type, against the page's shorter side; 0 if that is not known


class Display(_Leaf, frozen=True):
    formula: Formula


class Code(_Leaf, frozen=True):
    text: str  # of several lines, as it was typed


class Cell(Struct, frozen=True):
    spans: Spans = ()
    row_span: Annotated[int, Meta(ge=1)] = 1
    column_span: Annotated[int, Meta(ge=1)] = 1
    is_header: bool = False


class Slot(NamedTuple):
    """Where a cell lies in one of its rows."""

    cell: Cell
    is_continued: bool  # from the row above


class Table(_Leaf, frozen=True):
    rows: tuple[tuple[Cell, ...], ...]  # as in HTML, a merged cell is listed once, in its first row
    confidence: float = 1.0  # in its rows and columns, and in what its cells hold
    picture: Picture | None = None  # of a doubtful table, to be shown beside it

    @property
    def has_merged_cells(self) -> bool:
        return any(cell.row_span > 1 or cell.column_span > 1 for row in self.rows for cell in row)

    def slots(self) -> list[list[Slot]]:
        """List the cells that lie in each row, from the left. Empty ones make all rows equally wide."""
        grid: list[list[Slot]] = []
        reaching: dict[int, tuple[Cell, int]] = {}  # by its first column, a cell from above and the row after its last
        for index, row in enumerate(self.rows):
            reaching = {column: (cell, end) for column, (cell, end) in reaching.items() if end > index}
            slots, column, waiting = [], 0, list(reversed(row))
            while waiting or column <= max(reaching, default=-1):
                if column in reaching:
                    slots.append(Slot(reaching[column][0], True))
                else:
                    slots.append(Slot(cell := waiting.pop() if waiting else Cell(), False))
                    reaching[column] = cell, index + cell.row_span
                column += slots[-1].cell.column_span
                if column > MAX_COLUMNS:
                    raise UnrenderError(f"a table has more than {MAX_COLUMNS} columns")
            grid.append(slots)
        widest = max(map(width_of, grid), default=0)
        return [row + [Slot(Cell(), False)] * (widest - width_of(row)) for row in grid] if widest else []


def width_of(row: list[Slot]) -> int:
    return sum(slot.cell.column_span for slot in row)


class Figure(_Leaf, frozen=True):
    picture: Picture
    digest: str = ""  # of its pixels, by which a logo is known again


class Caption(_Leaf, frozen=True):
    """With its name and number, as printed. An environment holds it together with its figure or table."""

    spans: Spans


class Footnote(_Leaf, frozen=True):
    id: str  # no two in a document are the same
    mark: str  # as printed
    spans: Spans  # what follows the mark


class Furniture(_Leaf, frozen=True):
    """A running head or foot, the number of a page or a line, or a stamp. It is written only on request."""

    text: str  # empty if it could not be read


class Failure(_Leaf, frozen=True, tag="error"):
    """Stands for a page, or a file, that could not be read."""

    message: str


class Item(Struct, frozen=True):
    marker: str  # as printed, such as `2.` or `(a)`; empty for a bullet
    blocks: tuple["Block", ...]

    def opening(self) -> tuple[Spans, tuple["Block", ...]]:
        """Split it into what stands beside the marker, and the blocks beneath."""
        first = self.blocks[0] if self.blocks else None
        return (first.spans, self.blocks[1:]) if isinstance(first, Paragraph) else ((), self.blocks)


class List(Node, frozen=True):
    items: tuple[Item, ...]


class Environment(Node, frozen=True):
    """Blocks that belong together. Its head, such as `Lemma 2.`, stays in the first of them as it is printed."""

    name: str  # LaTeX's: `theorem`, `lemma` and their like, `proof`, `algorithm`, `figure` or `table`
    blocks: tuple["Block", ...]


Leaf = Paragraph | Heading | Display | Code | Table | Figure | Caption | Footnote | Furniture | Failure
Block = Leaf | List | Environment


def spans_of(leaf: Leaf) -> Spans:
    """All that is printed in a leaf, in reading order."""
    match leaf:
        case Paragraph() | Heading() | Caption():
            return leaf.spans
        case Footnote():
            return Text(leaf.mark), *leaf.spans
        case Display():
            return (leaf.formula,)
        case Figure():
            return (leaf.picture,)
        case Code() | Furniture():
            return (Text(leaf.text),)
        case Table():
            spans = (span for row in leaf.rows for cell in row for span in cell.spans)
            return *spans, *filter(None, [leaf.picture])
        case Failure():
            return ()
        case _:
            assert_never(leaf)


def with_leaf_replaced(blocks: tuple[Block, ...], old: Leaf, *new: Leaf) -> tuple[Block, ...]:
    """Put any number of leaves in the place of one, wherever in the tree that is."""

    def replaced(block: Block) -> Iterator[Block]:
        match block:
            case List():
                yield List(tuple(Item(item.marker, with_leaf_replaced(item.blocks, old, *new)) for item in block.items))
            case Environment():
                if kept := with_leaf_replaced(block.blocks, old, *new):
                    yield Environment(block.name, kept)
            case _:
                yield from new if block is old else (block,)

    return tuple(found for block in blocks for found in replaced(block))
