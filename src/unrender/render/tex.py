"""Run pdfLaTeX on many formulas at once, so that a bad one costs only itself.

Formulas are code from outside. TeX runs in an empty folder with no shell escape, may not read or write
outside that folder and its own installation, and is stopped when it takes too long.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from unrender.errors import UnrenderError
from unrender.latex.lexer import lex
from unrender.latex.packages import preamble_for
from unrender.render import fonts
from unrender.render.tex_guard import objection

BATCH = 1000
INSTALL = "apt-get install texlive-latex-base texlive-latex-recommended texlive-fonts-recommended"
_LATE = "\n! Time limit exceeded"
_COLD_START = 60.0  # seconds

# Each formula is a file of its own, whose end stops a runaway argument. \F reports whether the formula
# left TeX's groups and conditionals as it found them. The empty paragraph resets the count of errors,
# which would stop TeX at 100. Chinese is set inside an environment, so the outer level is not always 0.
_PREAMBLE = r"""\documentclass[POINTSpt]{article}
\usepackage{amsmath,amssymb}FONT\usepackage{bm,mathrsfs}
PACKAGES\makeatletter
\ifnum\pdfoutput>0 \pdfcompresslevel=0 \pdfobjcompresslevel=0 \pdfhorigin=0pt \pdfvorigin=0pt \fi
\def\F#1{\immediate\write16{^^J@@start #1}%
  \setbox0\hbox{\@displaytrue$\displaystyle\@@input f#1.tex $}%
  \immediate\write16{^^J@@end \the\numexpr\currentgrouplevel-\outerlevel\relax\the\currentiflevel}%
  \ifdim\wd0>3000pt \errmessage{Formula too large}\setbox0\hbox{}\fi
  \ifdim\dimexpr\ht0+\dp0>3000pt \errmessage{Formula too large}\setbox0\hbox{}\fi
  \ifnum\pdfoutput>0 \pdfpagewidth\dimexpr\wd0+24pt \pdfpageheight\dimexpr\ht0+\dp0+24pt \fi
  \shipout\vbox{\kern12pt\hbox{\kern12pt\box0}}\setbox0\vbox{\noindent\kern0pt\par}}
\makeatother
\pagestyle{empty}\begin{document}\expandafter\let\expandafter\shipout\csname tex_shipout:D\endcsname
\edef\outerlevel{\the\currentgrouplevel}
"""
_ENVIRONMENT = {
    "openin_any": "p",
    "openout_any": "p",
    "shell_escape": "f",
    "max_print_line": "1000",
    "MKTEXTFM": "0",
    "MKTEXTEX": "0",
}


@dataclass
class Document:
    """The output of one TeX run, and the page (from 0) of each formula that compiled in it."""

    data: bytes
    pages: dict[int, int]


@dataclass
class Typeset:
    """Every formula, by its index, is in one of the documents or among the errors."""

    documents: list[Document] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)


def typeset(
    formulas: Sequence[str], output: Literal["pdf", "dvi"] = "pdf", font: str = "cm", patience: float = 10.0
) -> Typeset:
    """Set each formula in display style. A run may last `patience` seconds plus 20 ms a formula.

    One that does not even reach its first formula in that time gets a second, longer try.
    """
    if formulas and not shutil.which("pdflatex"):
        raise UnrenderError(f"pdflatex is not installed; on Debian or Ubuntu: {INSTALL}")
    result = Typeset()
    accepted, lacks = defaultdict(list), fonts.TEX[font].lacks
    for index, formula in enumerate(formulas):
        if reason := objection(lex(formula)):
            result.errors[index] = reason
        elif lacks and re.search(lacks, formula):
            result.errors[index] = f"The font {font} lacks a glyph"
        else:
            accepted[preamble_for(formula)].append(index)  # so that no formula is set with another's packages
    queue = [alike[start : start + BATCH] for alike in accepted.values() for start in range(0, len(alike), BATCH)]
    while queue:
        batch = queue.pop()
        run = partial(_run, [formulas[index] for index in batch], output, font)
        log, data = run(patience)
        if log.endswith(_LATE) and "@@start" not in log:  # no formula's fault: TeX's files come from a cold disk
            log, data = run(_COLD_START)
        if (error := _error(log.partition("@@start")[0])) and preamble_for(formulas[batch[0]]):
            result.errors |= dict.fromkeys(batch, error)  # a further package is missing, which only they need
        else:
            queue += filter(None, _settle(batch, log, data, result, font))
    return result


def _run(formulas: list[str], output: str, font: str, patience: float) -> tuple[str, bytes | None]:
    files = {f"f{number}.tex": " ".join(formula.split()) + " %\n" for number, formula in enumerate(formulas)}
    calls = "".join(f"\\F{{{number}}}\n" for number in range(len(formulas)))
    preamble = _PREAMBLE.replace("POINTS", str(fonts.TEX[font].points)).replace("FONT", fonts.TEX[font].preamble)
    files["job.tex"] = preamble.replace("PACKAGES", preamble_for(formulas[0])) + calls + r"\end{document}"
    return run_pdflatex(files, output, patience + 0.02 * len(formulas))


def run_pdflatex(files: dict[str, str], output: str, seconds: float) -> tuple[str, bytes | None]:
    """Typeset `job.tex`. Returns TeX's terminal output, which is not buffered, and the document if the run ended."""
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8")
        return run_pdflatex_in(folder, output, seconds)


def run_pdflatex_in(folder: Path, output: str, seconds: float) -> tuple[str, bytes | None]:
    """The same in a folder that holds nothing but the job's files."""
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", f"-output-format={output}", "job"]
    try:
        run = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | _ENVIRONMENT | {"TEXMFOUTPUT": str(folder)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as late:
        return _log(late.stdout or b"") + _LATE, None
    document = folder / f"job.{output}"
    return _log(run.stdout), document.read_bytes() if document.exists() else None


def _log(output: bytes) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")  # as TeX ends its lines on Windows


def _settle(batch: list[int], log: str, data: bytes | None, result: Typeset, font: str) -> Iterator[list[int]]:
    """Record what a run has settled, and yield the batches that must be run again."""
    preamble, *reports = re.split(r"^@@start \d+$", log, flags=re.MULTILINE)
    if not reports or _error(preamble):
        install = f"{INSTALL} {fonts.MORE_FONTS}" if font in fonts.MORE_TEX else INSTALL
        raise UnrenderError(f"pdflatex cannot start ({_error(preamble)}); on Debian or Ubuntu: {install}")
    pages: dict[int, int] = {}
    for page, (index, report) in enumerate(zip(batch, reports, strict=False)):
        derailed = "@@end 00\n" not in report or (data is None and page == len(reports) - 1)
        if error := _error(report) or ("Unbalanced groups" if derailed else None):
            result.errors[index] = error
        else:
            pages[index] = page
        if derailed:
            yield batch[page + 1 :]
            break
    if data is None:
        yield list(pages)
    elif pages:
        result.documents.append(Document(data, pages))


def _error(report: str) -> str | None:
    match = re.search(r"^! ?(.*)", report, flags=re.MULTILINE)
    return (match[1].strip().rstrip(".") or "TeX error") if match else None
