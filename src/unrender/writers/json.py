"""A document's blocks as the lines of `--json`."""

import json
from typing import Any

from msgspec.structs import asdict

from unrender.document.model.box import Box
from unrender.document.model.page import FlatBlock, PageResult
from unrender.document.model.spans import Formula
from unrender.writers import markdown
from unrender.writers.options import Dialect
from unrender.writers.pictures import Link

_DECIMALS = 2


def write(source: str | None, page: PageResult, link: Link, dialect: Dialect = "dollars") -> str:
    return "".join(json.dumps(record_of_block(source, block, link, dialect)) + "\n" for block in page.blocks)


def record_of_block(source: str | None, block: FlatBlock, link: Link, dialect: Dialect = "dollars") -> dict[str, Any]:
    """`text` is the block's Markdown. A file that cannot be opened has one block, an error, with no page or box."""
    links = {figure.name: link(figure) for figure in block.figures}
    return {
        "source": source,
        "page": block.page or None,
        "kind": block.kind,
        "box": _rounded(block.box) if block.page else None,
        "formulas": [_record_of_formula(formula) for formula in block.formulas],
        "text": "" if block.error else markdown.text_of(block, lambda figure: links[figure.name], dialect),
        "figures": [{"file": links[f.name], "box": _rounded(f.box), "reason": f.reason} for f in block.figures],
        "confidence": min((formula.confidence for formula in block.formulas), default=None),
        "error": block.error,
        "places": [{"page": place.page, "box": _rounded(place.box)} for place in block.places if place.page],
        "depth": block.depth,
        "environment": block.environment,
    }


def _record_of_formula(formula: Formula) -> dict[str, Any]:
    """`numbers` is there only if its rows have their own."""
    record = asdict(formula) | {"box": _rounded(formula.box)}
    return {name: value for name, value in record.items() if name != "numbers" or value}


def _rounded(box: Box) -> list[float]:
    return [round(side, _DECIMALS) for side in box]
