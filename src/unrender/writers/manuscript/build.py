"""Make a manuscript of a document's pages."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import assert_never

from unrender.document.model.blocks import (
    Block,
    Caption,
    Code,
    Display,
    Environment,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    List,
    Paragraph,
    Table,
    spans_of,
)
from unrender.document.model.content import text_of
from unrender.document.model.page import PageResult
from unrender.document.model.patterns import CAPTION
from unrender.document.model.spans import Formula, NoteMark, Picture, Span, Text
from unrender.writers.inline import Run, latex_of, rows_in, runs_of
from unrender.writers.manuscript import front
from unrender.writers.manuscript.heads import Head, caption_head, proof_head, restyled, theorem_head
from unrender.writers.manuscript.lists import counted, steps_of
from unrender.writers.manuscript.outline import outline, with_headings_apart
from unrender.writers.manuscript.parts import (
    Abstract,
    Bibliography,
    Entry,
    Equation,
    Float,
    Part,
    Parts,
    Row,
    Section,
    Slide,
    Theorem,
)
from unrender.writers.manuscript.references import CITED, THEOREMS, Citation, Labels, Reference
from unrender.writers.manuscript.slides import shape_of_slides
from unrender.writers.pictures import size_of

Inline = Run | Footnote | Reference | Citation

_FLOATS = ("figure", "table", "algorithm")


class Manuscript:
    """Of several documents in one file, ids and page numbers repeat, so blocks and spans are known by identity."""

    def __init__(self, pages: Iterable[PageResult]) -> None:
        self._pages = pages = list(pages)
        self._labels = Labels()
        self._notes = dict(pair for page in pages for pair in _notes_by_mark(page))
        self._cited = {id(note) for note in self._notes.values()}
        self._page_of = {id(figure): page for page in pages for block in page.blocks for figure in block.figures}
        self.slides = shape_of_slides(pages)  # their width to their height
        self._outline: dict[int, tuple[int, Head]] = {}
        self.parts = tuple(map(self._slide, pages) if self.slides else self._article())

    def runs(self, spans: Iterable[Span], own: str = "") -> Iterator[Inline]:
        """The runs to write, with references, and with each footnote in the place of its first mark.

        `own` is the label of what the spans are the head of, whose number there is no reference.
        """
        for run in self._labels.linked(runs_of(map(self._labels.as_prose, spans))):
            if isinstance(run, NoteMark):
                yield self._notes.get(id(run), Text(run.mark))
            else:
                yield run.text if isinstance(run, Reference) and run.label == own else run

    def size_of(self, picture: Picture, most: tuple[float, float]) -> tuple[float, float]:
        return size_of(picture, self._page_of[id(picture)], most)

    def _body(self, blocks: Iterable[Block]) -> list[Block]:
        """Leave out furniture and the footnotes that go to their marks, and join the lists that then meet."""
        found: list[Block] = []
        for block in blocks:
            if isinstance(block, List) and found and isinstance(last := found[-1], List):
                found[-1] = List(last.items + block.items)
            elif not (isinstance(block, Furniture) or id(block) in self._cited):
                found.append(block)
        return found

    def _slide(self, page: PageResult) -> Slide:
        """The first of several is the title's, if it holds only short lines and pictures."""
        blocks = self._body(page.tree)
        first, is_cover = next(iter(blocks), None), page is self._pages[0] and page.number == 1 < len(self._pages)
        if is_cover and isinstance(first, Heading | Paragraph):
            title, rest, _ = front.title_of(first, blocks[1:])
            if all(isinstance(block, Figure) for block in rest):
                return Slide((), (title, *self._parts(rest)))
        if isinstance(first, Heading):
            return Slide(restyled(first.spans, bold=False, italic=False), self._parts(blocks[1:]))
        return Slide((), self._parts(blocks))

    def _article(self) -> Iterator[Part]:
        blocks = self._body(with_headings_apart(block for page in self._pages for block in page.tree))
        before, title, after = front.split_at_title(blocks)
        headings = [block for block in after if isinstance(block, Heading)]
        self._outline = dict(zip(map(id, headings), outline(headings), strict=True))
        yield from (*self._parts(before), title) if title else ()
        rest = deque(after)
        while rest:
            block, taken = rest.popleft(), 0
            if abstract := front.abstract_of(block, rest):
                name, paragraphs, taken = abstract
                yield Abstract(name, tuple(paragraphs))
            elif bibliography := front.bibliography_of(block, rest):
                heading, items, taken = bibliography
                entries = (Entry(i.marker, self._parts(i.blocks), self._labels.new(CITED, i.marker)) for i in items)
                yield Bibliography(heading, tuple(entries))
            else:
                yield from self._of(block)
            for _ in range(taken):
                rest.popleft()

    def _parts(self, blocks: Iterable[Block]) -> Parts:
        return tuple(chain.from_iterable(map(self._of, self._body(blocks))))

    def _of(self, block: Block) -> Iterable[Part]:
        match block:
            case Paragraph() | Code() | Table() | Figure() | Footnote() | Failure():
                return [block]
            case Heading() if id(block) in self._outline:
                depth, head = self._outline[id(block)]
                return [Section(depth, head, self._labels.new("section", head.number))]
            case Heading():  # within a slide, a list or an environment
                return [Paragraph(restyled(block.spans, bold=True), places=block.places)]
            case Display():
                return [self._equation(block.formula)] if block.formula.latex.strip() else []
            case List():
                return counted(Entry(item.marker, self._parts(item.blocks)) for item in block.items)
            case Caption():
                return self._environment(Environment(_named_by(block), (block,)))
            case Environment():
                return self._environment(block)
            case Furniture():
                return []
            case _:
                assert_never(block)

    def _equation(self, formula: Formula) -> Equation:
        latex = latex_of(formula, tagged=False)
        name, rows = rows_in(latex) or ("equation", [latex])
        numbers = formula.numbers if formula.number else [""] * len(rows)
        if len(numbers) != len(rows) or r"\tag" in latex:
            name, rows, numbers = "equation", [latex], ["" if r"\tag" in latex else formula.number or ""]
        numbered = (Row(row, number, self._labels.new("eq", number)) for row, number in zip(rows, numbers, strict=True))
        return Equation(formula, name, tuple(numbered))

    def _steps(self, blocks: Iterable[Block]) -> Iterator[Part]:
        for block in self._body(blocks):
            if isinstance(block, List):
                steps = steps_of(block.items)
                yield from counted(Entry(step.marker, self._parts(step.blocks), indent=at) for step, at in steps)
            else:
                yield from self._of(block)

    def _environment(self, environment: Environment) -> Parts:
        """One whose head cannot be made out gives its blocks as they are printed."""
        name, blocks = environment.name, environment.blocks
        plain = [
            Paragraph(block.spans, places=block.places) if isinstance(block, Caption) else block for block in blocks
        ]
        parts = self._steps if name == "algorithm" else self._parts
        for index, block in enumerate(blocks if name in _FLOATS else ()):
            if isinstance(block, Caption):
                head, name = caption_head(block.spans) or Head.absent(block.spans), _named_by(block) or name
                label = self._labels.new(name, head.number)
                return (Float(name, head, label, tuple(parts(plain[:index])), tuple(parts(plain[index + 1 :]))),)
        if name in ("proof", *THEOREMS) and blocks and isinstance(first := blocks[0], Paragraph):
            found = (proof_head if name == "proof" else theorem_head)(first.spans)
            if found:
                label, opening = self._labels.new(name, found.number), Paragraph(found.rest, places=first.places)
                return (Theorem(name, found, label, self._parts([opening, *blocks[1:]])),)
        return tuple(parts(plain))


def _named_by(caption: Caption) -> str:
    """The kind of float that a caption says it is of, which counts for more than what it was found with."""
    named = CAPTION.match(text_of(caption.spans))
    return (named and named.lastgroup) or ""


def _notes_by_mark(page: PageResult) -> Iterator[tuple[int, Footnote]]:
    """Yield each footnote with the identity of its first mark. No format has a note within a note."""
    leaves = [block.leaf for block in page.blocks]
    notes = {leaf.id: leaf for leaf in leaves if isinstance(leaf, Footnote)}
    for span in (span for leaf in leaves if not isinstance(leaf, Footnote) for span in spans_of(leaf)):
        if isinstance(span, NoteMark) and span.note in notes:
            yield id(span), notes.pop(span.note)
