"""From the parts of lines to the spans of a block."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from unrender.document.model.content import Maths, Part, Parts
from unrender.document.model.spans import Formula, Span, Spans, Text
from unrender.document.structure.hyphens import line_end
from unrender.document.structure.spelling import (
    as_written,
    is_complete,
    split_brackets,
    split_punctuation,
    without_comment_sign,
)


def spans_from(lines: Iterable[Parts], page: int, vocabulary: Container[str] = ()) -> Spans:
    """Join some lines, spell their formulas, and make a run of the words of each style."""
    spans: list[Span] = []
    for part in (part for whole in _joined(lines, vocabulary) for part in _without_punctuation(whole)):
        last = spans[-1] if spans else None
        if isinstance(part, Maths):
            spans.append(formula_from(part, page))
        elif isinstance(part, Text) and isinstance(last, Text) and _is_one_run(last, part):
            known = [run.confidence for run in (last, part) if run.confidence is not None]
            spans[-1] = replace(last, text=last.text + part.text, confidence=min(known, default=None))
        else:
            spans.append(part)
    return tuple(spans)


def _is_one_run(before: Text, after: Text) -> bool:
    return after.text.isspace() or (after.has_style_of(before) and after.is_doubtful == before.is_doubtful)


def formula_from(maths: Maths, page: int, display: bool = False) -> Formula:
    return Formula(
        latex=as_written(maths.tokens, display),
        display=display,
        number=maths.number if display else None,
        numbers=maths.numbers if display else (),
        page=page,
        box=maths.box,
        confidence=maths.confidence,
        verified=maths.verified and (is_complete(maths.tokens) or None),
    )


def _joined(lines: Iterable[Parts], vocabulary: Container[str]) -> list[Part]:
    """A word or a formula that breaks across two lines is one again."""
    parts: list[Part] = []
    for first, *rest in filter(None, lines):
        last = parts[-1] if parts else None
        if isinstance(last, Maths) and isinstance(first, Maths):
            parts[-1] = last.continued(first)
        elif isinstance(last, Text) and isinstance(first, Text):
            parts[-1:] = last.with_text(line_end(last.text, first.text, vocabulary)), first
        else:
            parts += [Text(" "), first] if last else [first]
        parts += rest
    return parts


def _without_punctuation(part: Part) -> list[Part]:
    """Give back to the sentence what an inline formula has taken of it."""
    if not isinstance(part, Maths):
        return [part]
    if (tokens := without_comment_sign(part.tokens)) != part.tokens:
        return [*(_without_punctuation(part._replace(tokens=tokens, verified=None)) if tokens else ()), Text(" ▷")]
    tokens, punctuation = split_punctuation(part.tokens)
    opening, tokens, closing = split_brackets(tokens)
    maths = part._replace(tokens=tokens, verified=part.verified and (not (opening or closing) or None))
    return [found for found in (Text(opening), maths, Text(closing + punctuation)) if found != Text("")]
