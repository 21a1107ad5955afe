"""Make a block's spans ready to be written, in whatever format."""

import re
from collections.abc import Iterable
from typing import TypeVar
from urllib.parse import quote

from unrender.document.model.blocks import Code, Failure, Heading
from unrender.document.model.spans import Formula, NoteMark, Picture, Span, Text
from unrender.latex.printer import with_tag
from unrender.pipeline.confidence import LOW

Run = Text | Formula | Picture
_Span = TypeVar("_Span", bound=Span)

_ADDRESS = re.compile(r"(https?://|mailto:)\S", re.I)  # any other kind may run a script or open a file
_OF_ROWS = re.compile(r"\\begin\{(?P<name>align|gather)ed\}(?P<rows>.*)\\end\{(?P=name)ed\}")
# Control characters, a soft hyphen, halves of surrogate pairs and non-characters: XML or TeX would refuse them.
_NO_TEXT = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ud800-\udfff\ufeff\ufffe\uffff]")


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", _NO_TEXT.sub("", text))


def lines_of(listing: Code) -> list[str]:
    return [_NO_TEXT.sub("", line).rstrip() for line in listing.text.splitlines()]


def title_of(heading: Heading) -> list[Span]:
    """A heading's spans, without the styles that the format gives to it anyway."""
    return [
        Text(span.text, link=span.link, struck=span.struck) if isinstance(span, Text) else span
        for span in heading.spans
    ]


def address_of(run: Text) -> str | None:
    """Where a run leads, if that is safe to follow. Brackets, quotes, spaces and backslashes are encoded."""
    address = one_line(run.link or "").strip()
    return quote(address, ":/?#@&=+,;%").replace("~", "%7E") if _ADDRESS.match(address) else None


def printed_runs(spans: Iterable[Span]) -> list[Run]:
    """The runs, with the marks of notes as they are printed."""
    return runs_of(Text(span.mark) if isinstance(span, NoteMark) else span for span in spans)


def runs_of(spans: Iterable[_Span]) -> list[_Span | Text]:
    """Join neighbouring prose of one style, on one line and with no space at either end. Empty formulas go."""
    runs: list[_Span | Text] = []
    for span in filter(_is_inked, spans):
        if not isinstance(span, Text):
            runs.append(span)
        elif runs and isinstance(last := runs[-1], Text) and last.has_style_of(span):
            runs[-1] = last.with_text(one_line(last.text + span.text))
        else:
            runs.append(span.with_text(one_line(span.text)))
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while runs and isinstance(run := runs[end], Text):
            if text := strip(run.text):
                runs[end] = run.with_text(text)
                break
            del runs[end]
    return runs


def _is_inked(span: Span) -> bool:
    if isinstance(span, Formula):
        return bool(span.latex.strip())
    return not isinstance(span, Text) or bool(one_line(span.text))


def latex_of(formula: Formula, tagged: bool = True) -> str:
    """A formula's LaTeX on one line, safe before a closing delimiter, with a display's number as a tag."""
    latex = re.sub(r"(\\.)|%.*", r"\1", formula.latex)  # a comment would hide the rest of the line
    latex = re.sub(r"(?<!\\)(\\\\)*\\$", r"\g<0> {}", one_line(latex).strip())
    if not (tagged and formula.display and formula.number) or r"\tag" in latex:
        return latex
    return _with_rows_tagged(latex, formula.numbers) or with_tag(latex, tag_of(formula.number))


def tag_of(number: str) -> str:
    """An equation's number as the argument of a tag."""
    return re.sub(r"[#$%&_{}]", r"\\\g<0>", re.sub(r"[\\^~]", "", one_line(number)))


def _with_rows_tagged(latex: str, numbers: tuple[str, ...]) -> str | None:
    """`aligned` takes no tags, so it becomes `align*`. None if the numbers are not those of its rows."""
    name, rows = rows_in(latex) or ("", [])
    if not numbers or len(rows) != len(numbers):
        return None
    return rf"\begin{{{name}*}}" + r"\\".join(map(with_tag, rows, map(tag_of, numbers))) + rf"\end{{{name}*}}"


def rows_in(latex: str) -> tuple[str, list[str]] | None:
    """Split a formula that is all one `aligned` or `gathered`. The name is `align` or `gather`."""
    if not (whole := _OF_ROWS.fullmatch(latex)):
        return None
    rows, depth = [""], 0
    for token in re.findall(r"\\(?:begin|end)\b|\\?.", whole["rows"]):
        if (depth := depth + (token in ("{", r"\begin")) - (token in ("}", r"\end"))) < 0:
            return None
        rows[-1:] = [rows[-1], ""] if token == r"\\" and not depth else [rows[-1] + token]
    return whole["name"], rows


def failure_of(failure: Failure) -> str:
    """The sentence that stands in for a page that failed or, on page 0, for a whole file."""
    page = failure.places[0].page
    return one_line(f"{f'Page {page}' if page else 'The file'} could not be read: {failure.message}")


def is_doubtful(formula: Formula) -> bool:
    return formula.confidence < LOW
