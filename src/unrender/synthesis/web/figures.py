"""Plots, diagrams, photographs and logos that mean nothing, in SVG. Lengths are in points."""

import math

from unrender.synthesis.web.draft import Draft
from unrender.synthesis.web.styles import COLOURS, SANS, TINTS


def figure(page: Draft, width: float, height: float, is_photograph: bool = False) -> str:
    kinds = _plot, _plot, _plot, _bars, _pie, _diagram, _blocks, _blocks, _sketch, _photograph
    draw = _photograph if is_photograph else page.rng.choice(kinds)
    most = 1 if draw in (_blocks, _bars) else 3
    across, down = (max(min(int(side / page.rng.uniform(90, 300)), most), 1) for side in (width, height))
    dx, dy, gap = width / across, height / down, 4 * (across * down > 1)
    panels = (
        f'<g transform="translate({x * dx:.1f} {y * dy:.1f})">{draw(page, dx - gap, dy - gap)}</g>'
        for y in range(down)
        for x in range(across)
    )
    return _svg(page, "".join(panels), width, height, "figure")


def logo(page: Draft, role: str = "furniture") -> str:
    side, colour, name = page.rng.uniform(14, 42), page.rng.choice(COLOURS), page.say("{Name}") * page.chance(0.6)
    shape = f'<rect width="{side:.0f}" height="{side:.0f}" rx="{page.rng.choice((0, 4, 30))}" fill="{colour}"/>'
    shape += _line([_anywhere(page, side, side) for _ in range(5)], "#fff", 2)
    shape *= page.chance(0.85) or not name  # some are only a word
    shape += f'<text x="{side * 1.1:.0f}" y="{side * 0.6:.0f}" font-size="{side / 2:.0f}" fill="{colour}">{name}</text>'
    motto = page.say("{words 1-2}")[: int(len(name) * 2.5)] * page.chance(0.4)
    shape += f'<text x="{side * 1.1:.0f}" y="{side * 0.9:.0f}" font-size="{side / 4.5:.0f}">{motto}</text>'
    return _svg(page, shape, side * (1 + bool(name) * 0.3 + 0.33 * len(name)), side, role, "display:inline-block")


def _svg(page: Draft, inside: str, width: float, height: float, role: str, css: str = "") -> str:
    font = f"font:{page.rng.uniform(5.5, 8.5):.1f}px '{page.rng.choice((*SANS, page.style.font))}'"
    size = f'viewBox="0 0 {width:.0f} {height:.0f}" style="width:{width:.0f}pt;{font};{css}"'
    return f'<svg data-role="{role}" {size}>{inside}</svg>'


def _anywhere(page: Draft, width: float, height: float) -> tuple[float, float]:
    return page.rng.uniform(0.1, 0.9) * width, page.rng.uniform(0.12, 0.9) * height


def _text(x: float, y: float, text: str, turn: int = 0, anchor: str = "middle") -> str:
    return f'<text transform="translate({x:.0f} {y:.0f}) rotate({turn})" text-anchor="{anchor}">{text}</text>'


def _line(points: list[tuple[float, float]], colour: str = "#000", width: float = 0.6) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _rectangle(
    x: float, y: float, width: float, height: float, fill: str, stroke: str = "none", corner: int = 0
) -> str:
    size = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{corner}"'
    return f'<rect {size} fill="{fill}" stroke="{stroke}" stroke-width=".6"/>'


