"""Set a proof tree as logicians do, where its label is nested fractions. Lengths are in ems."""

import random
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from unrender.latex.tree import Command, Row, Symbol
from unrender.synthesis.compose.boxes import Box, Placed, bar, group, moved_down
from unrender.synthesis.compose.house_style import HouseStyle
from unrender.synthesis.compose.sorts import AXIS

_APART, _TURNSTILE = Symbol(r"\qquad"), Symbol(r"\vdash")


class _Tree(NamedTuple):
    box: Box  # whose baseline is that of the conclusion
    left: float  # of the conclusion
    right: float
    bar_at: float = 0.0


def is_proof(node: Command) -> bool:
    """Whether a fraction has premises side by side, or a turnstile, or is over such a one."""
    if node.name not in (r"\frac", r"\dfrac"):
        return False
    premises, conclusion = node.args
    is_over_one = bool(premises) and isinstance(premises[0], Command) and is_proof(premises[0])
    return _APART in premises or _TURNSTILE in conclusion or is_over_one


def set_proof(node: Command, set_row: Callable[[Row], Box], house: HouseStyle, rng: random.Random) -> Box:
    """Set a tree, with its last bar on the axis."""
    gap, name_gap = rng.uniform(0.8, 2.4), rng.uniform(0.1, 0.35)

    def premise(row: Row) -> _Tree:
        if not (isinstance(step := row[0], Command) and step.name == r"\dfrac"):
            return _Tree(box := set_row(row), 0.0, box.width)
        return inference(step, row[1:])

    def inference(step: Command, name: Row) -> _Tree:
        above, x = list[tuple[_Tree, float]](), 0.0
        for tree in [premise(tuple(row)) for is_gap, row in groupby(step.args[0], lambda n: n == _APART) if not is_gap]:
            above.append((tree, x))
            x += tree.box.width + gap
        first, last = (above[0][0].left, above[-1][1] + above[-1][0].right) if above else (0.0, 0.0)
        conclusion, middle = set_row(step.args[1]), (first + last) / 2
        width = max(last - first, conclusion.width) + 2 * house.overhang + 0.1
        bar_at = min(conclusion.top, -0.65) - house.clearance
        rise = bar_at - house.clearance - max([0.15, *(tree.box.bottom for tree, _ in above)])
        parts = [
            *(Placed(tree.box, x, rise) for tree, x in above),
            Placed(conclusion, left := middle - conclusion.width / 2),
            Placed(bar(width, house.rule), middle - width / 2, bar_at),
            *([Placed(set_row(name), middle + width / 2 + name_gap, bar_at - AXIS)] if name else []),
        ]
        shift = -min(part.x for part in parts)
        box = group([part._replace(x=part.x + shift) for part in parts])
        return _Tree(box, left + shift, left + shift + conclusion.width, bar_at)

    whole = inference(node, ())
    return moved_down(whole.box._replace(width=whole.box.width + name_gap), AXIS - whole.bar_at)
