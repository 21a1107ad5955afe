"""Write a diagram for xy, tikz-cd or amscd, with random distances."""

import random
from collections.abc import Callable

from unrender.latex import symbols
from unrender.latex.printer import to_latex
from unrender.synthesis.diagrams.model import EQUALS, PLAIN, Arrow, Diagram

# Each style in xy, and in tikz-cd.
_STYLES = {
    PLAIN: ("", ""),
    EQUALS: ("@{=}", "equal"),
    "hook": ("@{^{(}->}", "hook"),
    "onto": ("@{->>}", "two heads"),
    "dashed": ("@{-->}", "dashed"),
    "dotted": ("@{..>}", "dotted"),
    "mapsto": ("@{|->}", "mapsto"),
    "double": ("@{=>}", "Rightarrow"),
    "line": ("@{-}", "dash"),
    "bent": ("@/^1pc/", "bend left"),
    "both": ("@{<->}", "leftrightarrow"),
}


def tex_source(diagram: Diagram, rng: random.Random) -> str:
    if rng.random() < 0.2 and symbols.OTHER_ARROW not in diagram.label():
        return to_latex((diagram.table(),))
    rows, columns = (rng.choice((1.0, 1.0, rng.uniform(0.7, 1.7))) for _ in range(2))
    columns += 0.15 * max((len(label) for arrow in diagram.arrows for label in arrow.labels), default=0)
    if rng.random() < 0.5:
        return rf"\xymatrix@R={2 * rows:.1f}pc@C={2 * columns:.1f}pc{{{_body(diagram, _for_xy)}}}"
    options = f"row sep={1.8 * rows:.1f}em,column sep={2.4 * columns:.1f}em"
    return rf"\begin{{tikzcd}}[{options}]{_body(diagram, _for_tikz)}\end{{tikzcd}}"


def _body(diagram: Diagram, spell: Callable[[Arrow, str, float], str]) -> str:
    rows, columns = diagram.shape
    cells = [[f"{{{to_latex(diagram.objects.get((r, c), ()))}}}" for c in range(columns)] for r in range(rows)]
    for arrow in diagram.arrows:
        down, right = arrow.step
        steps = "d" * down + "u" * -down + "r" * right + "l" * -right
        cells[arrow.start[0]][arrow.start[1]] += spell(arrow, steps, diagram.shift_of(arrow))
    return r"\\ ".join("&".join(row) for row in cells)


def _for_xy(arrow: Arrow, steps: str, shift: float) -> str:
    labels = (f"{side}-{{{to_latex(row)}}}" for side, row in (("^", arrow.left), ("_", arrow.right)) if row)
    return rf"\ar@<{shift}em>{_STYLES[arrow.style][0]}[{steps}]{''.join(labels)}"


def _for_tikz(arrow: Arrow, steps: str, shift: float) -> str:
    labels = (f'"{{{to_latex(row)}}}"{side}' for side, row in (("", arrow.left), ("'", arrow.right)) if row)
    return rf"\arrow[{','.join(filter(None, (steps, _STYLES[arrow.style][1], f'shift left={shift}em', *labels)))}]"
