"""What a line of a document is made of: prose, formulas, pictures and the marks of notes."""

from msgspec import Struct

from unrender.document.model.box import Box


class Node(Struct, frozen=True, tag_field="kind", tag=str.lower):
    """A span or a block. As JSON, in a journal or on its way to the web page, its `kind` is its class's name."""


class Text(Node, frozen=True):
    """A run of prose, with the spaces around it. Nothing in it is markup."""

    text: str
    bold: bool = False
    italic: bool = False
    link: str | None = None  # the address that it leads to
    struck: bool = False  # out

    def with_text(self, text: str) -> "Text":
        return Text(text, self.bold, self.italic, self.link, self.struck)

    def has_style_of(self, other: "Text") -> bool:
        return self == other.with_text(self.text)


class Formula(Node, frozen=True, kw_only=True):
    latex: str  # without delimiters or number
    display: bool = False
    number: str | None = None  # without its parentheses; those of several rows are joined by commas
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
