"""Blocks of prose and maths as Mathpix writes them: its Markdown, its HTML and its `line_data`."""

import math
import re
import uuid
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from unrender.document.model.blocks import Block, Box, Formula
from unrender.writers.text import marked, plain_text

_TYPES = {"heading": "section_header", "display": "math", "table": "table", "figure": "diagram"}
_Maths = Callable[[Formula], str]


def text_of(block: Block, maths: _Maths) -> str:
    """Mathpix writes headings and tables as LaTeX does."""
    if block.kind == "table":
        rows = (" & ".join(plain_text(cell, maths, _escaped) for cell in row) for row in block.rows)
        body = "".join(f"\\hline {row} \\\\\n" for row in rows)
        return f"\\begin{{tabular}}{{|{'l|' * len(block.rows[0])}}}\n{body}\\hline\n\\end{{tabular}}"
    text = plain_text(marked(block), maths, _escaped)
    return rf"\section*{{{text}}}" if block.kind == "heading" else text


def html_of(block: Block, maths: _Maths) -> str:
    if block.kind == "table":
        rows = ("".join(f"<td>{plain_text(cell, maths, escape)}</td>" for cell in row) for row in block.rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>\n"
    tag, html = "h2" if block.kind == "heading" else "div", plain_text(marked(block), maths, escape)
    return html and f"<{tag}>{html}</{tag}>\n"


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


def _escaped(text: str) -> str:
    return re.sub(r"[\\$%&#_*{}<]", r"\\\g<0>", text)
