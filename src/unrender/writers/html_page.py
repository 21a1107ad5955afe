"""A document as one HTML file, which runs no script and fetches nothing. Its maths is MathML, which can be spoken."""

import unicodedata
from collections.abc import Iterable
from html import escape
from typing import assert_never

from unrender.document.model.blocks import Code, Failure, Figure, Footnote, Paragraph, Table, spans_of
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Formula, Picture, Span, Spans
from unrender.errors import UnrenderError
from unrender.formats import converted
from unrender.util.html import HEAD
from unrender.writers.html import element_of, table_of
from unrender.writers.inline import failure_of, latex_of, lines_of, one_line
from unrender.writers.manuscript.build import Inline, Manuscript
from unrender.writers.manuscript.heads import restyled
from unrender.writers.manuscript.numbers import Form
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
from unrender.writers.manuscript.references import Citation, Reference
from unrender.writers.pictures import embedded
from unrender.writers.text import plain_text

_TEXT_AREA = (540, 720)  # points
_DEEPEST_HEADING = 6
_TYPES = {"arabic": "1", "alph": "a", "Alph": "A", "roman": "i", "Roman": "I"}
_STYLE = """
body { font: 1.1rem/1.5 Georgia, serif; max-width: 45rem; margin: 2rem auto; padding: 0 1rem }
header, figure { text-align: center } figure.algorithm { text-align: start } figure { margin: 1.5rem 0 }
img { max-width: 100% } pre, .table, .equation > div { overflow: auto hidden }
table { border-collapse: collapse; margin: 1rem auto; text-align: start }
td, th { border: 1px solid #999; padding: .2em .6em }
.equation { display: flex; align-items: center; gap: 1em } .equation > div { flex: 1; padding: .5em 0 }
li > p { margin: .3em 0 } .marked { list-style: none }
.marker { float: inline-start; min-width: 2em; margin-inline-start: -2.3em }
footer, .slide + .slide { border-top: 1px solid #999 } footer, .note { font-size: .9em }
"""


def html_page(pages: Iterable[PageResult]) -> bytes:
    manuscript = Manuscript(pages)
    writer = _Writer(manuscript)
    body = writer.parts(manuscript.parts)
    notes = "".join(f"{note}\n" for note in writer.notes)
    footer = notes and f'<footer role="doc-endnotes">\n{notes}</footer>\n'
    head = (
        f"<!doctype html>\n<html>{HEAD}\n<title>{escape(writer.title or 'Document')}</title>\n<style>{_STYLE}</style>"
    )
    return f"{head}\n<main>\n{body}</main>\n{footer}</html>\n".encode()