def _plot(page: Draft, width: float, height: float) -> str:
    rng, left, top, right, bottom = page.rng, 32, 11, width - 8, max(height - 23, 15)
    frame = [(left, top), (left, bottom), (right, bottom)] + [(right, top), (left, top)] * rng.randrange(2)
    shapes, step = [_line(frame)], rng.choice((0.1, 0.25, 1, 5, 10, 100))
    across, down, has_grid = rng.randint(3, 3 + int(width / 50)), rng.randint(2, 2 + int(height / 30)), page.chance(0.3)
    for n in range(across + 1):
        shapes.append(_text(left + (right - left) * n / across, bottom + 9, f"{n * step:g}"))
    for n in range(down + 1):
        y = bottom - (bottom - top) * n / down
        shapes += (
            _text(left - 4, y + 2, f"{n * step:g}", anchor="end"),
            _line([(left, y), (right, y)], "#bbb") * has_grid,
        )
    label = "{Words 1-3}" if min(width, height) > 110 else "{A}"
    shapes += _text(width / 2, height - 3, page.say(label)), _text(8, height / 2, page.say(label), -90)
    shapes.append(_text(width / 2, 8, page.say(rng.choice((label, "({a})", "")))))
    has_bars, has_legend = page.chance(0.35), width > 130 and height > 80 and page.chance(0.6)
    for series, colour in enumerate(rng.sample(("#000", *COLOURS), rng.randint(1, 3))):
        count, pace, phase = across if has_bars else 24, rng.uniform(0.05, 0.6), rng.uniform(0, 6)
        dx, rises = (right - left) / count, [0.45 + 0.3 * math.sin(n * pace + phase) for n in range(count)]
        points = [
            (left + (n + 0.1) * dx, bottom - (bottom - top) * rise * rng.uniform(0.9, 1))
            for n, rise in enumerate(rises)
        ]
        bars = (_rectangle(x + series * dx / 4, y, dx / 4, bottom - y, colour) for x, y in points)
        shapes += bars if has_bars else [_line(points, colour, 1)]
        if has_legend:
            y = top + 9 * (series + 1)
            shapes += _rectangle(right - 62, y - 4, 8, 3, colour), _text(right - 50, y, page.say("{Name}"), 0, "start")
    return "".join(shapes)


def _bars(page: Draft, width: float, height: float) -> str:
    """Bars with their names and values, which line up as a table's cells do."""
    rng, is_level = page.rng, page.chance(0.5)
    left, bottom, colours = width * 0.3 if is_level else 25, height - 24, rng.sample(COLOURS + TINTS, rng.randint(1, 4))
    count = max(int(bottom / rng.uniform(11, 22) if is_level else (width - left) / rng.uniform(35, 60)), 1)
    step, length = (bottom / count, width - left) if is_level else ((width - left) / count, bottom)
    shapes, unit = [_line([(left, 0), (left, bottom), (width, bottom)])], rng.choice(("", "%", ".5"))
    for n in range(count):
        at, start = (n + 0.5) * step, 0.0
        name = page.say("{Words 1-3}")[: int(left / 4.5)] if is_level else page.say("{{year}|{Name}}")
        shapes.append(_text(left - 3, at + 2, name, 0, "end") if is_level else _text(left + at, bottom + 9, name))
        for colour in colours:
            size = rng.uniform(0.3, 0.9) * length / len(colours)
            value = f"{size:.0f}{unit}"
            if is_level:
                shapes += [_rectangle(left + start, at - 0.35 * step, size, 0.7 * step, colour)]
                shapes += [_text(left + start + (size / 2 if colours[1:] else size + 12), at + 2, value)]
            else:
                shapes += [_rectangle(left + at - 0.3 * step, bottom - start - size, 0.6 * step, size, colour)]
                shapes += [_text(left + at, bottom - start - (size / 2 if colours[1:] else size + 3), value)]
            start += size
    for n, colour in enumerate(colours):
        x = (n + 0.5) * width / (len(colours) + 1)
        shapes += _rectangle(x, height - 8, 5, 5, colour), _text(x + 8, height - 3, page.say("{Name}"), 0, "start")
    return "".join(shapes)


def _pie(page: Draft, width: float, height: float) -> str:
    """A ring of sectors, and its key."""
    radius, shapes = min(height * 0.36, width * 0.24), list[str]()
    x, y, count = width * 0.3, height / 2, page.rng.randint(2, 2 + min(int(height / 25), 6))
    cuts = [0, *sorted(page.rng.uniform(0, math.tau) for _ in range(count - 1)), math.tau]
    for n, colour in enumerate(page.rng.sample(COLOURS + TINTS, count)):
        turns = [cuts[n] + (cuts[n + 1] - cuts[n]) * step / 12 for step in range(13)]
        rim = [(x + 0.7 * radius * math.cos(turn), y + 0.7 * radius * math.sin(turn)) for turn in turns]
        share = f"{(cuts[n + 1] - cuts[n]) / math.tau:.0%}"
        shapes += _line(rim, colour, 0.6 * radius), _text(x + 1.75 * (rim[6][0] - x), y + 1.75 * (rim[6][1] - y), share)
        row = y + 11 * (n - count / 2)
        shapes += (
            _rectangle(width * 0.64, row - 5, 5, 5, colour),
            _text(width * 0.64 + 8, row, page.say("{Name}"), 0, "start"),
        )
    return "".join(shapes)


