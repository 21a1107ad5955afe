"""A document as a LaTeX file that compiles with pdfLaTeX, whatever its prose holds."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from unrender.document.model.blocks import Block, Formula, PageResult, Span, Text
from unrender.latex.packages import preamble_for
from unrender.outputs.document.figures import size_of
from unrender.writers.inline import failure_of, latex_of, lines_of, runs_of
from unrender.writers.latex_characters import escaped, with_fonts
from unrender.writers.markdown import Link

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,amssymb,bm,mathrsfs}
\usepackage{graphicx,longtable,iftex}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
"""
_TEXT_AREA = (450, 650)  # points
_HEADINGS = ("section", "subsection", "subsubsection")
_DEEPEST = 4  # of LaTeX's lists
_WIDEST = 100  # characters of a table's row, with its padding; wider ones wrap in their cells


def write(pages: Iterable[PageResult], link: Link) -> str:
    body = "\n\n".join(part for page in pages for part in _Page(page, link).parts() if part)
    body = body.replace("\n\n\\[", "\n\\[")  # a display belongs to the paragraph before it
    fonts, body = with_fonts(body or r"\null")  # an empty one would give no PDF
    packages = preamble_for(body.encode("ascii", "ignore").decode())  # for commands; the fonts are seen to
    return f"{_PREAMBLE}{packages}{fonts}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


class _Page:
    def __init__(self, page: PageResult, link: Link) -> None:
        self._page, self._link = page, link

    def parts(self) -> Iterator[str]:
        for is_list, blocks in groupby(self._page.blocks, lambda block: block.kind == "item"):
            if is_list:
                yield "\n".join(self._list(blocks))
            else:
                yield from map(self._block, blocks)

    def _block(self, block: Block) -> str:
        if block.kind == "error":
            return self._line([Text(failure_of(block), bold=True)])
        if block.kind == "table":
            return self._table(block)
        if block.kind == "code":  # `verbatim` would end at a line that says so, and takes only ASCII
            lines = (r"\mbox{" + escaped(line).replace(" ", "~") + "}" for line in lines_of(block))
            return "{\\small\\ttfamily\n" + "\\\\\n".join(lines) + "\\par}"
        if block.kind == "display":
            return "\n".join(f"\\[\n{latex}\n\\]" for latex in map(latex_of, block.formulas) if latex)
        if block.kind == "heading":
            title = self._line(Text(span.text) if isinstance(span, Text) else span for span in block.spans)
            return rf"\{_HEADINGS[min(max(block.level, 1), len(_HEADINGS)) - 1]}*{{{title}}}"
        text = self._line(block.spans)
        return f"\\begin{{center}}\n{text}\n\\end{{center}}" if block.kind == "figure" else text

    def _list(self, items: Iterable[Block]) -> Iterator[str]:
        levels: list[int] = []  # of the lists that are open
        for item in items:
            while len(levels) > 1 and levels[-2] >= item.level:
                levels.pop()
                yield r"\end{itemize}"
            if not levels or (item.level > levels[-1] and len(levels) < _DEEPEST):
                levels.append(item.level)
                yield r"\begin{itemize}"
            marker, text = self._line([Text(item.marker)]), self._line(item.spans)
            yield r"\item" + (f"[{{{marker}}}]" if marker else "{}" * text.startswith("[")) + " " + text
        yield from [r"\end{itemize}"] * len(levels)

    def _table(self, block: Block) -> str:
        """One that is too wide for the page shares its width among the columns, as they need it."""
        rows = [[self._line(cell) for cell in row] for row in block.rows if row]
        if not rows:
            return ""
        widths = [min(max(map(len, column)), _WIDEST // 2) + 6 for column in zip(*rows, strict=False)]
        wrapped = (rf"p{{\dimexpr{width / sum(widths):.3f}\linewidth-2\tabcolsep}}" for width in widths)
        is_wide = sum(widths) > _WIDEST or max(widths) > _WIDEST // 2
        columns = "".join(wrapped) if is_wide else "l" * len(widths)
        head, *body = (re.sub(r"^(?=\s*[*\[])", "{}", " & ".join(row)) + r" \\" for row in rows)
        return "\n".join(
            [rf"\begin{{longtable}}{{{columns}}}", r"\hline", head, r"\hline", *body, r"\hline", r"\end{longtable}"]
        )

    def _line(self, spans: Iterable[Span]) -> str:
        return "".join(map(self._run, runs_of(spans)))

    def _run(self, run: Span) -> str:
        if isinstance(run, Formula):
            return f"${latex_of(run, tagged=False)}$"
        if not isinstance(run, Text):
            width, _ = size_of(run, self._page, _TEXT_AREA)
            return rf"\includegraphics[width={width:.1f}pt]{{{self._link(run)}}}"
        text = words = escaped(run.text.strip())
        for command in [r"\textit"] * run.italic + [r"\textbf"] * run.bold:
            text = f"{command}{{{text}}}"
        return " " * run.text.startswith(" ") + text + " " * run.text.endswith(" ") if words else " "
