"""The parts of a manuscript as LaTeX's commands and environments."""

import re
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from unrender.document.model.blocks import Code, Failure, Figure, Footnote, Paragraph, Table
from unrender.document.model.content import text_of
from unrender.document.model.spans import Spans, Text
from unrender.writers.inline import failure_of, lines_of, tag_of
from unrender.writers.latex import tables
from unrender.writers.latex.characters import escaped
from unrender.writers.latex.counters import SECTIONS, Counters
from unrender.writers.latex.lines import Lines
from unrender.writers.latex.theorems import Theorems, environment_of, without_end_mark
from unrender.writers.manuscript.build import Manuscript
from unrender.writers.manuscript.heads import restyled
from unrender.writers.manuscript.numbers import Form, count_of
from unrender.writers.manuscript.parts import (
    Abstract,
    Bibliography,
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
from unrender.writers.pictures import Link

_DEEPEST, _DEEPEST_ON_SLIDES = 4, 3  # of LaTeX's lists
_FULL_SLIDE = (7, 700)  # parts, and characters of LaTeX, beyond which a slide may need to shrink
_USUAL_LIST = Form(after=".")
_ALGORITHM = r"\floatstyle{ruled}\newfloat{algorithm}{H}{loa}"


class _Within(NamedTuple):
    depth: int = 0  # of lists
    is_float: bool = False
    is_italic: bool = False


_AT_THE_TOP = _Within()


class Body:
    def __init__(self, manuscript: Manuscript, link: Link) -> None:
        self._manuscript, self._lines = manuscript, Lines(manuscript, link)
        self._counters, self._theorems = Counters(), Theorems(manuscript.parts)
        self._names: dict[str, str] = {}  # of each kind of float, as its first caption has it

    def definitions(self) -> list[str]:
        """What the preamble must declare for the parts that have been written."""
        names = [
            _ALGORITHM + rf"\floatname{{algorithm}}{{{name}}}"
            if kind == "algorithm"
            else rf"\renewcommand{{\{kind}name}}{{{name}}}"
            for kind, name in self._names.items()
            if kind == "algorithm" or name not in ("", kind.title())
        ]
        return [*self._theorems.definitions(), *names, *self._counters.definitions]

    def parts(self, parts: Iterable[Part], within: _Within = _AT_THE_TOP) -> str:
        """A display belongs to the paragraph before it, and to the next if that goes on with its sentence."""
        text, last = "", None
        for part in parts:
            if written := self._part(part, within) + ("" if within.is_float else self._lines.waiting_notes()):
                goes_on = isinstance(last, Equation) and isinstance(part, Paragraph) and _goes_on(part)
                text += "\n" * bool(text) * (1 if goes_on or isinstance(part, Equation) else 2) + written
                last = part
        return text

    def _part(self, part: Part, within: _Within) -> str:
        match part:
            case Paragraph():
                spans = restyled(part.spans, italic=False) if within.is_italic else part.spans
                return self._lines.line(spans, within.is_float)
            case Title():
                return self._title(part)
            case Abstract():
                return _renamed("abstract", part.name, "Abstract") + _environment("abstract", self.parts(part.parts))
            case Section():
                return self._section(part)
            case Equation():
                return self._equation(part)
            case Items():
                return self._items(part, within)
            case Theorem():
                return self._theorem(part, within)
            case Float():
                return self._float(part, within)
            case Bibliography():
                return self._bibliography(part)
            case Slide():
                return self._slide(part)
            case Code():
                return self._code(part)
            case Table():
                return self._table(part, within)
            case Figure():
                return _centred(self._lines.picture(part.picture), within)
            case Footnote():
                return self._lines.note_text(part)
            case Failure():
                return self._lines.line([Text(failure_of(part), bold=True)])
            case _:
                assert_never(part)

    def _boxed(self, spans: Spans) -> str:
        return self._lines.line(spans, is_boxed=True)

    def _title(self, title: Title) -> str:
        """`\\maketitle` has its own marks for footnotes, and would begin a new page."""
        authors = " \\\\\n  ".join(_guarded(self._boxed(line)) for line in title.authors)
        fields = {"title": self._boxed(title.spans), "author": authors, "date": self._boxed(title.date)}
        text = "".join(f"\\{name}{{{value}}}\n" for name, value in fields.items())
        text = re.sub(r"\\protect\\footnotemark\[(\d+)\]", r"\\textsuperscript{\1}", text)
        if self._manuscript.slides:
            return text + r"\titlepage"
        return text + (r"\maketitle" if title is self._manuscript.parts[0] else r"{\let\newpage\relax\maketitle}")

    def _section(self, section: Section) -> str:
        name, title = (*SECTIONS, "paragraph")[min(section.depth - 1, len(SECTIONS))], self._boxed(section.head.rest)
        if not section.label:
            return rf"\{name}{'*' * (name in SECTIONS)}{{{title}}}"
        return self._counters.step(name, section.head.number) + rf"\{name}{{{title}}}\label{{{section.label}}}"

    def _equation(self, equation: Equation) -> str:
        """A number that is no plain count, such as `3a`, is a tag. So is one that jumps within a display."""
        commands, rows = None, []
        is_numbered = any(row.number for row in equation.rows)
        for latex, number, label in equation.rows:
            count, end = count_of(number), rf" \label{{{label}}}" if number else r" \notag" * is_numbered
            is_plain = count and count.form.style == "arabic" and re.fullmatch(r"[A-Za-z0-9.-]*[0-9]", number)
            if is_plain and (commands is None or self._counters.is_next("equation", number)):
                commands = (commands or "") + self._counters.step("equation", number)
            elif number:
                end = rf" \tag{{{tag_of(number)}}}{end}"
            rows.append("  " + _guarded(latex.lstrip(), "{}") + end)
        if not is_numbered and equation.name == "equation":
            return f"\\[\n{rows[0]}\n\\]"
        return (commands or "") + _environment(equation.name + "*" * (not is_numbered), " \\\\\n".join(rows))

    def _items(self, items: Items, within: _Within) -> str:
        """Beamer does not go with enumitem, so there an unusual count is a marker on each item."""
        first, is_slide = items.first, bool(self._manuscript.slides)
        is_open = within.depth < (_DEEPEST_ON_SLIDES if is_slide else _DEEPEST)
        options = []
        if first and (first.form != _USUAL_LIST or (within.depth and not is_slide)):
            before, after = (text and f"{{{escaped(text)}}}" for text in (first.form.before, first.form.after))
            options.append(rf"label={before}\{first.form.style}*{after}")
        options += [f"start={first.value}"] if first and first.value != 1 else []
        is_counted = first and is_open and not (is_slide and options)
        lines = []
        for entry in items.entries:
            marker = "" if is_counted or not entry.marker else f"[{{{self._boxed((Text(entry.marker),))}}}]"
            text = _guarded(self.parts(entry.parts, within._replace(depth=within.depth + 1)))
            lines.append(rf"\item{marker} " + "\\quad " * entry.indent + text)
        if not is_open:
            return "\n".join(lines)
        option = f"[{', '.join(options)}]" if is_counted and options else ""
        return _environment("enumerate" if is_counted else "itemize", "\n".join(lines), option)

    def _theorem(self, theorem: Theorem, within: _Within) -> str:
        head, parts, before, label = theorem.head, theorem.parts, "", ""
        note = self._boxed(head.note)
        if theorem.name == "proof":
            ended = without_end_mark(parts)
            note, parts = "" if note == "Proof" else note, ended or parts
            label = "" if ended else r"\renewcommand{\qedsymbol}{}"
        elif head.number:
            before = self._counters.step(self._theorems.counters[theorem.name], head.number)
            label = rf"\label{{{theorem.label}}}"
        text = _guarded(self.parts(parts, within._replace(is_italic=theorem.name in self._theorems.italic)))
        return before + _environment(environment_of(theorem), text, (note and f"[{_argument(note)}]") + label)

    def _float(self, float: Float, within: _Within) -> str:
        """It stays where it is read. LaTeX gives up on a long run of floats that may move."""
        head, parts = float.head, (*float.above, *float.below)
        before = self._counters.step(float.name, head.number) if head.number else ""
        self._names[float.name] = self._names.get(float.name) or escaped(head.name)
        caption = self._boxed(head.rest)
        caption = rf"\caption{{{caption}}}\label{{{float.label}}}" if head.number else caption
        table = parts[0] if len(parts) == 1 and float.name == "table" and head.number else None
        if isinstance(table, Table) and self._is_long(table, within):
            return before + self._table(table, within, caption)
        above, below = (self.parts(side, within._replace(is_float=True)) for side in (float.above, float.below))
        gap = r"\smallskip" * bool(below and float.name != "algorithm")
        lines = [r"\centering" * (float.name != "algorithm"), above, caption + gap, below]
        between = "\n" if head.number else "\n\n"
        return before + _environment(float.name, between.join(filter(None, lines)), "[H]")

    def _bibliography(self, bibliography: Bibliography) -> str:
        lines, count = [], 0
        for key, parts, label, _ in bibliography.entries:
            count += (is_next := key == str(count + 1))
            option = "" if is_next else f"[{escaped(key)}]"
            lines.append(rf"\bibitem{option}{{{label}}} {self.parts(parts, _Within(depth=1))}")
        widest = escaped(max((entry.marker for entry in bibliography.entries), key=len))
        name = _renamed("ref", self._boxed(bibliography.title), "References")
        return name + _environment("thebibliography", "\n".join(lines), f"{{{widest}}}")

    def _slide(self, slide: Slide) -> str:
        title = self._boxed(slide.title)
        text, parts = self.parts(slide.parts) + self._lines.waiting_notes(), list(every_part(slide.parts))
        has_box = len(parts) > 1 and any(isinstance(part, Figure | Table | Code) for part in parts)
        is_full = has_box or len(parts) > _FULL_SLIDE[0] or len(text) > _FULL_SLIDE[1]
        return _environment("frame", _guarded(text), "[shrink]" * is_full + (title and f"{{{title}}}"))

    def _code(self, code: Code) -> str:
        """`verbatim` takes only ASCII, would end at a line that says so, and cannot lie in a frame."""
        text = "\n".join(lines_of(code))
        if text.isascii() and "{verbatim}" not in text and not self._manuscript.slides:
            return _environment("verbatim", text.expandtabs())
        lines = (r"\mbox{" + escaped(line).replace(" ", "~") + "}" for line in lines_of(code))
        return "{\\noindent\\small\\ttfamily\n" + "\\\\\n".join(lines) + "\\par}"

    def _is_long(self, table: Table, within: _Within) -> bool:
        return not (within.is_float or self._manuscript.slides) and tables.is_long(table)

    def _table(self, table: Table, within: _Within, caption: str = "") -> str:
        if not table.slots():
            return ""
        if self._is_long(table, within):
            text = tables.longtable(table, self._boxed, caption)
        else:
            text = _centred(tables.tabular(table, self._boxed), within)
        return text + (f"\n\n{_centred(self._lines.picture(table.picture), within)}" if table.picture else "")


def _goes_on(paragraph: Paragraph) -> bool:
    return not text_of(paragraph.spans).lstrip()[:1].isupper()


def _environment(name: str, text: str, arguments: str = "") -> str:
    return "\n".join(filter(None, [rf"\begin{{{name}}}{arguments}", text, rf"\end{{{name}}}"]))


def _centred(text: str, within: _Within) -> str:
    return text if within.is_float else _environment("center", text)


def _renamed(command: str, name: str, usual: str) -> str:
    return f"\\renewcommand{{\\{command}name}}{{{name}}}\n" * (name != usual)


def _guarded(text: str, guard: str = "\\relax ") -> str:
    """Keep the command before some text from taking its first sign for an argument."""
    return guard * text.startswith(("[", "*") if guard == "{}" else ("[", "*", "<", "{")) + text


def _argument(text: str) -> str:
    return f"{{{text}}}" if "]" in text else text
