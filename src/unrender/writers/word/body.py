"""A manuscript as a Word document, whose lists, headings and captions Word numbers itself."""

from collections import Counter
from collections.abc import Iterable
from typing import assert_never

from unrender.document.model.blocks import Code, Failure, Figure, Footnote, Paragraph, Table, spans_of
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Spans
from unrender.writers.inline import failure_of, lines_of
from unrender.writers.manuscript.build import Manuscript
from unrender.writers.manuscript.heads import restyled
from unrender.writers.manuscript.numbers import Count, Form, count_of
from unrender.writers.manuscript.parts import (
    Abstract,
    Bibliography,
    Entry,
    Equation,
    Float,
    Items,
    Part,
    Section,
    Slide,
    Theorem,
    Title,
    every_part,
)
from unrender.writers.word.file import WordFile
from unrender.writers.word.lines import SHADED, Lines
from unrender.writers.word.markup import as_typed, field, paragraph, run, text
from unrender.writers.word.numbering import LEVELS, Numbering
from unrender.writers.word.styles import CENTRED, HEADING_SIZES, INDENT, PAGE, STYLES
from unrender.writers.word.tables import table_of

_SWITCHES = {"arabic": "ARABIC", "alph": "alphabetic", "Alph": "ALPHABETIC", "roman": "roman", "Roman": "ROMAN"}
_KEPT_WITH_NEXT = "<w:keepNext/>"


def word_document(pages: Iterable[PageResult]) -> bytes:
    manuscript, file, numbering = Manuscript(pages), WordFile(), Numbering()
    lines = Lines(manuscript, file)
    body = _Body(manuscript, lines, numbering).parts(manuscript.parts)
    return file.finished((body or "<w:p/>") + PAGE, styles=STYLES, numbering=numbering.xml, **lines.word_parts())


class _Body:
    def __init__(self, manuscript: Manuscript, lines: Lines, numbering: Numbering) -> None:
        self._lines, self._numbering = lines, numbering
        self._headings = numbering.of_headings(p for p in every_part(manuscript.parts) if isinstance(p, Section))
        self._captions = Counter[str]()  # the last number of each kind

    def parts(self, parts: Iterable[Part], depth: int = 0, style: str = "") -> str:
        """`depth` counts the lists around them, and `style` is that of their paragraphs."""
        return "".join(self._part(part, depth, style) for part in parts)

    def _part(self, part: Part, depth: int, style: str) -> str:
        indent = f'<w:ind w:left="{INDENT * min(depth, LEVELS)}"/>' * bool(depth)
        match part:
            case Paragraph():
                return paragraph(self._lines.line(part.spans), style, indent)
            case Title():
                lines = [(part.spans, "Title"), *((line, "Author") for line in part.authors), (part.date, "Date")]
                return "".join(paragraph(self._lines.line(spans), name) for spans, name in lines if spans)
            case Abstract():
                return paragraph(text(part.name), "AbstractTitle") + self.parts(part.parts, depth, "Abstract")
            case Section() if part.head.number and self._headings:
                return self._heading(part.head.rest, part.depth, part.label, self._headings[part.depth - 1])
            case Section():
                return self._heading(part.head.spans + part.head.rest, part.depth, part.label)
            case Equation():
                marks = "".join(self._lines.bookmarked("", row.label) for row in part.rows)
                return paragraph(marks + self._lines.line([part.formula]), "", indent + CENTRED)
            case Items():
                counted = self._numbering.new_list(part.first, part.entries[0].marker, depth)
                return "".join(self._entry(entry, counted, depth, "ListParagraph") for entry in part.entries)
            case Theorem():
                runs = self._lines.bookmarked("", part.label) + self._lines.line(part.opening, part.label)
                return paragraph(runs, style, indent) + self.parts(part.parts[1:], depth, style)
            case Float():
                return self.parts(part.above, depth) + self._caption(part) + self.parts(part.below, depth)
            case Bibliography():
                return self._heading(part.title) + self._bibliography(part)
            case Slide():
                return (self._heading(part.title) if part.title else "") + self.parts(part.parts)
            case Code():
                return paragraph(run("<w:br/>").join(map(as_typed, lines_of(part))), "SourceCode", indent)
            case Table():
                table = table_of(part, self._lines.line)
                return table + (paragraph(self._lines.line([part.picture]), "", CENTRED) if part.picture else "")
            case Figure():
                return paragraph(self._lines.line([part.picture]), "", indent + CENTRED)
            case Footnote():
                return paragraph(self._lines.line(spans_of(part)), "FootnoteText", indent)
            case Failure():
                return paragraph(text(failure_of(part), SHADED))
            case _:
                assert_never(part)

    def _heading(self, spans: Spans, depth: int = 1, label: str = "", counted: str = "") -> str:
        runs = self._lines.bookmarked(self._lines.line(restyled(spans, bold=False, italic=False), label), label)
        return paragraph(runs, f"Heading{min(depth, len(HEADING_SIZES))}", counted)

    def _entry(self, entry: Entry, counted: str, depth: int, style: str) -> str:
        first = entry.parts[0] if entry.parts else None
        spans, rest = (first.spans, entry.parts[1:]) if isinstance(first, Paragraph) else ((), entry.parts)
        runs = run("<w:tab/>") * entry.indent + self._lines.line(spans)
        opening = paragraph(self._lines.bookmarked("", entry.label) + runs, style, counted)
        return opening + self.parts(rest, depth + 1, style)

    def _bibliography(self, bibliography: Bibliography) -> str:
        written, counted, expected = "", "", ""
        for entry in bibliography.entries:
            first = Count(Form("[", "arabic", "]"), int(entry.marker)) if entry.marker.isdecimal() else None
            if entry.marker != expected:
                counted = self._numbering.new_list(first, f"[{entry.marker}]", 0)
            written += self._entry(entry, counted, 0, "Bibliography")
            expected = str(first.value + 1) if first else ""
        return written

    def _caption(self, float: Float) -> str:
        """Its count is a field, as Word's own captions have it, so that a table of figures finds it."""
        head, runs = float.head, self._lines.line(float.head.spans, float.label)
        if count := count_of(head.number, Count(Form(), 1)):
            restart = rf" \r {count.value}" * (count.value != self._captions[float.name] + 1)
            self._captions[float.name] = count.value
            before, style, _ = count.form
            instruction = rf"SEQ {float.name.title()} \* {_SWITCHES[style]}{restart}"
            number = text(before) * bool(before) + field(instruction, text(head.number.removeprefix(before)))
            runs = text(f"{head.name} ") + self._lines.bookmarked(number, float.label) + text(head.end)
        runs = runs + text(" ") * bool(runs) + self._lines.line(head.rest)
        return paragraph(runs, "Caption", _KEPT_WITH_NEXT * bool(float.below))
