"""A document as a LaTeX file that compiles with pdfLaTeX, whatever its prose holds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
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
    Item,
    List,
    Paragraph,
    Table,
    spans_of,
)
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Formula, NoteMark, Picture, Span, Text
from unrender.latex.packages import preamble_for
from unrender.writers.inline import Run, address_of, failure_of, latex_of, lines_of, printed_runs, runs_of, title_of
from unrender.writers.latex_characters import escaped, with_fonts
from unrender.writers.latex_tables import longtable
from unrender.writers.pictures import Link, size_of

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb,bm,mathrsfs}
\usepackage{graphicx,longtable,iftex}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
"""
_TEXT_AREA = (450, 650)  # points
_HEADINGS = ("section", "subsection", "subsubsection")
_WHOLE_DISPLAYS = (r"\begin{align*}", r"\begin{gather*}")
_DEEPEST = 4  # of LaTeX's lists
_PACKAGES = {
    r"\sout{": r"\usepackage[normalem]{ulem}",
    r"\multirow{": r"\usepackage{multirow}",
    r"\href{": r"\usepackage[hidelinks]{hyperref}",
}  # if they are used


def write(pages: Iterable[PageResult], link: Link) -> str:
    body = "\n\n".join(part for page in pages for part in _Page(page, link).parts(page.tree))
    body = body.replace("\n\n\\[", "\n\\[")  # a display belongs to the paragraph before it
    fonts, body = with_fonts(body or r"\null")  # an empty one would give no PDF
    packages = preamble_for(body.encode("ascii", "ignore").decode())  # for commands; the fonts are seen to
    last = "".join(f"{line}\n" for command, line in _PACKAGES.items() if command in body)
    return f"{_PREAMBLE}{packages}{fonts}{last}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


class _Page:
    def __init__(self, page: PageResult, link: Link) -> None:
        self._page, self._link = page, link
        self._notes = {
            block.leaf.id: block.leaf for block in page.blocks if isinstance(block.leaf, Footnote)
        }  # to write

    def parts(self, blocks: Iterable[Block], depth: int = 0) -> Iterator[str]:
        return filter(None, (self._block(block, depth) for block in blocks))

    def _block(self, block: Block, depth: int) -> str:
        match block:
            case Paragraph():
                return self._with_notes(block.spans)
            case Caption():
                return self._line(block.spans)
            case Heading():
                return rf"\{_HEADINGS[min(max(block.level, 1), len(_HEADINGS)) - 1]}*{{{self._line(title_of(block))}}}"
            case Display():
                latex = latex_of(block.formula)
                return latex if latex.startswith(_WHOLE_DISPLAYS) else latex and f"\\[\n{latex}\n\\]"
            case Code():  # `verbatim` would end at a line that says so, and takes only ASCII
                lines = (r"\mbox{" + escaped(line).replace(" ", "~") + "}" for line in lines_of(block))
                return "{\\small\\ttfamily\n" + "\\\\\n".join(lines) + "\\par}"
            case Table():
                return longtable(block, self._line) + (f"\n\n{self._run(block.picture)}" if block.picture else "")
            case Figure():
                return f"\\begin{{center}}\n{self._line([block.picture])}\n\\end{{center}}"
            case Footnote():  # that no mark has taken along
                return (
                    rf"{{\footnotesize {self._line(spans_of(block))}\par}}" if self._notes.pop(block.id, None) else ""
                )
            case Failure():
                return self._line([Text(failure_of(block), bold=True)])
            case Furniture():
                return ""
            case List():
                items = "\n".join(self._item(item, depth + 1) for item in block.items)
                return f"\\begin{{itemize}}\n{items}\n\\end{{itemize}}" if items and depth < _DEEPEST else items
            case Environment():
                return "\n\n".join(self.parts(block.blocks, depth))
            case _:
                assert_never(block)

    def _item(self, item: Item, depth: int) -> str:
        marker, text = self._line([Text(item.marker)]), "\n\n".join(self.parts(item.blocks, depth))
        return r"\item" + (f"[{{{marker}}}]" if marker else "{}" * text.startswith("[")) + " " + text

    def _line(self, spans: Iterable[Span]) -> str:
        return "".join(map(self._run, printed_runs(spans)))

    def _with_notes(self, spans: Iterable[Span]) -> str:
        return "".join(self._note(run) if isinstance(run, NoteMark) else self._run(run) for run in runs_of(spans))

    def _note(self, mark: NoteMark) -> str:
        """A footnote keeps the mark that it has on the page."""
        if not (note := self._notes.pop(mark.note, None)):
            return self._line([mark])
        text, sign = self._line(note.spans), unicodedata.normalize("NFKC", mark.mark)
        if re.fullmatch("[0-9]{1,4}", sign):
            return rf"\footnote[{sign}]{{{text}}}"
        return rf"{{\renewcommand{{\thefootnote}}{{{self._line([Text(sign)])}}}\footnote{{{text}}}}}"

    def _run(self, run: Run) -> str:
        match run:
            case Formula():
                return f"${latex_of(run, tagged=False)}$"
            case Picture():
                width, _ = size_of(run, self._page, _TEXT_AREA)
                return rf"\includegraphics[width={width:.1f}pt]{{{self._link(run)}}}"
            case Text():
                return _styled(run)
            case _:
                assert_never(run)


def _styled(run: Text) -> str:
    text = words = escaped(run.text.strip())
    for command in [r"\textit"] * run.italic + [r"\textbf"] * run.bold + [r"\sout"] * run.struck:
        text = f"{command}{{{text}}}"
    if address := address_of(run):
        text = r"\href{" + re.sub("[#%&]", r"\\\g<0>", address) + f"}}{{{text}}}"
    return " " * run.text.startswith(" ") + text + " " * run.text.endswith(" ") if words else " "
