"""A document that has been read, as programs get it: its pages and blocks, each with its text."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from unrender.document.model.blocks import Table
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula, Picture
from unrender.util.backup import replace_with_backup
from unrender.util.files import write_atomically
from unrender.writers import files, markdown, text
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.options import Dialect, Options
from unrender.writers.pictures import embedded
from unrender.writers.text import TextCell


class Block(FlatBlock):
    @property
    def markdown(self) -> str:
        return markdown.text_of(self)

    @property
    def text(self) -> str:
        """Without markup, but for dollars around maths."""
        return text.text_of(self)

    @property
    def rows(self) -> list[list[str]]:
        """A table's texts, in rows of one length. Any other block has none."""
        return text.rows_of(self.leaf) if isinstance(self.leaf, Table) else []

    @property
    def cells(self) -> list[TextCell]:
        """A table's cells, each with its place and its spans."""
        return text.cells_of(self.leaf) if isinstance(self.leaf, Table) else []


class Page(PageResult, frozen=True):
    @classmethod
    def of(cls, page: PageResult) -> "Page":
        return cls(**asdict(page))

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(Block(**vars(block)) for block in super().blocks)

    @property
    def markdown(self) -> str:
        return "".join(markdown.write([self]))

    @property
    def text(self) -> str:
        return _text_of(self.blocks)


@dataclass(frozen=True, init=False, repr=False)
class Document:
    pages: tuple[Page, ...]
    source: str | None  # the path, if it came as one or as a file opened from one

    def __init__(self, pages: Iterable[PageResult], source: str | None = None) -> None:
        object.__setattr__(self, "pages", tuple(map(Page.of, pages)))
        object.__setattr__(self, "source", source)

    @property
    def blocks(self) -> list[Block]:
        return [block for page in self.pages for block in page.blocks]

    @property
    def tables(self) -> list[Block]:
        return [block for block in self.blocks if isinstance(block.leaf, Table)]

    @property
    def formulas(self) -> list[Formula]:
        return [formula for block in self.blocks for formula in block.formulas]

    @property
    def figures(self) -> list[Picture]:
        """The pictures that `markdown` links to, each by its name."""
        return [figure for block in self.blocks for figure in block.figures]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for page in self.pages for warning in page.warnings))

    @property
    def markdown(self) -> str:
        return self.to_markdown()

    @property
    def text(self) -> str:
        return _text_of(self.blocks)

    def to_markdown(self, *, maths: Dialect = "dollars", page_markers: bool = False, furniture: bool = False) -> str:
        """The options are those of the command line."""
        options = Options(maths=maths, page_markers=page_markers, furniture=furniture)
        return "".join(markdown.write(self.pages, options=options))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        maths: Dialect = "dollars",
        page_markers: bool = False,
        furniture: bool = False,
    ) -> None:
        """Write the file that `-o` would, with its figures. Raises `UnrenderError` if that cannot be done."""
        file, options = Path(path), Options(maths=maths, page_markers=page_markers, furniture=furniture)
        folder = FigureFolder(file.name, lambda name, png: write_atomically(file.parent / name, png))
        pages = ((self.source, page) for page in self.pages)
        replace_with_backup(file, files.write(file.suffix.lower(), pages, folder, options))

    def _repr_markdown_(self) -> str:
        """What a notebook displays."""
        return "".join(markdown.write(self.pages, embedded))

    def __repr__(self) -> str:
        return f"<Document of {len(self.pages)} pages, {len(self.blocks)} blocks and {len(self.formulas)} formulas>"


def _text_of(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, (block.text for block in blocks if block.kind != "furniture")))
