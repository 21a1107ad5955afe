"""What a user may choose about how a document is written."""

from dataclasses import dataclass
from typing import Literal, get_args

from msgspec.structs import replace

from unrender.document.model.blocks import Furniture, Paragraph, spans_of
from unrender.document.model.page import PageResult
from unrender.errors import UnrenderError

Dialect = Literal["dollars", "github", "brackets"]
DIALECTS: tuple[Dialect, ...] = get_args(Dialect)


@dataclass(frozen=True, kw_only=True)
class Options:
    maths: Dialect = "dollars"  # the delimiters in Markdown
    page_markers: bool = False  # a comment in Markdown where each page begins
    furniture: bool = False  # running heads, feet and page numbers are written too

    def __post_init__(self) -> None:
        if self.maths not in DIALECTS:
            raise UnrenderError(f"maths must be one of {', '.join(DIALECTS)}")

    def applied_to(self, page: PageResult) -> PageResult:
        """Writers pass over furniture, so that which is wanted becomes paragraphs."""
        tree = (
            Paragraph(spans_of(block), places=block.places) if isinstance(block, Furniture) else block
            for block in page.tree
        )
        return replace(page, tree=tuple(tree)) if self.furniture else page


DEFAULT = Options()
