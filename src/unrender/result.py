"""A document that has been read whole."""

from dataclasses import dataclass

from unrender.document.model.blocks import Block, Figure, Formula, PageResult
from unrender.document.structure.page_breaks import with_paragraphs_whole
from unrender.writers.markdown import Link, by_name, embedded, to_markdown


@dataclass(frozen=True, repr=False)
class Document:
    pages: tuple[PageResult, ...]
    source: str | None = None  # the path, if it came as one or as a file opened from one

    @property
    def blocks(self) -> list[Block]:
        return [block for page in self.pages for block in page.blocks]

    @property
    def formulas(self) -> list[Formula]:
        return [formula for block in self.blocks for formula in block.formulas]

    @property
    def figures(self) -> list[Figure]:
        """The pictures that `markdown` links to, each by its name."""
        return [figure for block in self.blocks for figure in block.figures]

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for page in self.pages for warning in page.warnings))

    @property
    def markdown(self) -> str:
        return self._markdown(by_name)

    def _repr_markdown_(self) -> str:
        """What a notebook displays."""
        return self._markdown(embedded)

    def _markdown(self, link: Link) -> str:
        return to_markdown((block for page in with_paragraphs_whole(self.pages) for block in page.blocks), link)

    def __repr__(self) -> str:
        return f"<Document of {len(self.pages)} pages, {len(self.blocks)} blocks and {len(self.formulas)} formulas>"
