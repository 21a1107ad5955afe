"""Plots, diagrams and photographs that mean nothing, in PDF's own operators, with labels set by TeX."""

import math
import random
from collections.abc import Callable

import numpy as np

from unrender.document.ink.pieces import Kind
from unrender.synthesis.pages.marks import Trait, colour, pen

Point = tuple[float, float]


class _Canvas:
    def __init__(self, rng: random.Random, width: float, height: float, label: Callable[[], str]) -> None:
        self.rng, self.width, self.height, self.label = rng, width, height, label
        self.paths: list[str] = []
        self.texts: list[str] = []

    def anywhere(self) -> Point:
        return self.rng.uniform(0.1, 0.9) * self.width, self.rng.uniform(0.1, 0.9) * self.height

    def change_pen(self) -> None:
        shade = self.rng.choice((0, 0, self.rng.randrange(200)))
        dashes = self.rng.choice(("", "", "", "", "3 2", "1 2"))
        self.paths.append(f"{colour(Kind.FIGURE, Trait.NONE, shade)} {self.rng.uniform(0.3, 1.2):.1f} w [{dashes}] 0 d")

    def line(self, *points: Point, paint: str = "S") -> None:
        steps = (f"{x:.1f} {y:.1f} {'l' if index else 'm'}" for index, (x, y) in enumerate(points))
        self.paths.append(f"{' '.join(steps)} {paint}")

    def box(self, x: float, y: float, width: float, height: float, paint: str = "S") -> None:
        self.paths.append(f"{x:.1f} {y:.1f} {width:.1f} {height:.1f} re {paint}")

    def polygon(self, x: float, y: float, radius: float, sides: int, paint: str = "s", turn: float = 0) -> None:
        angles = (turn + 2 * math.pi * side / sides for side in range(sides))
        self.line(*((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles), paint=paint)

    def text(self, x: float, y: float, text: str, is_turned: bool = False) -> None:
        text = rf"\makebox(0,0){{{text}}}"
        if is_turned:
            text = rf"\pdfsave\pdfsetmatrix{{0 1 -1 0}}{text}\pdfrestore"
        self.texts.append(rf"\put({x:.1f},{y:.1f}){{{text}}}")


def random_figure(rng: random.Random, width: float, height: float, label: Callable[[], str]) -> str:
    """Write a figure of that size in points. `label` gives the TeX of a few words or a short formula."""
    canvas = _Canvas(rng, width, height, label)
    rng.choices((_plot, _diagram, _sketch, _photograph), (4, 3, 3, 2))[0](canvas)
    size = rng.choice(
        (r"\tiny", r"\scriptsize", r"\footnotesize", "")
    ) + r"\fontfamily{phv}\selectfont" * rng.randrange(2)
    drawing = rf"\put(0,0){{\pdfliteral{{q {' '.join(canvas.paths)} Q}}}}{''.join(canvas.texts)}"
    return rf"{{{pen(Kind.FIGURE)}{size}\begin{{picture}}({width:.0f},{height:.0f}){drawing}\end{{picture}}}}"


def _plot(canvas: _Canvas) -> None:
    rng, left, bottom, right, top = canvas.rng, 28, 22, canvas.width - 3, canvas.height - 10
    canvas.line((left, top), (left, bottom), (right, bottom), *[(right, top), (left, top)] * rng.randrange(2))
    step, tick = rng.choice((0.1, 0.2, 0.25, 1, 2, 5, 10, 100)), rng.choice((-2, 2, 0))
    first = rng.choice((0, 0, -2, 1))
    for number, x in enumerate(np.linspace(left, right - 5, rng.randint(3, 7)), first):
        canvas.line((x, bottom), (x, bottom + tick))
        canvas.text(x, bottom - 7, f"${number * step:g}$")
    for number, y in enumerate(np.linspace(bottom, top, rng.randint(3, 6)), first):
        canvas.line((left, y), (left + tick, y))
        canvas.text(left - 10, y, f"$10^{{{number}}}$" if step == 2 else f"${number * step:g}$")
    canvas.text((left + right) / 2, 4, canvas.label())
    canvas.text(3, (bottom + top) / 2, canvas.label(), is_turned=True)
    canvas.text((left + right) / 2, top + 6, canvas.label() * rng.randrange(2))
    form, xs, legend = rng.random(), np.linspace(left + 3, right - 8, rng.randint(8, 40)), canvas.anywhere()[0]
    for series in range(rng.randint(1, 4)):
        canvas.change_pen()
        wave = np.sin(xs * rng.uniform(0.005, 0.08) + rng.uniform(0, 6)) * rng.uniform(0.1, 0.4) + 0.45
        points = [(x, bottom + (top - bottom) * y) for x, y in zip(xs, wave, strict=True)]
        if form < 0.6:
            canvas.line(*points)
        for x, y in points[:: 1 if form < 0.85 else 3] if form > 0.45 else ():
            if form < 0.85:
                canvas.polygon(x, y + rng.gauss(0, 4), 1.6, (10, 4, 3, 6)[series], "fs"[series % 2])
            else:
                canvas.box(x + 3 * series, bottom, 3, y - bottom, "f")
        if legend > canvas.width / 2:
            canvas.line((legend - 42, top - 8 - 9 * series), (legend - 30, top - 8 - 9 * series))
            canvas.text(legend - 8, top - 8 - 9 * series, canvas.label())


def _diagram(canvas: _Canvas) -> None:
    rng = canvas.rng
    across, down = max(round(canvas.width / rng.uniform(50, 80)), 2), max(round(canvas.height / rng.uniform(30, 60)), 2)
    dx, dy, frame = canvas.width / across, canvas.height / down, rng.choice((0, 4, 4, 20))
    for column, row in np.ndindex(across, down):
        x, y = (column + 0.5) * dx, (row + 0.5) * dy
        canvas.text(x, y, canvas.label())
        if frame == 4:
            canvas.box(x - 0.36 * dx, y - 9, 0.72 * dx, 18)
        elif frame:
            canvas.polygon(x, y, 11, frame)
        if column and rng.random() < 0.8:
            canvas.line((x - 0.64 * dx, y), (x - 0.36 * dx, y))
            canvas.polygon(x - 0.36 * dx - 2, y, 2.2, 3, "f")
        if row and rng.random() < 0.7:
            canvas.line((x, y - 10), (x, y - dy + 10))
            canvas.polygon(x, y - dy + 12, 2.2, 3, "f", -math.pi / 2)


def _sketch(canvas: _Canvas) -> None:
    rng = canvas.rng
    corners, dot = [canvas.anywhere() for _ in range(rng.randint(3, 12))], rng.choice((0, 1.5, 3))
    for x, y in corners:
        canvas.line((x, y), rng.choice(corners), rng.choice(corners))
        canvas.polygon(x, y, dot, 10, "f")
        letter = rng.choice("ABCDEFOPQabuvxy")
        canvas.text(
            x + rng.choice((-7, 7)), y + 6, rng.choice((letter, f"${letter}$", f"${letter}_{rng.randrange(9)}$"))
        )
    for _ in range(rng.choice((0, 1, 2, 30))):
        canvas.change_pen()
        x, y = canvas.anywhere()
        room = min(x, y, canvas.width - x, canvas.height - y)
        canvas.polygon(x, y, room * rng.random() ** 2, rng.choice((3, 4, 6, 30, 30)), rng.choice("ssf"), rng.random())


def _photograph(canvas: _Canvas) -> None:
    rng, side = canvas.rng, canvas.rng.choice((12, 24, 48))
    noise = np.random.default_rng(rng.getrandbits(32)).normal(size=(side, side))
    smooth = noise.cumsum(0).cumsum(1) / side
    levels = (rng.uniform(60, 220) + 90 * (smooth - smooth.mean()) + rng.uniform(2, 50) * noise).clip(0, 255)
    canvas.box(0, 0, canvas.width, canvas.height, "f")  # it lends the image its label
    canvas.paths.append(
        f"{canvas.width:.1f} 0 0 {canvas.height:.1f} 0 0 cm BI /W {side} /H {side} /CS /G /BPC 8 /I true /F /AHx "
        f"ID {levels.astype(np.uint8).tobytes().hex()}> EI"
    )
