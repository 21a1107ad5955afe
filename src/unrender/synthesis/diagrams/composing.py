"""Set a diagram in a house style, with arrows of its own. Lengths are in ems, and points are complex: x + iy."""

import random
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from unrender.latex.tree import Style
from unrender.synthesis.compose.boxes import Box, Placed, Stroke, anchored, group
from unrender.synthesis.compose.layout import Layout
from unrender.synthesis.compose.sorts import AXIS
from unrender.synthesis.diagrams.model import EQUALS, Arrow, Diagram, Place

_ALONG = np.linspace(0, 1, 9).tolist()
_DASHES = {"dashed": (0.28, 0.2), "dotted": (0.04, 0.14)}  # the lengths of the ink and of the gaps


class _Look(NamedTuple):
    """What the arrows of one diagram share."""

    pen: float
    head: complex  # from a barb's end to the tip
    curl: float  # of a barb
    is_filled: bool
    margin: float  # around an object
    label_gap: float
    is_even: bool  # level arrows begin at their column's edge, and not at their object's, as amscd's do


def set_diagram(diagram: Diagram, layout: Layout, pen: float, rng: random.Random) -> Box:
    """Set the objects, arrows and labels, in the order of the tokens."""
    head = complex(rng.uniform(0.18, 0.45), rng.uniform(0.14, 0.26))
    curl, margin = rng.choice((0.0, rng.uniform(0.2, 0.6))), rng.uniform(0.15, 0.5)
    look = _Look(pen, head, curl, rng.random() < 0.15, margin, rng.uniform(0.1, 0.35), rng.random() < 0.25)
    objects = {place: layout.row(row, Style.TEXT) for place, row in diagram.objects.items()}
    label_style = Style.TEXT if rng.random() < 0.15 else Style.SCRIPT
    labels = {arrow: [layout.row(row, label_style) for row in arrow.labels] for arrow in diagram.arrows}
    columns = diagram.shape[1]
    widths = [max((box.width for place, box in objects.items() if place[1] == c), default=0.0) for c in range(columns)]
    level, upright = rng.uniform(1.9, 4.5), rng.uniform(2.7, 5.0)
    gaps = [
        max([level, *(box.width + 1.1 for arrow, own in labels.items() if arrow.slot[1] // 2 == c for box in own)])
        for c in range(columns)
    ]
    lefts = list(accumulate((width + gap for width, gap in zip(widths, gaps, strict=True)), initial=0.0))

    def centre(place: Place) -> complex:
        return complex(lefts[place[1]] + widths[place[1]] / 2, upright * place[0] + AXIS)

    def leaving(place: Place, way: complex) -> complex:
        box = objects[place]
        width = widths[place[1]] if look.is_even and not way.imag else box.width
        size = complex(width / 2, max(box.bottom - AXIS, AXIS - box.top, 0.4)) + margin * (1 + 1j)
        return centre(place) + way / max(abs(way.real) / size.real, abs(way.imag) / size.imag)

    parts: list[Placed] = []
    for (row, column), part in diagram.in_reading_order():
        if isinstance(part, Arrow):
            way = centre(part.end) - centre(part.start)
            aside = -1j * way / abs(way) * diagram.shift_of(part)
            ends = leaving(part.start, way) + aside, leaving(part.end, -way) + aside
            parts += _arrow(*ends, part, labels[part], look)
        else:
            box, middle = objects[place := (row // 2, column // 2)], centre(place)
            parts.append(Placed(box, middle.real - box.width / 2, middle.imag - AXIS))
    shift = 0.5 - min(part.x for part in parts)
    whole = group([part._replace(x=part.x + shift) for part in parts])
    return whole._replace(width=whole.width + 0.5)


def _arrow(tail: complex, tip: complex, arrow: Arrow, labels: list[Box], look: _Look) -> list[Placed]:
    """Place an arrow's strokes, its anchor and its labels. The anchor is on what tells its kind."""
    length, way = abs(tip - tail), (tip - tail) / abs(tip - tail)
    bulge = 0.16j * length * (arrow.style == "bent") * (1 if sum(arrow.start) % 2 else -1)
    lines = [[tail + way * point for point in line] for line in _lines(arrow.style, length, bulge, look)]
    xs, ys = (sorted(getattr(point, axis) for line in lines for point in line) for axis in ("real", "imag"))
    strokes = [Stroke([(point.real - xs[0], point.imag) for point in line], look.pen) for line in lines]
    middle = (tail + tip) / 2 + way * bulge
    is_told_by_head = arrow.style in ("plain", "onto", "double", "line") and abs(sum(arrow.step)) == 1
    told = tail if arrow.style in ("hook", "mapsto", "both") else tip - 0.15 * way if is_told_by_head else middle
    parts = [
        Placed(Box(xs[-1] - xs[0], ys[0], ys[-1], strokes), xs[0]),
        Placed(anchored(Box(0.0)), told.real, told.imag),
    ]
    first = -1j * way if arrow.step[0] < 0 or (not arrow.step[0] and arrow.step[1] > 0) else 1j * way
    for box, side in zip(labels, (first, -first), strict=True):
        reach = (abs(side.real) * box.width + abs(side.imag) * box.height) / 2 + look.label_gap
        at = middle + side * (reach + 0.1 * (arrow.style in (EQUALS, "double")))
        parts.append(Placed(box, at.real - box.width / 2, at.imag - box.middle))
    return parts


def _lines(style: str, length: float, bulge: complex, look: _Look) -> list[list[complex]]:
    """Draw an arrow that goes right from 0."""
    shaft = [length * t + 4 * bulge * t * (1 - t) for t in _ALONG]
    last = (shaft[-1] - shaft[-2]) / abs(shaft[-1] - shaft[-2])
    lines = [] if style in (EQUALS, "line") else _head(length, last * (1.4 if style == "double" else 1), look)
    if style in (EQUALS, "double"):
        return [*lines, *([y, length - 0.25 * (style == "double") + y] for y in (0.09j, -0.09j))]
    if style in _DASHES:
        ink, gap = _DASHES[style]
        return [*lines, *([x, min(x + ink, length)] for x in np.arange(0, length, ink + gap).tolist())]
    if style == "hook":
        return [*lines, [length, *(0.15 + 0.15j * (np.exp(1j * np.pi * t) - 1) for t in _ALONG)]]
    more = {"onto": _head(length - 0.22, 1, look), "both": _head(0, -1, look), "mapsto": [[-0.17j, 0.17j]]}
    return [*lines, shaft, *more.get(style, [])]


def _head(tip: complex, way: complex, look: _Look) -> list[list[complex]]:
    back, spread = look.head.real, look.head.imag
    barb = [complex(-back * t, spread * t ** (1 + 2 * look.curl)) for t in _ALONG]
    sides = [[tip + way * point for point in own] for own in (barb, [point.conjugate() for point in barb])]
    filling = [[tip + way * -back * 0.8, a, b] for side in sides for a, b in pairwise(side)]
    return sides + filling * look.is_filled
