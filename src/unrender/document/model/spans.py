"""What a line of a document is made of: prose, formulas, pictures and the marks of notes."""

from msgspec import Struct

from unrender.document.model.box import Box

DOUBTFUL_WORD = 0.7  # the confidence under which a word is worth checking


class Node(Struct, frozen=True, tag_field="kind", tag=str.lower):
    """A span or a block. As JSON, in a journal or on its way to the web page, its `kind` is its class's name."""


class Text(Node, frozen=True):
    """A run of prose, with the spaces around it. Nothing in it is markup."""

    text: str
    bold: bool = False
    italic: bool = False
    link: str | None = None  # the address that it leads to
    struck: bool = False  # out
    confidence: float | None = None  # OCR's, in the least sure of its words; None for those of a text layer

    @property
    def is_doubtful(self) -> bool:
        """Doubtful words are a span of their own."""
        return self.confidence is not None and self.confidence < DOUBTFUL_WORD

    def with_text(self, text: str) -> "Text":
        return Text(text, self.bold, self.italic, self.link, self.struck, self.confidence)

    def has_style_of(self, other: "Text") -> bool:
        return (self.bold, self.italic, self.link, self.struck) == (other.bold, other.italic, other.link, other.struck)


class Formula(Node, frozen=True, kw_only=True):
    latex: str  # without delimiters or number
    display: bool = False
    number: str | None = None  # without its parentheses; those of several rows are joined by commas
    numbers: tuple[str, ...] = ()  # if several rows of its `aligned` or `gathered` have one: each row's, or ""
    page: int  # from 1
    box: Box  # around all its parts, if it breaks across lines
    confidence: float
    verified: bool | None = None  # whether it has the glyphs of the PDF's text layer; None if they are not known


class Picture(Node, frozen=True, kw_only=True):
    """A part of a page that is kept as it looks: a drawing, or what could not be read."""

    name: str  # of a file for it, such as `page-3-1.png`; no two in a document are the same
    page: int
    box: Box
    png: bytes
    reason: str | None = None  # why it was not read; None for a drawing or a photograph

    def __repr__(self) -> str:
        return f"Picture(name={self.name!r}, page={self.page}, box={self.box}, reason={self.reason!r})"


class NoteMark(Node, frozen=True):
    """Refers to a footnote, which follows among the blocks of the same page."""

    mark: str  # as printed, such as `²` or `†`
    note: str  # the footnote's id


Span = Text | Formula | Picture | NoteMark
Spans = tuple[Span, ...]


def split_at(spans: Spans, length: int) -> tuple[Spans, Spans]:
    """Cut some spans after so many characters of their `text_of`."""
    for index, span in enumerate(spans):
        if not length:
            return spans[:index], spans[index:]
        if isinstance(span, Text) and length < len(span.text):
            head, tail = span.with_text(span.text[:length]), span.with_text(span.text[length:])
            return (*spans[:index], head), (tail, *spans[index + 1 :])
        length -= len(span.text) if isinstance(span, Text) else 1
    return spans, ()
