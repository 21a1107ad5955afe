"""Prose with maths as other readers give it: plain text, with each formula between delimiters."""

from collections.abc import Callable, Iterable

from unrender.document.model.blocks import Block, Formula, Span, Text
from unrender.writers.inline import latex_of, runs_of

Delimiters = tuple[str, str]


def delimited(inline: Delimiters, display: Delimiters, tagged: bool) -> Callable[[Formula], str]:
    return lambda formula: latex_of(formula, tagged).join(display if formula.display else inline)


def marked(block: Block) -> list[Span]:
    """A block's spans, after its marker if it is an item."""
    return [*[Text(f"{block.marker or '-'} ")] * (block.kind == "item"), *block.spans]


def plain_text(spans: Iterable[Span], maths: Callable[[Formula], str], prose: Callable[[str], str] = str) -> str:
    """Figures have no text. A space that a delimiter brings along is not doubled."""
    text = ""
    for run in runs_of(spans):
        part = prose(run.text) if isinstance(run, Text) else maths(run) if isinstance(run, Formula) else ""
        text += part.lstrip(" ") if text[-1:] in ("", " ") else part
    return text.rstrip(" ")