class _Writer:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._top = 1 + any(
            isinstance(part, Title) for part in every_part(manuscript.parts)
        )  # the level of a section's heading
        self.title = ""  # the first heading
        self.notes: list[str] = []

    def parts(self, parts: Iterable[Part]) -> str:
        return "".join(f"{text}\n" for text in map(self._part, parts) if text)

    def _part(self, part: Part) -> str:
        match part:
            case Paragraph():
                return self._paragraph(part.spans)
            case Title():
                lines = [self._heading(1, part.spans), *map(self._paragraph, (*part.authors, part.date))]
                return f"<header>{''.join(lines)}</header>"
            case Abstract():
                heading = f"<h{self._top}>{escape(part.name)}</h{self._top}>"
                return f'<section role="doc-abstract">{heading}\n{self.parts(part.parts)}</section>'
            case Section():
                return self._heading(self._top + part.depth - 1, part.head.spans + part.head.rest, part.label)
            case Equation():
                return self._equation(part)
            case Items():
                return self._items(part)
            case Theorem():
                inner = f"{self._paragraph(part.opening, part.label)}\n{self.parts(part.parts[1:])}"
                return f'<div class="{part.name}"{_id(part.label)}>\n{inner}</div>'
            case Float():
                above, caption = self.parts(part.above), self._line(part.head.spans + part.head.rest, part.label)
                inner = f"{above}<figcaption>{caption}</figcaption>\n{self.parts(part.below)}"
                return f'<figure class="{part.name}"{_id(part.label)}>\n{inner}</figure>'
            case Bibliography():
                heading = self._heading(self._top, part.title)
                entries = "".join(self._entry(entry, f"[{entry.marker}]") for entry in part.entries)
                return f'<section role="doc-bibliography">{heading}\n<ol>\n{entries}</ol></section>'
            case Slide():
                heading = self._heading(self._top, part.title)
                return f'<section class="slide">{heading}\n{self.parts(part.parts)}</section>'
            case Code():
                return "<pre><code>" + escape("\n".join(lines_of(part))) + "</code></pre>"
            case Table():
                table = table_of(part, self._line, "\n")
                return f'<div class="table">{table}</div>' + self._paragraph([part.picture] if part.picture else [])
            case Figure():
                return self._paragraph([part.picture])
            case Footnote():
                return f'<p class="note" role="doc-footnote">{self._line(spans_of(part))}</p>'
            case Failure():
                return f"<p><strong>{escape(failure_of(part))}</strong></p>"
            case _:
                assert_never(part)

    def _heading(self, level: int, spans: Spans, label: str = "") -> str:
        self.title = self.title or plain_text(spans, latex_of)
        tag, text = f"h{min(level, _DEEPEST_HEADING)}", self._line(restyled(spans, bold=False), label)
        return text and f'<{tag} dir="auto"{_id(label)}>{text}</{tag}>'

    def _paragraph(self, spans: Iterable[Span], own: str = "") -> str:
        return (text := self._line(spans, own)) and f'<p dir="auto">{text}</p>'

    def _equation(self, equation: Equation) -> str:
        """One number stands at the margin. Those of several rows are a column of the formula."""
        first, *rest = equation.rows
        anchors = "".join(f"<a{_id(row.label)}></a>" for row in rest if row.label)
        number = f"<span>({escape(one_line(first.number))})</span>" * bool(first.number and not rest)
        maths = _mathml(latex_of(equation.formula, tagged=bool(rest)), is_inline=False)
        return f'<div class="equation"{_id(first.label)}><div>{anchors}{maths}</div>{number}</div>'

    def _items(self, items: Items) -> str:
        """A marker that a browser lacks, such as `(a)`, is text within its item."""
        first, attributes = items.first, ""
        is_counted = first is not None and first.form == Form(style=first.form.style, after=".")
        if first and is_counted:
            attributes = f' type="{_TYPES[first.form.style]}" start="{first.value}"'
        entries = "".join(self._entry(entry, "" if is_counted else entry.marker) for entry in items.entries)
        return f"<ol{attributes}>\n{entries}</ol>" if first else f"<ul>\n{entries}</ul>"

    def _entry(self, entry: Entry, marker: str) -> str:
        opening = f' class="marked"><span class="marker">{escape(one_line(marker))} </span>' if marker else ">"
        text = self.parts(entry.parts)
        text = f'<div style="margin-inline-start: {1.5 * entry.indent}em">{text}</div>' if entry.indent else text
        return f"<li{_id(entry.label)}{opening}{text}</li>\n"

    def _line(self, spans: Iterable[Span], own: str = "") -> str:
        return "".join(map(self._run, self._manuscript.runs(spans, own)))

    def _run(self, run: Inline) -> str:
        match run:
            case Reference():
                return f'<a href="#{run.label}">{self._run(run.text)}</a>'
            case Citation():
                return f'<a href="#{run.keys[0][1]}" role="doc-biblioref">{self._run(run.text)}</a>'
            case Footnote():
                number, mark = len(self.notes) + 1, escape(unicodedata.normalize("NFKC", one_line(run.mark)))
                back = f'<a href="#mark-{number}" role="doc-backlink"><sup>{mark}</sup></a>'
                self.notes.append(f'<p id="note-{number}" dir="auto">{back} {self._line(run.spans)}</p>')
                return f'<a href="#note-{number}" id="mark-{number}" role="doc-noteref"><sup>{mark}</sup></a>'
            case Picture():
                width, _ = self._manuscript.size_of(run, _TEXT_AREA)
                return element_of(run, _inline, embedded).replace(">", f' style="width: {width:.0f}pt">')
            case _:
                return element_of(run, _inline, embedded)


def _id(label: str) -> str:
    return label and f' id="{label}"'


def _inline(formula: Formula) -> str:
    return _mathml(latex_of(formula, tagged=False), is_inline=True)


def _mathml(latex: str, is_inline: bool) -> str:
    """What cannot be converted is shown as its LaTeX."""
    try:
        return converted(latex, "mathml", is_inline=is_inline).replace("<math ", f'<math alttext="{escape(latex)}" ', 1)
    except UnrenderError as error:
        return f'<code title="{escape(one_line(str(error)))}">{escape(latex)}</code>'
