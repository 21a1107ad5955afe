"""How many of a PDF's formulas are marked `verified`, and how many of those are right, on pages typeset from a list."""

import argparse
import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

from document_scores import Tally, against_truth
from documents import REPORT_HEAD, report

from unrender import Reader
from unrender.data.formula_lists import read_lines
from unrender.metrics.same import same_forms
from unrender.render.tex import run_pdflatex, typeset

_FONTS = ("amsfonts", "lmodern", "txfonts", "pxfonts", "mathpazo")
_PAGE = r"""\documentclass[%dpt]{article}\usepackage[margin=2cm]{geometry}\usepackage{amsmath,amssymb,%s}
\pagestyle{empty}\begin{document}%s\end{document}"""
_WORDS = "the value of this gives us then another case which follows from what was shown before for every".split()
_ON_A_PAGE, _LONGEST_INLINE, _LONGEST = 20, 70, 220  # formulas, and characters of one
_PROSE = re.compile(r"\$|^[^\\]*[a-z]{2} [a-z]{2}")  # as lay between two prices, and was collected as a formula
_SECONDS = 60


def _text(formulas: Sequence[str], rng: random.Random) -> Iterator[str]:
    for formula in formulas:
        yield " ".join(rng.choices(_WORDS, k=rng.randint(5, 20)))
        yield f"${formula}$" if len(formula) < _LONGEST_INLINE and r"\begin" not in formula else f"$${formula}$$"


def _tallies(formulas: Sequence[str], rng: random.Random) -> Iterator[tuple[Path, Tally]]:
    """A page that does not compile in its font is left out."""
    reader = Reader(threads=1)
    for start, font in zip(range(0, len(formulas), _ON_A_PAGE), cycle(_FONTS)):
        text = " ".join(_text(formulas[start : start + _ON_A_PAGE], rng))
        log, pdf = run_pdflatex({"job.tex": _PAGE % (rng.choice((10, 11, 12)), font, text)}, "pdf", _SECONDS)
        if pdf and "\n!" not in log:
            document = reader.read_document(pdf)
            yield from ((Path(font), own) for own in against_truth(text, document.markdown, document.formulas))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("--sample", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list them on stderr")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    usable = [line for line in read_lines(arguments.formulas) if len(line) < _LONGEST and not _PROSE.search(line)]
    sample = rng.sample(usable, arguments.sample)
    failed, forms = typeset(sample).errors, same_forms(sample)
    formulas = [formula for index, formula in enumerate(sample) if forms[index] and index not in failed]
    print(REPORT_HEAD)
    report(arguments.formulas.name, _tallies(formulas, rng), arguments.misses)


if __name__ == "__main__":
    main()
