"""What Mathpix's reply says of one formula, and of prose with maths."""

from html import escape
from typing import Any

from unrender.decoding.hypothesis import Answer
from unrender.document.model.page import FlatBlock, PageResult
from unrender.formats import convert
from unrender.latex.printer import with_tag
from unrender.server.mathpix import markup
from unrender.server.mathpix.options import DataOptions, Options
from unrender.server.mathpix.picture import Opened, as_stored
from unrender.writers.html import plain_block
from unrender.writers.inline import latex_of
from unrender.writers.text import delimited

_Fields = tuple[dict[str, Any], list[dict[str, Any]]]  # the reply's own, and its `line_data`


def of_formula(answer: Answer, opened: Opened, options: Options) -> _Fields:
    number = answer.number.text if answer.number and options.include_equation_tags else None
    latex = with_tag(answer.latex, number)
    is_block = bool(number) or latex.startswith((r"\begin{aligned}", r"\begin{gathered}"))
    rate = round(answer.confidence ** (1 / len(answer.scores)), 4)
    text = latex.join(options.delimiters[is_block])
    fields: dict[str, Any] = {"confidence": answer.confidence, "confidence_rate": rate, "text": text}
    if options.wants("data"):
        fields["data"] = _data(latex, options)
    if options.wants("html"):
        fields["html"] = f"<div>{_html(latex, is_block, options)}</div>"
    return fields | {"latex_styled": latex}, [markup.line("display", opened.region, fields)]


def of_prose(page: PageResult, opened: Opened, options: Options) -> _Fields:
    """The reply's `text`, `html` and `data` are those of its lines, joined. It has no `latex_styled`."""
    lines: list[dict[str, Any]] = []
    for block in (block for block in page.blocks if block.kind != "furniture"):
        own = _block(block, options)
        if own and any(line["included"] for line in lines):
            own["text"] = "\n" + own["text"]
        lines.append(markup.line(block.kind, as_stored(block.box, page.size, opened), own))
    fields: dict[str, Any] = markup.confidences([formula for block in page.blocks for formula in block.formulas])
    for name in ("text", *filter(options.wants, ["html"])):
        fields[name] = "".join(line.get(name, "") for line in lines)
    if options.wants("data"):
        fields["data"] = [entry for line in lines for entry in line.get("data", [])]
    return fields | ({"warnings": page.warnings} if page.warnings else {}), lines


def _block(block: FlatBlock, options: Options) -> dict[str, Any]:
    tagged = bool(options.include_equation_tags)
    if not (text := markup.text_of(block, delimited(*options.delimiters, tagged))):
        return {}
    fields: dict[str, Any] = {"text": text, **markup.confidences(block.formulas)}
    if options.wants("data"):
        fields["data"] = [entry for formula in block.formulas for entry in _data(latex_of(formula, tagged), options)]
    if options.wants("html"):
        fields["html"] = plain_block(block, lambda f: _html(latex_of(f, tagged), f.display, options))
    return fields


def _data(latex: str, options: Options) -> list[dict[str, str]]:
    wanted = options.data_options or DataOptions()
    kinds = (kind for kind in ("asciimath", "mathml", "latex") if getattr(wanted, f"include_{kind}"))
    return [{"type": kind, "value": convert(latex, kind)} for kind in kinds]


def _html(latex: str, is_block: bool, options: Options) -> str:
    """MathML is shown where Mathpix would draw an SVG, and where nothing else is asked for."""
    hidden = "".join(_hidden(entry["type"], entry["value"]) for entry in _data(latex, options))
    wants_svg = options.data_options and options.data_options.include_svg
    shown = convert(latex, "mathml") if wants_svg or not hidden else ""
    return f'<span class="math-{"block" if is_block else "inline"}">{hidden}{shown}</span>'


def _hidden(kind: str, value: str) -> str:
    return f'<{kind} style="display: none">{value if kind == "mathml" else escape(value, quote=False)}</{kind}>'
