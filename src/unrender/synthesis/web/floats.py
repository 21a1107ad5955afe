"""Tables and figures, with their captions and notes."""

from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.figures import figure
from unrender.synthesis.web.prose import sentences

_PAIR_EM = 44  # the least measure for two tables side by side


def caption(page: Draft, name: str) -> str:
    rng = page.habit("captions")
    label = rng.choice(("<b>{}.</b> ", "<b>{}</b>&emsp;", "{}: ", "{}. ", "<b>{}</b><br>", "<i>{}</i> – "))
    label = label.format(page.say(rng.choice((name, name, name.upper())) + rng.choice((" {1-12}", " {1-9}.{1-9}"))))
    text = sentences(page, page.rng.randint(60, 350)) if page.chance(0.35) else page.say("{Words 3-14}{.|}")
    css = f"{page.style.small}text-align:{rng.choice(('center', 'var(--align)', 'left'))};"
    css += f"padding:{rng.uniform(0.15, 0.8):.1f}em 0;" + rng.choice(
        ("",) * 5 + ("font-weight:bold", "font-style:italic")
    )
    return tag("p", label + text, css, "caption")


def table(page: Draft, measure: float, rows: int = 0, captioned: float = 0.75, is_long: bool = False) -> list[str]:
    if measure > _PAIR_EM * page.style.size and page.chance(0.1):
        pair = (box(_table(page, page.measure(2, measure), rows, captioned, is_long)) for _ in range(2))
        return [tag("figure", "".join(pair), classes="row")]
    return [tag("figure", _table(page, measure, rows, captioned, is_long))]


def small_table(page: Draft, measure: float) -> list[str]:
    """Write one of a few rows and columns, in the body's type."""
    html = page.material.tables.html(
        page.rng, min(measure / page.style.size, page.rng.uniform(12, 30)), page.rng.randint(3, 7)
    )
    parts = [box(html, "line-height:1.2", "tabular")]
    parts.insert(page.chance(0.3), caption(page, "Table") * page.chance(0.4))
    place = page.rng.choice(("", "width:fit-content;max-width:100%;margin-inline:auto"))
    return [tag("figure", "".join(parts), place)]


def _table(page: Draft, measure: float, rows: int, captioned: float, is_long: bool = False) -> str:
    rng, style = page.habit("tables"), page.style
    size = max(min(style.size, 12) * rng.uniform(0.78, 1), 6)
    font = rng.choice((style.font, style.font, style.heading_font))
    rows = rows or page.rng.choice((4, 6, 9, 14, 22, 30))
    drawn = (page.material.tables.html(page.rng, measure / size, rows) for _ in range(2 if is_long else 1))
    html = max(drawn, key=lambda table: table.count("<tr"))
    parts = [box(html, f"font:{size:.1f}pt/1.2 '{font}','DejaVu Sans'", "tabular")]
    if rng.random() < captioned:
        parts.insert(rng.random() < 0.2, caption(page, "Table"))
    for _ in range(page.rng.choice((0, 0, 0, 0, 1, 1, 3)) * bool(captioned)):
        parts.append(tag("p", page.say("{table_note}"), f"font-size:{size * 0.9:.1f}pt;line-height:1.3", "footnote"))
    return "".join(parts)


def illustration(page: Draft, measure: float) -> list[str]:
    width = measure * page.rng.uniform(0.6, 1)
    height = min(max(width * page.rng.uniform(0.35, 0.85), 50), page.style.height * 0.33)
    if measure > 380 and page.chance(0.3):
        half, is_pair = page.measure(2, measure), page.chance(0.5)
        cells = [figure(page, half, height * 0.8) + caption(page, "Figure") * is_pair for _ in range(1 + is_pair)]
        cells.insert(page.rng.randrange(2), "" if is_pair else caption(page, "Fig."))
        return [tag("figure", "".join(box(cell) for cell in cells if cell), classes="row")]
    parts = [figure(page, width, height)]
    parts.insert(page.chance(0.9), caption(page, page.habit("figures").choice(("Figure", "Fig."))) * page.chance(0.88))
    return [tag("figure", "".join(parts))]


def wrapped(page: Draft, measure: float, is_table: bool = False) -> list[str]:
    """Write a figure or table, and the paragraph that runs round it."""
    width, side = measure * page.rng.uniform(0.35, 0.55), page.rng.choice(("left", "right", "right"))
    if is_table:
        inside = _table(page, width, 8, 0.7)
    else:
        inside = figure(page, width, width * page.rng.uniform(0.6, 1)) + caption(page, "Fig.") * page.chance(0.7)
    margin = "0 1em .5em 0" if side == "left" else "0 0 .5em 1em"
    text = tag("p", sentences(page, page.rng.randint(500, 1100)), role="text", classes="prose")
    return [tag("figure", inside, f"float:{side};width:{width:.0f}pt;margin:{margin}"), text]
