"""Set small matrices and determinants among a formula's parts. Papers have few of them, and coursework has many."""

import random
from string import ascii_lowercase

from unrender.data.formula import Formula
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.synthesis.formulas.swap_symbols import with_source

_ENVIRONMENTS = {"pmatrix": 35, "bmatrix": 25, "vmatrix": 32, "Vmatrix": 4, "Bmatrix": 4}
_ROWS = {2: 60, 3: 32, 4: 8}
_LONGEST_PART = 24  # characters
_BEFORE = ("", "", "=", "=", r"\det")
_BETWEEN = ("", "", "=", "=", "+", "-", r"\cdot", r"\times", ",")
_SCRIPTS = ("",) * 12 + ("^{T}", "^{-1}", "^{2}")


def with_matrices(formula: Formula, rng: random.Random) -> Formula:
    """Cut a formula to a few parts, and put one or more random matrices among them."""
    written = (to_latex((node,)) for node in from_tokens(formula.tokens.split()))
    parts = [part for part in written if len(part) <= _LONGEST_PART]
    start = rng.randint(0, len(parts))
    middle, end = start + rng.choice((0, 1, 2, 4)), start + rng.choice((0, 0, 6))
    pieces = [*parts[start:middle], rng.choice(_BEFORE if parts[start:middle] else ("", "", r"\det"))]
    pieces.append(_matrix(parts, rng))
    while rng.random() < 0.25:
        pieces += [rng.choice(_BETWEEN), _matrix(parts, rng)]
    return with_source(formula, " ".join(pieces + parts[middle:end]))


def _matrix(parts: list[str], rng: random.Random) -> str:
    (name,) = rng.choices(list(_ENVIRONMENTS), list(_ENVIRONMENTS.values()))
    (rows,) = rng.choices(list(_ROWS), list(_ROWS.values()))
    columns = rows if name == "vmatrix" or rng.random() < 0.7 else rng.randint(1, 4)
    kind, first = rng.choice(("numbers", "alphabet", "indexed", "mixed", "mixed")), rng.choice("aaaabcpx")
    operands = [part for part in parts if part[-1].isalnum() or part[-1] == "}"] or ["x"]

    def cell(row: int, column: int) -> str:
        if kind == "alphabet":
            return ascii_lowercase[(ascii_lowercase.index(first) + row * columns + column) % len(ascii_lowercase)]
        if kind == "indexed":
            return f"{first}_{{{row + 1}{column + 1 if columns > 1 else ''}}}"
        number = str(rng.choice((0, 1, rng.randint(2, 9), rng.randint(0, 20))))
        others = (rng.choice(ascii_lowercase), rng.choice(operands)) if kind == "mixed" else ()
        entry = rng.choice((number, *others))
        return "-" + entry if entry != "0" and rng.random() < 0.2 else entry

    body = r"\\ ".join("&".join(cell(row, column) for column in range(columns)) for row in range(rows))
    return rf"\begin{{{name}}}{body}\end{{{name}}}{rng.choice(_SCRIPTS)}"
