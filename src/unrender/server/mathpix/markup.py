"""Blocks of prose and maths as Mathpix writes them: its Markdown and its `line_data`."""

import math
import re
import uuid
from collections.abc import Sequence
from typing import Any

from unrender.document.model.blocks import Heading, Table, width_of
from unrender.document.model.box import Box
from unrender.document.model.page import FlatBlock
from unrender.document.model.spans import Formula
from unrender.writers.latex.tables import row_of
from unrender.writers.text import FormulaWriter, lines_of, plain_text

_TYPES = {"heading": "section_header", "display": "math", "table": "table", "figure": "diagram"}


def text_of(block: FlatBlock, maths: FormulaWriter) -> str:
    """Mathpix writes headings and tables as LaTeX does."""
    if isinstance(block.leaf, Table) and (slots := block.leaf.slots()):
        body = ""
        for row in slots:
            texts = ["" if slot.is_continued else plain_text(slot.cell.spans, maths, escaped) for slot in row]
            body += f"\\hline {row_of(row, texts, lambda *_: '|l|')}\n"
        return f"\\begin{{tabular}}{{|{'l|' * width_of(slots[0])}}}\n{body}\\hline\n\\end{{tabular}}"
    text = "".join(lines_of(block, maths, escaped))
    if not isinstance(block.leaf, Heading):
        return text
    depth = min(max(block.leaf.level - 2, 0), 2)  # the first level is a title's
    return rf"\{'sub' * depth}section*{{{text}}}"


def confidences(formulas: Sequence[Formula]) -> dict[str, float]:
    """That all formulas are right, and the same for each of their characters. Prose counts as right."""
    confidence = math.prod((formula.confidence for formula in formulas), start=1.0)
    log = sum(math.log(max(formula.confidence, 1e-9)) for formula in formulas)
    rate = math.exp(log / max(sum(len(formula.latex) for formula in formulas), 1))
    return {"confidence": round(confidence, 4), "confidence_rate": round(rate, 4)}


def line(kind: str, box: Box, fields: dict[str, Any]) -> dict[str, Any]:
    """An entry of `line_data`. One without `text` is no part of the reply's own."""
    left, top, right, bottom = map(round, box)
    is_included = "text" in fields
    return {
        "id": uuid.uuid4().hex,
        "type": _TYPES.get(kind, "text"),
        "cnt": [[left, top], [right, top], [right, bottom], [left, bottom]],
        "included": is_included,
        "conversion_output": is_included,
        **({"after_hyphen": False} if is_included else {"error_id": "image_not_supported"}),
        **fields,
    }


def escaped(text: str) -> str:
    return re.sub(r"[\\$%&#_*{}<]", r"\\\g<0>", text)
