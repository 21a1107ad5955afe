"""Running heads and feet, letterheads and what stands in the margins."""

from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.figures import logo
from unrender.synthesis.web.styles import COLOURS, SANS, TINTS

_BARE, _USUALLY_BARE = {"screenshot": 1.0, "card": 0.7}, 0.2  # the share of pages without furniture, by their form
_PLACES = ("left", "center", "right")
# What stands at the left, centre and right: f is the page number, t text, and g a logo.
_HEADS = "t.f f.t .tf ft. t.t .t. t.. ..t ..f f.. .f. ttf ttt t.f f.t g.t t.g g.. ..g gt.".split()
_FEET = ".f. .f. .f. .f. ..f ..f f.. t.f f.t t.t .t. t.. ..t ttf tft .tf g.f t.g".split()
_LETTERHEADS = "g.t t.g gt. .t. gtg t.t .g. t..".split()


def furnish(page: Draft, body: str, has_letterhead: bool = False) -> str:
    """Put furniture round the body of a page."""
    if page.chance(_BARE.get(page.style.paper.form, _USUALLY_BARE)):
        return body
    has_head, has_foot = page.rng.choice(((True, True), (True, True), (True, False), (False, True)))
    head = _strip(page, True, has_letterhead) if has_head or has_letterhead else ""
    foot = _strip(page, False, has_letterhead and page.chance(0.5)) if has_foot else ""
    return head + body + foot + (_sideways(page) if page.chance(0.1) else "")


def line_numbers(page: Draft) -> str:
    rng, style = page.rng, page.style
    step, first = style.size * style.leading, rng.choice((1, 1, rng.randint(20, 600)))
    numbers = (tag("p", str(first + n), role="furniture") for n in range(int(style.height / step) - 5))
    rule = rng.choice(("", "", "border-right:3px double;padding-right:.4em"))
    look = f"font-size:{rng.choice((0.5, 0.6, 0.8, 1, 1))}em;line-height:{step:.2f}pt;text-align:right;{rule}"
    return box(numbers, f"position:absolute;right:{style.paper.width - style.left + rng.uniform(6, 22):.0f}pt;{look}")


def _strip(page: Draft, is_head: bool, is_large: bool) -> str:
    rng, style = page.rng, page.style
    size = max(min(style.size, 12) * rng.choice((0.7, 0.8, 0.85, 0.9, 1, 1, 1.1)), 5.5)
    pattern = rng.choice(_LETTERHEADS if is_large else _HEADS if is_head else _FEET)
    cells = [_cell(page, code, place, is_head, is_large) for code, place in zip(pattern, _PLACES, strict=True)]
    inner, outer = ("bottom", "top") if is_head else ("top", "bottom")
    rule = f"border-{inner}:{rng.choice((0.5, 0.5, 1, 2.5))}pt solid {style.colour};"
    rule += f"padding-{inner}:{rng.uniform(1, 6):.0f}pt"
    band = f"background:{rng.choice(COLOURS)};color:#fff;padding:.4em .8em"
    tint = f"background:{rng.choice(TINTS)};padding:.4em"
    look = rng.choices(("", rule, band, tint), (62, 28, 6, 4))[0]
    rows = [box(cells, f"display:flex;gap:1.5em;align-items:{rng.choice(('start', 'end', 'center'))};{look}")]
    if page.chance(0.08 if is_head else 0.22):
        css = f"text-align:{rng.choice(_PLACES[:2])};font-size:{max(size * 0.85, 5.5):.1f}pt;"
        css += f"padding-{inner}:{rng.uniform(0, 9):.0f}pt"
        rows.insert(not is_head, tag("p", page.say("{stamp}"), css, "furniture"))
    face = rng.choices(("", "italic", "bold", "small-caps"), (12, 4, 3, 1))[0]
    css = (
        f"font:{face} {size:.1f}pt/1.25 '{rng.choice((style.font, style.font, style.heading_font, rng.choice(SANS)))}';"
        f"color:{rng.choice(('#000', '#000', '#000', '#666', style.colour))};"
        f"margin-{inner}:{rng.choice((rng.uniform(4, 14), rng.uniform(10, 32))):.0f}pt;"
        f"margin-inline:{-min(style.left, style.right) * rng.choice((0, 0, 0, 0, 0.5)):.0f}pt;"
        f"margin-{outer}:{-getattr(style, outer) * rng.choice((0, 0, 0.5)):.0f}pt"
    )
    return tag("header" if is_head else "footer", "".join(rows), css)


def _cell(page: Draft, code: str, place: str, is_head: bool, is_large: bool) -> str:
    if code == "t":
        count = page.rng.randint(1, 3) if is_large else page.rng.choice((1, 1, 1, 1, 1, 2, 2, 3))
        lines = [page.say("{running}" if is_head and not n else "{imprint}") for n in range(count)]
        if is_large and is_head and page.chance(0.6):
            lines[0] = tag("b", page.say("{{body}|{journal}}"), f"font-size:{page.rng.uniform(1, 1.8):.1f}em")
        inside = "".join(tag("p", line, role="furniture") for line in lines)
    else:
        inside = logo(page) if code == "g" else tag("p", page.say("{folio}"), "white-space:nowrap", "furniture")
    return box(inside * (code != "."), f"flex:1 1 auto;text-align:{place}")


def _sideways(page: Draft) -> str:
    side = page.rng.choice(("left", "right"))
    css = (
        f"position:absolute;{side}:{page.rng.uniform(3, 9):.0f}pt;top:{page.rng.randint(4, 20)}%;height:75%;"
        f"writing-mode:vertical-rl;rotate:{page.rng.choice((0, 180))}deg;line-height:1;text-align:center;"
        f"font-size:{page.rng.uniform(6, 11):.1f}pt;color:{page.rng.choice(('#000', '#777'))}"
    )
    return tag("p", page.say("{{stamp}|{stamp}|{running}}"), css, "furniture")
