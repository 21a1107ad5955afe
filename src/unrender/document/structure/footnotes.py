"""Find a page's footnotes, and the marks that refer to them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unrender.document.model.blocks import Caption, Footnote, Heading, Leaf, Paragraph
from unrender.document.model.content import Line, PageContent, text_of
from unrender.document.model.patterns import RAISED_DIGITS
from unrender.document.model.spans import Formula, NoteMark, Spans, Text, split_at
from unrender.document.structure.paragraphs import NOTE_SIZE

_MARK = re.compile(rf"[{RAISED_DIGITS}]+|[ᵃᵇᶜᵈᵉᶠᵍʰ]|[*∗⋆†‡]+")
_NOTE = re.compile(rf"{_MARK.pattern}|\d{{1,2}}(?= ?[A-Z])")  # OCR does not tell that a digit is raised
_REFERENCE = re.compile(r"\[\d+\] ")  # in small type at the foot, a bibliography looks like notes
_BEFORE_POWER = re.compile(r"(?:\b(?:[kcdmμµn]?m|ft|s|R|r|χ)|[×x] ?10|⁻)$")
_SIGNS = {r"\dagger": "†", r"\ddagger": "‡", r"\ast": "*", r"\star": "*"}
_RAISED = re.compile(r"(?P<base>.*?)(?:\{\})?\^\{(?P<mark>\d{1,2}|\*+|\\(?:d?dagger|ast|star))\}")
# What has no power: nothing, punctuation, a word, or a number that is too long for that.
_NO_BASE = re.compile(r"(?P<number>\d[\d,.]{2,}(?:\\%)?)|\\(?:mathrm|text)\{(?P<word>[A-Za-z]{3,})\}|(?:.*[,.;:])?")
_UNRAISED = r"(?:(?<=[a-z]{{3}})|(?<=[a-z]{{3}}[.,;:)”’]))(?:{})(?![\w.,]\w)(?=[\s.,;:)]|$)"  # as OCR reads a mark


def as_footnote(paragraph: Paragraph, lines: Sequence[Line], page: PageContent, id: str) -> Footnote | None:
    """Unless the layout knows it for one, a footnote has a mark and is in small type, with no larger type beneath."""
    if _REFERENCE.match(lines[0].text):
        return None
    mark, spans = _opening(paragraph.spans)
    left, top, right, _ = lines[0].box
    beneath = (
        line
        for line in page.body
        if isinstance(line, Line) and line.box[1] >= top and line.box[0] < right and line.box[2] > left
    )
    if lines[0].kind != "footnote" and (not mark or any(line.size >= NOTE_SIZE * page.em for line in beneath)):
        return None
    return Footnote(id, mark, spans, places=paragraph.places)


def _opening(spans: Spans) -> tuple[str, Spans]:
    """Split off the mark that a note begins with, even if it was read as a formula."""
    if spans and isinstance(spans[0], Formula) and (raised := _RAISED.fullmatch(spans[0].latex)) and not raised["base"]:
        return _printed(raised["mark"]), spans[1:]
    mark = _NOTE.match(text_of(spans))
    return (mark[0], split_at(spans, mark.end())[1]) if mark else ("", spans)


def with_marks_linked(leaves: Sequence[Leaf]) -> list[Leaf]:
    """Make a `NoteMark` of the first mark that is like a later footnote's, and of the likeliest kind that there is."""
    linked = list(leaves)
    for end, note in enumerate(leaves):
        if isinstance(note, Footnote) and note.mark:
            found = (
                (index, replace(leaf, spans=spans))
                for find in (_in_prose, _in_formulas, _unraised)
                for index, leaf in enumerate(linked[:end])
                if isinstance(leaf, Paragraph | Heading | Caption)
                for spans in find(leaf.spans, note)
            )
            if first := next(found, None):
                linked[first[0]] = first[1]
    return linked


def _in_prose(spans: Spans, note: Footnote) -> Iterator[Spans]:
    for mark in _MARK.finditer(text := text_of(spans), 1):
        is_power = mark[0].isdigit() and _BEFORE_POWER.search(text, 0, mark.start())
        if _plain(mark[0]) == _plain(note.mark) and not is_power:
            yield _with_mark(spans, mark, NoteMark(mark[0], note.id))


def _in_formulas(spans: Spans, note: Footnote) -> Iterator[Spans]:
    """Find the marks that were read as exponents."""
    for index, span in enumerate(spans):
        raised = _RAISED.fullmatch(span.latex) if isinstance(span, Formula) else None
        if not (isinstance(span, Formula) and raised and _plain(_printed(raised["mark"])) == _plain(note.mark)):
            continue
        if base := _NO_BASE.fullmatch(raised["base"]):
            text, latex = (base["number"] or base["word"] or "").replace("\\", ""), raised["base"].rstrip(",.;:")
            kept = [replace(span, latex=latex, verified=None)] if latex and not text else []
            text = text or raised["base"].removeprefix(latex)
            mark = NoteMark(_printed(raised["mark"]), note.id)
            yield *spans[:index], *kept, *[Text(text)] * bool(text), mark, *spans[index + 1 :]


def _unraised(spans: Spans, note: Footnote) -> Iterator[Spans]:
    """Find a digit that sticks to the end of a word."""
    is_seen = any(isinstance(span, Text) and span.confidence is not None for span in spans)
    if is_seen and (digits := _plain(note.mark)).isdigit():
        for mark in re.finditer(_UNRAISED.format(digits), text_of(spans)):
            yield _with_mark(spans, mark, NoteMark(_printed(digits), note.id))


def _with_mark(spans: Spans, printed: re.Match[str], mark: NoteMark) -> Spans:
    return *split_at(spans, printed.start())[0], mark, *split_at(spans, printed.end())[1]


def _printed(latex: str) -> str:
    return _SIGNS.get(latex) or "".join(RAISED_DIGITS[int(sign)] if sign.isdigit() else sign for sign in latex)


def _plain(mark: str) -> str:
    return re.sub("[∗⋆]", "*", unicodedata.normalize("NFKC", mark))
