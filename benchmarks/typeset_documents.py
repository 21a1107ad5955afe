"""Make up the LaTeX of short articles and slides from real passages, tables and algorithms."""

import json
import lzma
import random
import re
from pathlib import Path

from unrender.latex.lexer import lex
from unrender.render.tex_guard import objection
from unrender.synthesis.pages.passages import Passages, Role, spans_of
from unrender.writers.inline import rows_in
from unrender.writers.latex.characters import escaped

_CLASSES = (
    r"\documentclass[11pt]{article}",
    r"\documentclass[twocolumn]{article}",
    r"\documentclass{amsart}",
    r"\documentclass[12pt,a4paper]{article}",
    r"\documentclass[11pt]{scrartcl}",
)
_FONTS = ("", r"\usepackage{mathptmx}", r"\usepackage[T1]{fontenc}\usepackage{lmodern}", r"\usepackage{mathpazo}")
_PACKAGES = r"""\usepackage{amsmath,amssymb,amsthm,bm,mathrsfs,array,booktabs,multirow,makecell,adjustbox,tikz}
"""
_OF_ARTICLES = r"""\usepackage{algorithm,algpseudocode}
\newtheorem{theorem}{Theorem}%s\newtheorem{lemma}[theorem]{Lemma}
"""
_DRAWING = r"\tikz{\draw[->] (0,0)--(5,0); \draw[->] (0,0)--(0,2.5); \draw[thick,blue] plot[smooth] coordinates {%s};}"
_REFERENCES = (r"This follows from~\eqref{%s}.", r"Equation~\eqref{%s} is used again.", r"By \eqref{%s} we are done.")
_MADE_UP_NUMBERS = re.compile(r" ?(\(\d[\d.]*\)|\[\d[\d, –-]*\])")  # the passages' own references, to nothing
_LONGEST_PASSAGE, _LONGEST_STRUCTURE = 700, 800
_EVERY_SLIDES = 10


class Material:
    def __init__(self, passages: Path, structures: Path) -> None:
        self.passages = Passages(passages)
        self.tables, algorithms = (_captioned(structures / f"{name}.jsonl.xz") for name in ("tables", "algorithms"))
        self.algorithms = [found for found in algorithms if found.get("package") == "algpseudocode"]


