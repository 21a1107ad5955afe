"""Write several rows of signs as a matrix, as cases or as aligned equations. `write` gives the LaTeX of one row."""

from collections.abc import Callable
from itertools import pairwise

from unrender.document.recognition.glyphs.rows import anchor_of, is_level
from unrender.document.recognition.glyphs.signs import SMALLER, Sign
from unrender.latex import symbols
from unrender.latex.tree import Kind

Write = Callable[[list[Sign]], str]
_MATRICES = {fences: name for name, fences in symbols.FENCED_MATRICES.items()}
_BINOMIAL = 1.34, 1.39  # ems between the rows of a displayed binomial; a matrix's are closer
_COLUMN_GAP, _SMALL_COLUMN_GAP = 0.8, 0.25  # ems, at least, in a matrix and in a small one
_ALIGNED, _CENTRED = 0.05, 0.3  # ems between relations that lie under each other, and between centred rows' middles
_CUT_SLACK = 0.1  # ems by which a row's second cell may begin before the place of alignment


def fenced(opener: Sign, closer: str, lines: list[list[Sign]], write: Write) -> str:
    size = max(sign.size for line in lines for sign in line)
    spacing = anchor_of(lines[1]).axis - anchor_of(lines[0]).axis
    is_small = size < SMALLER * opener.size and spacing < opener.size
    rows = [list(map(write, cells)) for cells in _cells(lines, (_SMALL_COLUMN_GAP if is_small else _COLUMN_GAP) * size)]
    is_pair = (opener.latex, closer, len(rows), len(rows[0])) == ("(", ")", 2, 1)
    if is_pair and (is_small or _BINOMIAL[0] * size < spacing < _BINOMIAL[1] * size):
        return rf"\binom{{{rows[0][0]}}}{{{rows[1][0]}}}"
    is_cases = (opener.latex, closer) == (r"\{", ".") and len(rows[0]) <= 2
    if (name := "cases" if is_cases else _MATRICES.get((opener.latex, closer))) and not is_small:
        return _environment(name, rows)
    return rf"\left{opener.latex}{_environment('smallmatrix' if is_small else 'matrix', rows)}\right{closer}"


def substack(lines: list[list[Sign]], write: Write) -> str:
    return rf"\substack{{{_body([[write(line)] for line in lines])}}}"


def display(lines: list[list[Sign]], write: Write) -> str:
    """Align rows at relations that lie under each other; or else centre them, or hang them from the first relation."""
    em, starts = anchor_of(lines[0]).size, [line[0].left for line in lines]
    levels = [[sign for sign in line if is_level(sign, anchor_of(line))] for line in lines]
    relations = [[sign.left for sign in level if sign.kind == Kind.REL] for level in levels]
    places = sorted(x for lefts in relations for x in lefts)
    shares = [sum(abs(x - other) < _ALIGNED * em for other in places) for x in places]
    middles = [(line[0].left + line[-1].right) / 2 for line in lines]
    if max(shares, default=0) > 1:
        place = places[shares.index(max(shares))]
    elif max(middles) - min(middles) < _CENTRED * em:
        return _environment("gathered", [[write(line)] for line in lines])
    else:
        place = next((x for x in relations[0][:1] if x < min(starts[1:]) + 0.5 * em), min(starts))
    rows = []
    for line, level in zip(lines, levels, strict=True):
        cut = next((line.index(sign) for sign in level if sign.left > place - _CUT_SLACK * em), len(line))
        rows.append([write(line[:cut]), write(line[cut:])])
    return _environment("aligned", rows)


def _cells(lines: list[list[Sign]], gap: float) -> list[list[list[Sign]]]:
    """Cut rows at the gaps that run through them all."""
    cuts, reach = [], -float("inf")
    for sign in sorted((sign for line in lines for sign in line), key=lambda sign: sign.left):
        if sign.left > reach + gap:
            cuts.append(sign.left)
        reach = max(sign.right, reach)
    columns = list(pairwise([*cuts, float("inf")]))
    return [[[sign for sign in line if left <= sign.left < right] for left, right in columns] for line in lines]


def _environment(name: str, rows: list[list[str]]) -> str:
    return rf"\begin{{{name}}}{_body(rows)}\end{{{name}}}"


def _body(rows: list[list[str]]) -> str:
    return r"\\".join("{}" + "&".join(cells) for cells in rows)  # the braces keep a `[` from being an option
