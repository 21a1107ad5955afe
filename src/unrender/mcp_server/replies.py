"""What the tools answer."""

from pydantic import BaseModel, Field

from unrender.document.model.blocks import Table
from unrender.result import Block, Document
from unrender.writers.inline import is_doubtful


class Files(BaseModel):
    files: list[str] = Field(description="Paths within the folder.")
    next_start: int | None = Field(description="The `start` that lists the rest, if there is more.")


class FormulaReply(BaseModel):
    latex: str = Field(description="Without delimiters.")
    confidence: float = Field(description="The probability that it is right. Below 0.5, say that it is doubtful.")
    number: str | None = Field(description="The equation's number, if it has one.")
    warning: str | None


class Doubt(BaseModel):
    page: int
    latex: str
    confidence: float


class _OfPages(BaseModel):
    page_count: int = Field(description="Of the whole file.")
    doubtful_formulas: list[Doubt] = Field(description="These are more likely wrong than right.")
    warnings: list[str] = Field(description="What could not be read, and why.")


class PagesReply(_OfPages):
    markdown: str = Field(description="Maths stands between dollars. A comment marks where each page begins.")

    @classmethod
    def of(cls, document: Document, page_count: int) -> "PagesReply":
        markdown = document.to_markdown(page_markers=True)
        doubts = _doubts(document.blocks)
        return cls(markdown=markdown, page_count=page_count, doubtful_formulas=doubts, warnings=_warnings(document))


class TableReply(BaseModel):
    page: int = Field(description="On which it begins.")
    rows: list[list[str]] = Field(description="The text of each cell, with maths between dollars.")
    markdown: str = Field(description="The same, or HTML that shows which cells are merged.")
    confidence: float


class TablesReply(_OfPages):
    tables: list[TableReply]

    @classmethod
    def of(cls, document: Document, page_count: int) -> "TablesReply":
        tables = [
            TableReply(page=block.page, rows=block.rows, markdown=block.markdown, confidence=block.leaf.confidence)
            for block in document.blocks
            if isinstance(block.leaf, Table)
        ]
        doubts = _doubts(document.tables)
        return cls(tables=tables, page_count=page_count, doubtful_formulas=doubts, warnings=_warnings(document))


def _doubts(blocks: list[Block]) -> list[Doubt]:
    formulas = (formula for block in blocks for formula in block.formulas if is_doubtful(formula))
    return [Doubt(page=formula.page, latex=formula.latex, confidence=formula.confidence) for formula in formulas]


def _warnings(document: Document) -> list[str]:
    failed = (f"page {block.page} could not be read: {block.error}" for block in document.blocks if block.error)
    unread = (f"a part of page {part.page} was not read: {part.reason}" for part in document.figures if part.reason)
    return list(dict.fromkeys([*document.warnings, *failed, *unread]))