def _captioned(path: Path) -> list[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        found = [json.loads(line) for line in lines if len(line) < _LONGEST_STRUCTURE]
    return [record for record in found if re.fullmatch(r"[A-Za-z][\w ,.()-]{15,}", record.get("caption") or "", re.A)]


def source_of(material: Material, index: int, attempt: int) -> str:
    """Each index has its own class and fonts. A further attempt has other words, for a source that did not compile."""
    author = _Author(material, random.Random(f"{index}-{attempt}"))
    if index % _EVERY_SLIDES == _EVERY_SLIDES - 1:
        preamble, body = (
            rf"\documentclass[aspectratio={(43, 169)[index // _EVERY_SLIDES % 2]}]{{beamer}}",
            author.slides(),
        )
        preamble += r"\usefonttheme[onlymath]{serif}\setbeamertemplate{caption}[numbered]" + _PACKAGES
    else:
        preamble, body = _CLASSES[index % len(_CLASSES)] + _PACKAGES + _FONTS[index % len(_FONTS)], author.article()
        preamble += _OF_ARTICLES % ("[section]" * (index % 2)) + r"\numberwithin{equation}{section}" * (index % 3 == 0)
    return f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


class _Author:
    def __init__(self, material: Material, rng: random.Random) -> None:
        self._material, self._rng = material, rng
        self._equations = self._labels = 0

    def article(self) -> str:
        extras = [self._table, self._figure, self._theorem, self._rng.choice([self._algorithm, self._table])]
        self._rng.shuffle(extras)
        parts = [self._title(), r"\maketitle", rf"\begin{{abstract}}{self._sentence(40)}\end{{abstract}}"]
        for extra, command in zip(extras, ["section", "section", "subsection", "section"], strict=True):
            parts += [rf"\{command}{{{self._words(3)}}}{self._label()}", self._passage(), extra(), self._passage()]
        entries = "".join(f"\\bibitem{{b{key}}} A. {self._words(1)}. {self._sentence(7)}\n" for key in range(3))
        return "\n\n".join([*parts, f"\\begin{{thebibliography}}{{9}}\n{entries}\\end{{thebibliography}}"])

    def slides(self) -> str:
        def frame(text: str) -> str:
            return f"\\begin{{frame}}{{{self._words(3)}}}\n{text}\n\\end{{frame}}\n"

        items = "".join(rf"\item {self._sentence(8)}" for _ in range(3))
        maths = f"{self._sentence(12)}\\footnote{{{self._sentence(6)}}}\n{self._display()}\n{self._reference()}"
        frames = map(frame, [rf"\begin{{itemize}}{items}\end{{itemize}}", maths, self._figure()])
        return self._title() + "\\begin{frame}\\titlepage\\end{frame}\n" + "".join(frames)

    def _title(self) -> str:
        return rf"\title{{{self._words(5)}}}\author{{A. {self._words(1)}}}\date{{May 4, 2020}}"

    def _words(self, count: int) -> str:
        words = (word for word in self._material.passages.words(self._rng, 20 * count) if len(word) > 3)
        return " ".join(list(words)[:count]).capitalize()

    def _sentence(self, count: int) -> str:
        return " ".join(self._material.passages.words(self._rng, count)).capitalize() + "."

    def _label(self) -> str:
        self._labels += 1
        return rf"\label{{l{self._labels}}}"

    def _passage(self) -> str:
        """Prose with its maths and a numbered display, and by chance a footnote, a reference and a citation."""
        texts = max(self._material.passages.latin, key=len)
        while True:
            text = _MADE_UP_NUMBERS.sub("", self._rng.choice(texts))
            fits = text.isascii() and text[0].isupper() and text.endswith(".") and len(text) < _LONGEST_PASSAGE
            if fits and "$$" not in text and "#" not in text and (spans := spans_of(text)):
                break
        prose = "".join(f"${text}$" if role.is_maths else escaped(text) for role, text in spans)
        note = rf"\footnote{{{self._sentence(9)}}}" * (self._rng.random() < 0.4)
        cited = rf" See also~\cite{{b{self._rng.randrange(3)}}}." * (self._rng.random() < 0.4)
        display = f" {self._sentence(6)[:-1]}\n{self._display()}\n" if self._rng.random() < 0.7 else " "
        return f"{prose}{note}{cited}{display}{self._reference() if self._equations else ''}"

    def _display(self) -> str:
        several = re.compile(r"^\$\$\\begin\{aligned\}") if self._rng.random() < 0.25 else None
        while objection(lex(latex := self._material.passages.formula(self._rng, Role.DISPLAY, 130, several))):
            pass
        name, rows = rows_in(latex.strip()) or ("equation", [latex])
        labelled = [rf"{row}\label{{e{number}}}" for number, row in enumerate(rows, self._equations)]
        self._equations += len(rows)
        return rf"\begin{{{name}}}" + r"\\ ".join(labelled) + rf"\end{{{name}}}"

    def _reference(self) -> str:
        return self._rng.choice(_REFERENCES) % f"e{self._rng.randrange(self._equations)}"

    def _theorem(self) -> str:
        name = self._rng.choice(["theorem", "lemma"])
        statement = rf"\begin{{{name}}}{self._label()} {self._sentence(20)}\end{{{name}}}"
        return rf"{statement}\begin{{proof}}{self._sentence(30)}\end{{proof}}"

    def _float(self, name: str, above: str, caption: str, below: str) -> str:
        inner = rf"{above}\caption{{{escaped(caption)}}}{self._label()}{below}"
        return rf"\begin{{{name}}}[{self._rng.choice(['t', 'htb'])}]{inner}\end{{{name}}}"

    def _table(self) -> str:
        table = self._rng.choice(self._material.tables)
        body = rf"\centering\adjustbox{{max width=\linewidth}}{{{table['latex']}}}"
        above, below = (body, "") if self._rng.random() < 0.3 else (r"\centering", r"\smallskip" + body)
        return self._float("table", above, table["caption"], below)

    def _figure(self) -> str:
        points = " ".join(f"({x},{2.4 * self._rng.random():.2f})" for x in range(6))
        return self._float("figure", r"\centering" + _DRAWING % points, self._sentence(10), "")

    def _algorithm(self) -> str:
        algorithm = self._rng.choice(self._material.algorithms)
        return self._float("algorithm", "", algorithm["caption"], algorithm["latex"])
