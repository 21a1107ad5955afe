"""A document's blocks as the lines of `--json`, and their schema."""

import json
from typing import Annotated, Any, Literal, cast

import msgspec
from msgspec import Meta, Struct

from unrender.document.model.blocks import Heading, Table
from unrender.document.model.box import Box
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula
from unrender.writers import markdown
from unrender.writers.options import Dialect
from unrender.writers.pictures import Link
from unrender.writers.text import TextCell, cells_of

_DECIMALS = 2
_Kind = Literal[
    "heading", "paragraph", "item", "display", "code", "table", "figure", "caption", "footnote", "furniture", "error"
]
_Box = Annotated[Box, Meta(description="Left, top, right and bottom, in a picture's pixels or a PDF's points.")]
_Page = Annotated[int, Meta(ge=1)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class FormulaRecord(Struct, kw_only=True, omit_defaults=True):
    """A formula. Its `latex` has no delimiters, and its `number` no parentheses."""

    latex: str
    display: bool
    number: str | None
    numbers: Annotated[tuple[str, ...], Meta(description="Only if its rows have their own: each row's, or empty.")] = ()
    page: _Page
    box: _Box
    confidence: _Share
    verified: Annotated[bool | None, Meta(description="Whether it agrees with a PDF's own glyphs, if that is known.")]


class FigureRecord(Struct):
    """A picture. It has a `reason` if it is a part that could not be read."""

    file: str
    box: _Box
    reason: str | None


class PlaceRecord(Struct):
    """A part of a block that lies in one column of one page."""

    page: _Page
    box: _Box


class BlockRecord(Struct):
    """A line of `unrender --document --json`. Later releases may add fields and kinds."""

    source: str | None
    page: Annotated[_Page | None, Meta(description="Where it begins; null for a file that cannot be opened.")]
    kind: _Kind
    box: _Box | None
    text: Annotated[str, Meta(description="Its Markdown.")]
    formulas: list[FormulaRecord]
    figures: list[FigureRecord]
    confidence: Annotated[_Share | None, Meta(description="The lowest of its formulas.")]
    error: str | None
    places: list[PlaceRecord]
    depth: Annotated[int, Meta(ge=0, description="How many lists it lies in.")]
    environment: Annotated[str | None, Meta(description="What it is a part of, such as `theorem` or `figure`.")]
    marker: Annotated[str | None, Meta(description="An item's, as printed; empty for a bullet.")]
    level: Annotated[int | None, Meta(description="A heading's, from 1.")]
    ocr: Annotated[bool, Meta(description="Whether any of its words came from OCR.")]
    ocr_confidence: Annotated[_Share | None, Meta(description="The lowest of those words.")]
    cells: Annotated[list[TextCell], Meta(description="A table's, row by row.")]
    table_confidence: Annotated[_Share | None, Meta(description="In a table's rows, columns and cells.")]


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(BlockRecord)}


def write(source: str | None, page: PageResult, link: Link, dialect: Dialect = "dollars") -> str:
    return "".join(json.dumps(record_of_block(source, block, link, dialect)) + "\n" for block in page.blocks)


def record_of_block(source: str | None, block: FlatBlock, link: Link, dialect: Dialect = "dollars") -> dict[str, Any]:
    links, leaf = {figure.name: link(figure) for figure in block.figures}, block.leaf
    record = BlockRecord(
        source=source,
        page=block.page or None,
        kind=cast(_Kind, block.kind),
        box=_rounded(block.box) if block.page else None,
        text="" if block.error else markdown.text_of(block, lambda figure: links[figure.name], dialect),
        formulas=list(map(_record_of_formula, block.formulas)),
        figures=[FigureRecord(links[figure.name], _rounded(figure.box), figure.reason) for figure in block.figures],
        confidence=min((formula.confidence for formula in block.formulas), default=None),
        error=block.error,
        places=[PlaceRecord(place.page, _rounded(place.box)) for place in block.places if place.page],
        depth=block.depth,
        environment=block.environment,
        marker=block.marker,
        level=leaf.level if isinstance(leaf, Heading) else None,
        ocr=block.ocr_confidence is not None,
        ocr_confidence=block.ocr_confidence,
        cells=cells_of(leaf) if isinstance(leaf, Table) else [],
        table_confidence=leaf.confidence if isinstance(leaf, Table) else None,
    )
    return msgspec.to_builtins(record)


def _record_of_formula(formula: Formula) -> FormulaRecord:
    fields: dict[str, Any] = {name: getattr(formula, name) for name in FormulaRecord.__struct_fields__}
    return msgspec.structs.replace(FormulaRecord(**fields), box=_rounded(formula.box))


def _rounded(box: Box) -> Box:
    left, top, right, bottom = (round(side, _DECIMALS) for side in box)
    return left, top, right, bottom
