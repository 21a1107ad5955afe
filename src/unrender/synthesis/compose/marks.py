"""Draw what stretches over or around a box: accents, arrows, braces, radicals and frames. Lengths are in ems."""

import math
import random
from itertools import pairwise

import numpy as np

from unrender.synthesis.compose.boxes import Box, Placed, Point, Stroke, bar, beside, group, stroked
from unrender.synthesis.compose.house_style import HouseStyle

_DOTS = {r"\dot": 1, r"\ddot": 2, r"\dddot": 3, r"\ddddot": 4}
_TURN = np.linspace(0, 1, 13).tolist()


def mark(name: str, width: float, size: float, style: HouseStyle) -> Box:
    """Draw an accent, a line, an arrow or a brace for a base of this width."""
    pen = style.rule * size**0.5
    if name in _DOTS:
        dot = stroked(Stroke([(0.05 * size, 0)], 0.11 * size))._replace(width=0.19 * size)
        return beside([dot] * _DOTS[name])
    if name in (r"\overline", r"\underline"):
        return bar(width, pen)
    if name.startswith((r"\xlongequal", r"\xrightleftharpoons")):
        return _double_line(width, size, pen, "harpoons" in name)
    if name == r"\frown":
        rise = (0.1 + 0.4 * style.clearance + 0.03 * min(width, 2)) * size
        return stroked(Stroke([(0.94 * width * t, -4 * rise * t * (1 - t)) for t in _TURN], pen))
    if "arrow" in name:
        return _arrow(max(width, 0.5 * size), size, pen, "right" in name, "left" in name)
    if name == r"\vec":
        return _arrow(0.48 * size, 0.7 * size, pen, True, False, style.harpoon)
    if name.endswith("brace"):
        rise, curl = (-0.13 if name == r"\overbrace" else 0.13) * size, min(0.15 * size, width / 5)
        xs = 0, curl, width / 2 - curl, width / 2, width / 2 + curl, width - curl, width
        return stroked(Stroke(list(zip(xs, [rise * step for step in (0, 1, 1, 2, 1, 1, 0)], strict=True)), 1.4 * pen))
    span = max(0.9 * width, 0.5 * size) if name.startswith(r"\wide") else (0.36 + 0.3 * style.overhang) * size
    rise = (0.13 + 0.04 * min(span, 2)) * size
    shapes: dict[str, list[Point]] = {
        "hat": [(0, 0), (0.5, -1), (1, 0)],
        "check": [(0, -1), (0.5, 0), (1, -1)],
        "tilde": [(t, -0.35 * math.sin(2 * math.pi * t)) for t in _TURN],
        "breve": [(0.5 - 0.5 * math.cos(math.pi * t), 0.9 * math.sin(math.pi * t)) for t in _TURN],
        "bar": [(0, 0), (1.1, 0)],
        "acute": [(0, 0), (0.5, -1.2)],
        "grave": [(0, -1.2), (0.5, 0)],
        "mathring": [(0.22 + 0.22 * math.cos(2 * math.pi * t), 0.6 * math.sin(2 * math.pi * t)) for t in _TURN],
    }
    shape = shapes[name.removeprefix("\\").removeprefix("wide")]
    return stroked(Stroke([(x * span, y * rise) for x, y in shape], max(pen, 0.04 * size)))


def _arrow(width: float, size: float, pen: float, to_right: bool, to_left: bool, is_half: bool = False) -> Box:
    length, spread = 0.22 * size, 0.13 * size
    strokes = [Stroke([(0, 0), (width, 0)], pen)]
    for tip, back in [(width, width - length)] * to_right + [(0.0, length)] * to_left:
        strokes.append(Stroke([(back, -spread), (tip, 0), (back, spread)][: 3 - is_half], pen))
    return stroked(*strokes)


