"""A document's blocks as the lines of `--json`."""

from unrender.document.model.blocks import Block, Box, Formula
from unrender.outputs.records import Record
from unrender.pipeline.confidence import LOW
from unrender.writers.markdown import Link, to_markdown


def is_doubtful(formula: Formula) -> bool:
    return formula.confidence < LOW


def record_of_block(source: str | None, block: Block, link: Link) -> Record:
    """`text` is the block's Markdown. A file that cannot be opened has one block, an error, with no page or box."""
    links = {figure.name: link(figure) for figure in block.figures}
    return {
        "source": source,
        "page": block.page or None,
        "kind": block.kind,
        "box": _rounded(block.box) if block.page else None,
        "text": "" if block.error else to_markdown([block], lambda figure: links[figure.name]).strip(),
        "formulas": [{**vars(formula), "box": _rounded(formula.box)} for formula in block.formulas],
        "figures": [{"file": links[f.name], "box": _rounded(f.box), "reason": f.reason} for f in block.figures],
        "confidence": min((formula.confidence for formula in block.formulas), default=None),
        "error": block.error,
    }


def _rounded(box: Box) -> list[float]:
    return [round(side, 2) for side in box]
