"""A page that has been read: its tree of blocks, and the flat list of them that programs and JSON get."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from msgspec import Struct

from unrender.document.model.blocks import Block, Environment, Failure, Leaf, List, Place, spans_of
from unrender.document.model.box import Box, around
from unrender.document.model.spans import Formula, Picture, Text


@dataclass(frozen=True)
class FlatBlock:
    """A leaf, with what holds it in the tree."""

    leaf: Leaf
    depth: int = 0  # the lists that it lies in
    marker: str | None = None  # of the item that it begins
    environment: str | None = None  # the name of the innermost one

    @property
    def kind(self) -> str:
        return str(self.leaf.__struct_config__.tag) if self.marker is None else "item"

    @property
    def places(self) -> tuple[Place, ...]:
        return self.leaf.places

    @property
    def page(self) -> int:
        """The page on which it begins."""
        return self.places[0].page

    @property
    def box(self) -> Box:
        """Around all of it that lies on that page."""
        return around(place.box for place in self.places if place.page == self.page)

    @property
    def formulas(self) -> list[Formula]:
        return [span for span in spans_of(self.leaf) if isinstance(span, Formula)]

    @property
    def figures(self) -> list[Picture]:
        return [span for span in spans_of(self.leaf) if isinstance(span, Picture)]

    @property
    def ocr_confidence(self) -> float | None:
        """The lowest of its words that came from OCR; None if none did."""
        found = (span.confidence for span in spans_of(self.leaf) if isinstance(span, Text))
        return min((confidence for confidence in found if confidence is not None), default=None)

    @property
    def error(self) -> str | None:
        return self.leaf.message if isinstance(self.leaf, Failure) else None


def flattened(blocks: Iterable[Block], depth: int = 0, environment: str | None = None) -> Iterator[FlatBlock]:
    """Yield the leaves in reading order."""
    for block in blocks:
        match block:
            case List():
                for item in block.items:
                    for index, inner in enumerate(flattened(item.blocks, depth + 1, environment)):
                        yield inner if index else replace(inner, marker=item.marker)
            case Environment():
                yield from flattened(block.blocks, depth, block.name)
            case _:
                yield FlatBlock(block, depth, None, environment)


class PageResult(Struct, frozen=True, kw_only=True):
    number: int  # from 1; 0 stands for a file that could not be opened
    total: int = 1  # the pages that were asked for
    size: tuple[float, float]  # width and height, in the units of a box; zeros for a page that could not be opened
    tree: tuple[Block, ...]  # in reading order; empty on a blank page
    warnings: tuple[str, ...] = ()  # for the user, such as how to install what reads the prose

    @classmethod
    def failed(cls, number: int, message: str, size: tuple[float, float] = (0.0, 0.0)) -> "PageResult":
        return cls(number=number, size=size, tree=(Failure(message, places=(Place(number, (0.0, 0.0, *size)),)),))

    @property
    def blocks(self) -> tuple[FlatBlock, ...]:
        return tuple(flattened(self.tree))

    @property
    def errors(self) -> list[str]:
        return [block.message for block in self.tree if isinstance(block, Failure)]