def _double_line(width: float, size: float, pen: float, has_barbs: bool) -> Box:
    """Draw a long equals sign, or the two harpoons of an equilibrium."""
    apart, length, spread = 0.09 * size, 0.28 * size * has_barbs, 0.16 * size * has_barbs
    upper = [(0, -apart), (width, -apart), (width - length, -apart - spread)]
    lower = [(width, apart), (0, apart), (length, apart + spread)]
    return stroked(Stroke(upper[: 2 + has_barbs], pen), Stroke(lower[: 2 + has_barbs], pen))


def pieced_bar(width: float, pen: float, rng: random.Random) -> Box:
    """Draw a bar of two lengths of rule, which do not quite meet."""
    joint, gap, step = rng.uniform(0.15, 0.8) * width, rng.uniform(0.04, 0.22), rng.gauss(0, 0.012)
    return stroked(Stroke([(0, 0), (joint, 0)], pen), Stroke([(joint + gap, step), (width, step)], pen))


def flaked(stroke: Stroke, share: float, rng: random.Random) -> list[Stroke]:
    """Break a level stroke into bits, and lose about this share of them, but never the first."""
    (left, y), (right, _) = stroke.points
    ends = sorted([left, right, *(rng.uniform(left, right) for _ in range(round(4 * (right - left)) + 2))])
    bits = (bit for bit in pairwise(ends) if bit[0] == left or rng.random() > share)
    return [Stroke([(start, y), (end, y)], 0.7 * stroke.thickness) for start, end in bits]


def cancelled(name: str, body: Box, size: float, style: HouseStyle) -> Box:
    """Strike through a box, upwards, downwards or both ways."""
    reach, rise = max(style.overhang - 0.04, 0) * size, 0.8 * style.clearance * size
    left, right, top, bottom = -reach, body.width + reach, body.top - rise, body.bottom + rise
    up, down = [(left, bottom), (right, top)], [(left, top), (right, bottom)]
    lines = {r"\cancel": [up], r"\bcancel": [down], r"\xcancel": [up, down]}[name]
    return group([Placed(body), Placed(stroked(*(Stroke(line, style.rule) for line in lines)))], body.width)


def radical(body: Box, size: float, style: HouseStyle, rng: random.Random, has_bar: bool = True) -> Box:
    pen, top = style.rule * size**0.5, min(body.top, -0.6 * size) - 0.7 * style.clearance * size - 0.03
    bottom = max(body.bottom, 0.0) + 0.08 * size
    hook = min((0.42 + 0.15 * style.radical_hook) * (bottom - top), style.radical_hook * size)
    hook *= 1 + 2 * style.radical_gap
    growth = max(hook / size, 1.0) ** 1.5  # a tall sort of metal is wide too
    if style.unevenness and style.radical_gap:  # a sort that is scaled whole, with a long stroke up to its knee
        growth = max(1.3 * (bottom - top) / size, 1.0)
    lead = 0.85 - 0.2 * min(growth - 1, 2)
    foot, knee = 0.3 * size * growth, 0.13 * size * growth
    head = foot + style.radical_slant * size * min(bottom - top, 1.6) ** 0.5
    start = head + style.radical_gap * size
    *sign, over = (
        Stroke([(0.02, bottom - lead * hook), (knee, bottom - hook), (foot, bottom), (head, top)], pen),
        Stroke([(knee, bottom - hook), (foot - 0.02, bottom - 0.08)], 0.075 * size * growth**0.5),
        Stroke([(start, top + style.radical_gap / 2), (start + body.width + 0.08, top + style.radical_gap / 2)], pen),
    )
    bits = flaked(over, style.flaking, rng) if style.flaking else [over]
    return group([Placed(stroked(*sign, *bits * has_bar)), Placed(body, start + 0.04)], start + body.width + 0.12)


def frame(body: Box, style: HouseStyle) -> Box:
    margin = 0.12 + style.clearance
    right, top, bottom = body.width + 2 * margin, body.top - margin, body.bottom + margin
    outline = stroked(Stroke([(0, top), (right, top), (right, bottom), (0, bottom), (0, top)], style.rule))
    return group([Placed(outline), Placed(body, margin)])
