"""The whole file: an article or Beamer's slides, with the preamble that its body needs."""

from collections.abc import Iterable

from unrender.document.model.page import PageResult
from unrender.latex.packages import preamble_for
from unrender.writers.latex.body import Body
from unrender.writers.latex.characters import with_fonts
from unrender.writers.manuscript.build import Manuscript
from unrender.writers.pictures import Link

_ARTICLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
"""
_BEAMER = r"""\documentclass[aspectratio=%d%d,notheorems]{beamer}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setbeamertemplate{caption}[numbered]
\setbeamertemplate{theorems}[numbered]
"""
_ALWAYS = "\\usepackage{amsmath,amssymb,bm,mathrsfs,graphicx,iftex}\n"
# Each is loaded if the body has this. Beamer has the last two already.
_PACKAGES = {
    r"\toprule": "{booktabs}",
    r"\begin{longtable}": "{longtable}",
    r"\multirow{": "{multirow}",
    r"\arraybackslash": "{array}",
    r"\begin{adjustbox}": "{adjustbox}",
    "}[H]": "{float}",
    r"\begin{enumerate}[": "{enumitem}",
    r"\sout{": "[normalem]{ulem}",
    r"\begin{proof}": "{amsthm}",
    r"\newtheorem": "{amsthm}",
    r"\href{": "[hidelinks,hypertexnames=false]{hyperref}",
}
_OF_BEAMER = ("{amsthm}", "{hyperref}")
_DEFINITIONS = "\0"  # parts them from the body while both are given their fonts


def latex_source(pages: Iterable[PageResult], link: Link) -> str:
    manuscript = Manuscript(pages)
    writer = Body(manuscript, link)
    body = writer.parts(manuscript.parts) or r"\null"  # an empty one would give no PDF
    fonts, text = with_fonts("".join(f"{line}\n" for line in writer.definitions()) + _DEFINITIONS + body)
    definitions, _, body = text.partition(_DEFINITIONS)
    needed = dict.fromkeys(package for sign, package in _PACKAGES.items() if sign in text)
    packages = [package for package in needed if not (manuscript.slides and package.endswith(_OF_BEAMER))]
    preamble = (
        _BEAMER % manuscript.slides if manuscript.slides else _ARTICLE,
        _ALWAYS,
        preamble_for(text.encode("ascii", "ignore").decode()),  # for commands; the fonts are seen to
        fonts,
        *(f"\\usepackage{package}\n" for package in packages),
        definitions and f"\n{definitions}",
    )
    return "".join(preamble) + f"\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
