"""A document that has been read whole."""

from dataclasses import dataclass

from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula, Picture
from unrender.writers import markdown
from unrender.writers.pictures import embedded


@dataclass(frozen=True, repr=False)
class Document:
    pages: tuple[PageResult, ...]
    source: str | None = None  # the path, if it came as one or as a file opened from one

    @property
    def blocks(self) -> list[FlatBlock]:
        return [block for page in self.pages for block in page.blocks]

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
        return "".join(markdown.write(self.pages))

    def _repr_markdown_(self) -> str:
        """What a notebook displays."""
        return "".join(markdown.write(self.pages, embedded))

    def __repr__(self) -> str:
        return f"<Document of {len(self.pages)} pages, {len(self.blocks)} blocks and {len(self.formulas)} formulas>"
