"""The packages that a formula needs beyond `amsmath`, `amssymb`, `bm` and `mathrsfs`, and the lines that load them."""

import re

from unrender.latex.languages import CYRILLIC, is_cjk
from unrender.latex.lexer import lex

_CJK, _CYRILLIC, _XY, _TIKZ = "CJKutf8", "fontenc", "xy", "tikz-cd"
_PACKAGE_OF = {
    **dict.fromkeys((r"\cancel", r"\bcancel", r"\xcancel"), "cancel"),
    r"\xlongequal": "extarrows",
    r"\xrightleftharpoons": "mathtools",
    **dict.fromkeys((r"\llbracket", r"\rrbracket"), "stmaryrd"),
    r"\xymatrix": _XY,
    r"\oiint": "esint",
    r"\oiiint": "txfonts",
    **dict.fromkeys(CYRILLIC, _CYRILLIC),
}
_PACKAGE_OF_ENVIRONMENT = {r"\begin{CD}": "amscd", r"\begin{tikzcd}": _TIKZ}
_MAY_NEED_ONE = re.compile(r"cancel|bracket|(?i:cd)}|\\x|\\oi|[^ -~]")
# Each of CJKutf8's families has the characters of one national standard.
_FAMILIES = {"gb2312": "gbsn", "big5": "bsmi", "shift_jis": "min"}


def packages_of(latex: str) -> tuple[str, ...]:
    """Name the further packages that pdfLaTeX needs for some LaTeX."""
    if not _MAY_NEED_ONE.search(latex):
        return ()
    found = {_CJK if is_cjk(token) else _PACKAGE_OF.get(token, "") for token in lex(latex)}
    found |= {package for opening, package in _PACKAGE_OF_ENVIRONMENT.items() if opening in latex}
    return tuple(sorted(found - {"", "esint" * ("txfonts" in found)}))  # txfonts has \oiint too


def preamble_for(latex: str) -> str:
    """Write the lines that load those packages."""
    special = {_CYRILLIC: r"\usepackage[T2A]{fontenc}", _XY: r"\usepackage[all]{xy}", _CJK: _load_cjk(latex)}
    return "".join(special.get(name, rf"\usepackage{{{name}}}") + "\n" for name in packages_of(latex))


def _load_cjk(latex: str) -> str:
    characters = set(filter(is_cjk, latex))
    standard = max(_FAMILIES, key=lambda codec: sum(bool(own.encode(codec, "ignore")) for own in characters))
    begin = rf"\AtBeginDocument{{\begin{{CJK}}{{UTF8}}{{{_FAMILIES[standard]}}}}}"
    return rf"\usepackage{{{_CJK}}}{begin}\AtEndDocument{{\end{{CJK}}}}"