def _diagram(page: Draft, width: float, height: float) -> str:
    across, down = max(int(width / page.rng.uniform(65, 110)), 1), max(int(height / page.rng.uniform(35, 60)), 1)
    dx, dy, fill = width / across, height / down, page.rng.choice(("#fff", *TINTS))
    shapes: list[str] = []
    for n in range(across * down):
        x, y = (n % across + 0.5) * dx, (n // across + 0.5) * dy
        if page.chance(0.85) or not n:
            shapes.insert(0, _line([(x, y), page.rng.choice(((max(x - dx, dx / 2), y), (x, max(y - dy, dy / 2))))]))
            shapes.append(_rectangle(x - 0.4 * dx, y - 0.32 * dy, 0.8 * dx, 0.64 * dy, fill, "#000"))
            shapes += _text(x, y - 1, page.say("{Words 1-1}")), _text(x, y + 7, page.say("{words 0-1}"))
    return "".join(shapes)


def _blocks(page: Draft, width: float, height: float) -> str:
    """Boxes with some lines of words, in framed groups and joined by arrows. They look much like a table."""
    rng, across = page.rng, max(int(width / page.rng.uniform(70, 130)), 1)
    dx, is_framed, corner = width / across, page.chance(0.6), rng.choice((0, 0, 3, 12))
    arrows, boxes, before = list[str](), list[str](), list[tuple[float, float]]()
    for column in range(across):
        down, fill = max(int(height / rng.uniform(34, 60)), 1), rng.choice(("#fff", "#fff", *TINTS))
        arrows.append(_rectangle(column * dx + 1, 1, dx - 4, height - 2, "none", "#000") * is_framed)
        middles = [((column + rng.uniform(0.42, 0.58)) * dx, (row + 0.5) * height / down) for row in range(down)]
        for row, (x, y) in enumerate(middles):
            lines = [page.say("{Words 1-2}") for _ in range(rng.randint(1, 3))]
            wide, tall = min(4.4 * max(map(len, lines)) + 8, 0.8 * dx), 8.5 * len(lines) + 5
            other = rng.choice([*before, middles[max(row - 1, 0)]])
            arrows.append(_line([(x, y), *[(x, other[1])] * rng.randrange(2), other]))
            boxes.append(_rectangle(x - wide / 2, y - tall / 2, wide, tall, fill, "#000", corner))
            boxes.append(_line([(x - 2, y - tall / 2 - 4), (x, y - tall / 2), (x + 2, y - tall / 2 - 4)], width=1.2))
            boxes += (_text(x, y - tall / 2 + 9 + 8.5 * n, line) for n, line in enumerate(lines))
        before = middles
    return "".join(arrows + boxes)


def _sketch(page: Draft, width: float, height: float) -> str:
    corners = [_anywhere(page, width, height) for _ in range(page.rng.randint(4, 10))]
    labels = (_text(x + 4, y - 3, page.say("{{A}|{a}|{1-99}}")) for x, y in corners)
    return _line(corners + page.rng.sample(corners, 3)) + "".join(labels)


def _photograph(page: Draft, width: float, height: float) -> str:
    shapes = [_rectangle(0, 0, width, height, "#" + page.rng.choice("2468ab") * 3)]
    for _ in range(25):
        (x, y), fill = _anywhere(page, width, height), "#" + page.rng.choice("13579bde") * 3
        rx, ry = min(x, width - x) * page.rng.random(), min(y, height - y) * page.rng.random()
        shapes.append(f'<ellipse cx="{x:.0f}" cy="{y:.0f}" rx="{rx:.0f}" ry="{ry:.0f}" fill="{fill}"/>')
    return "".join(shapes)
