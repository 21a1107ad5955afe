"""Write blocks as Markdown."""

from collections.abc import Iterable

from unrender.document.blocks import Block, Formula, Span, Text


def to_markdown(blocks: Iterable[Block]) -> str:
    return "".join("".join(map(_span, block.all_spans())) + "\n\n" for block in blocks)


def _span(span: Span) -> str:
    if isinstance(span, Text):
        return span.text
    if isinstance(span, Formula):
        return f"$${span.latex}$$" if span.display else f"${span.latex}$"
    return f"![]({span.name})"
