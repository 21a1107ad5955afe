"""Declare a manuscript's theorems as they are numbered and set, and take off what LaTeX will put back."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from unrender.document.model.blocks import Paragraph
from unrender.document.model.spans import Formula, Text
from unrender.writers.latex.characters import escaped
from unrender.writers.manuscript.parts import Parts, Theorem, every_part

_END_MARKS = (r"\square", r"\Box", r"\blacksquare")
_END_MARK = re.compile(r"[□■∎] *$")


class Theorems:
    def __init__(self, parts: Parts) -> None:
        self._all = [part for part in every_part(parts) if isinstance(part, Theorem) and part.name != "proof"]
        numbered = [theorem for theorem in self._all if theorem.head.number]
        is_shared = len({t.head.number for t in numbered}) == len({(t.name, t.head.number) for t in numbered})
        self.counters = {theorem.name: numbered[0].name if is_shared else theorem.name for theorem in numbered}
        self.italic = {name for name in {theorem.name for theorem in self._all} if self._is_italic(name)}

    def definitions(self) -> Iterator[str]:
        style = "plain"
        for environment in dict.fromkeys(map(environment_of, self._all)):
            first = next(theorem for theorem in self._all if environment_of(theorem) == environment)
            if (own := "plain" if first.name in self.italic else "definition") != style:
                yield rf"\theoremstyle{{{(style := own)}}}"
            counter = self.counters[first.name] if first.head.number else first.name
            shared = f"[{counter}]" * (counter != first.name)
            yield rf"\newtheorem{'*' * (not first.head.number)}{{{environment}}}{shared}{{{escaped(first.head.name)}}}"

    def _is_italic(self, name: str) -> bool:
        parts = (part for theorem in self._all if theorem.name == name for part in theorem.parts)
        prose = (span for part in parts if isinstance(part, Paragraph) for span in part.spans if isinstance(span, Text))
        return sum(len(run.text.strip()) * (1 if run.italic else -1) for run in prose) > 0


def environment_of(theorem: Theorem) -> str:
    return theorem.name + "*" * (theorem.name != "proof" and not theorem.head.number)


def without_end_mark(parts: Parts) -> Parts | None:
    """A proof's parts without the box at their end; None if they have none."""
    if not (parts and isinstance(last := parts[-1], Paragraph) and last.spans):
        return None
    *spans, end = last.spans
    if isinstance(end, Text) and _END_MARK.search(end.text):
        spans.append(end.with_text(_END_MARK.sub("", end.text)))
    elif not (isinstance(end, Formula) and end.latex in _END_MARKS):
        return None
    return *parts[:-1], replace(last, spans=tuple(spans))
