"""Running heads and feet, letterheads and what stands in the margins."""

from unrender.synthesis.web import mastheads
from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.figures import logo
from unrender.synthesis.web.styles import COLOURS, SANS, TINTS

_BARE, _USUALLY_BARE = {"screenshot": 1.0, "card": 0.7}, 0.2  # the share of pages without furniture, by their form
_STAMP_MARGIN = 26  # the least that has room for one, in points
_PLACES = ("left", "center", "right")
# What stands at the left, centre and right: f is the page number, t text, and g a logo.
_HEADS = "t.f f.t .tf ft. t.t .t. t.. ..t ..f f.. .f. ttf ttt t.f f.t g.t t.g g.. ..g gt.".split()
_FEET = ".f. .f. .f. .f. ..f ..f f.. t.f f.t t.t .t. t.. ..t ttf tft .tf g.f t.g".split()
_OF_JOURNALS = ("first_page", "cover")
_LETTERHEADS = "g.t t.g gt. .t. gtg t.t .g. t..".split()


def furnish(page: Draft, body: str, has_letterhead: bool = False) -> str:
    """Put furniture round the body of a page."""
    rng = page.rng
    if page.chance(_BARE.get(page.style.paper.form, _USUALLY_BARE)):
        return body
    has_head, has_foot = rng.choice(((True, True), (True, True), (True, False), (False, True)))
    has_head &= not (any("<h1" in story[0] for story in page.stories if story) and page.chance(0.5))  # a first page
    head = _strip(page, True, has_letterhead) * (has_head or has_letterhead)
    foot = _strip(page, False, has_letterhead and page.chance(0.5)) * has_foot
    if page.kind in _OF_JOURNALS:
        head = mastheads.masthead(page) if page.chance(0.5) else head
        foot = mastheads.imprint(page) if page.chance(0.45) else foot
    elif has_letterhead:
        head = mastheads.control_box(page) if page.chance(0.12) else head
        foot = mastheads.addresses(page) if page.chance(0.35) else foot
    extras = (extra(page) for extra, chance in ((_sideways, 0.1), (_tab, 0.05), (_stamps, 0.1)) if page.chance(chance))
    return _placed(page, head, True) + body + _placed(page, foot, False) + "".join(extras)


def line_numbers(page: Draft) -> str:
    rng, style = page.rng, page.style
    step, first = style.size * style.leading, rng.choice((1, 1, rng.randint(20, 600)))
    numbers = (tag("p", str(first + n), role="furniture") for n in range(int(style.height / step) - 5))
    rule = rng.choice(("", "", "border-right:3px double;padding-right:.4em"))
    look = f"font-size:{rng.choice((0.5, 0.6, 0.8, 1, 1))}em;line-height:{step:.2f}pt;text-align:right;{rule}"
    return box(numbers, f"position:absolute;right:{style.paper.width - style.left + rng.uniform(6, 22):.0f}pt;{look}")


def _strip(page: Draft, is_head: bool, is_large: bool) -> str:
    rng, style = page.rng, page.style
    pattern = rng.choice(_LETTERHEADS if is_large else _HEADS if is_head else _FEET)
    cells = [_cell(page, code, place, is_head, is_large) for code, place in zip(pattern, _PLACES, strict=True)]
    inner = "bottom" if is_head else "top"
    rule = f"border-{inner}:{rng.choice((0.5, 0.5, 1, 2.5))}pt solid {style.colour};"
    rule += f"padding-{inner}:{rng.uniform(1, 6):.0f}pt"
    band = f"background:{rng.choice(COLOURS)};color:#fff;padding:.4em .8em"
    tint = f"background:{rng.choice(TINTS)};padding:.4em"
    look = rng.choices(("", rule, band, tint, "border:.7pt solid;padding:.3em .6em"), (60, 28, 6, 4, 2))[0]
    rows = [box(cells, f"display:flex;gap:1.5em;align-items:{rng.choice(('start', 'end', 'center'))};{look}")]
    if page.chance(0.08 if is_head else 0.22):
        css = (
            f"text-align:{rng.choice(_PLACES[:2])};font-size:max(.85em,5.5pt);padding-{inner}:{rng.uniform(0, 9):.0f}pt"
        )
        rows.insert(not is_head, tag("p", page.say("{stamp}"), css, "furniture"))
    return "".join(rows)


def _placed(page: Draft, inside: str, is_head: bool) -> str:
    rng, style = page.rng, page.style
    size = max(min(style.size, 12) * rng.choice((0.7, 0.8, 0.85, 0.9, 1, 1, 1.1, rng.uniform(0.55, 1.35))), 5.5)
    inner, outer = ("bottom", "top") if is_head else ("top", "bottom")
    face = rng.choices(("", "italic", "bold", "small-caps"), (12, 4, 3, 1))[0]
    css = (
        f"font:{face} {size:.1f}pt/1.25 '{rng.choice((style.font, style.font, style.heading_font, rng.choice(SANS)))}';"
        f"color:{rng.choice(('#000', '#000', '#000', '#666', style.colour))};"
        f"margin-{inner}:{rng.choice((rng.uniform(3, 14), rng.uniform(10, 32))):.0f}pt;"
        f"margin-inline:{-min(style.left, style.right) * rng.choice((0, 0, 0, 0, 0.5)):.0f}pt;"
        f"margin-{outer}:{-getattr(style, outer) * rng.choice((0, 0, 0.5)):.0f}pt"
    )
    return inside and tag("header" if is_head else "footer", inside, css)


def _cell(page: Draft, code: str, place: str, is_head: bool, is_large: bool) -> str:
    if code == "t":
        count = page.rng.randint(1, 3) if is_large else page.rng.choice((1, 1, 1, 1, 1, 2, 2, 3))
        lines = [page.say("{running}" if is_head and not n else "{imprint}") for n in range(count)]
        if is_large and is_head and page.chance(0.6):
            lines[0] = tag("b", page.say("{{body}|{journal}}"), f"font-size:{page.rng.uniform(1, 1.8):.1f}em")
        inside = "".join(tag("p", line, role="furniture") for line in lines)
    else:
        inside = logo(page) if code == "g" else _folio(page)
    return box(inside * (code != "."), f"flex:1 1 auto;text-align:{place}")


def _folio(page: Draft) -> str:
    rng = page.rng
    patch = f"display:inline-block;padding:.3em .6em;border-radius:{rng.choice((0, 0, 2))}em;"
    looks = (
        "",
        f"font-size:{rng.uniform(1.2, 2):.1f}em",
        f"{patch}border:.7pt solid",
        f"{patch}background:{rng.choice(COLOURS)};color:#fff;font-weight:bold",
    )
    number = tag("p", page.say("{folio}"), "white-space:nowrap;" + rng.choices(looks, (20, 2, 1, 2))[0], "furniture")
    rule = box("", "flex:1;border-top:.7pt solid")
    return box((rule, number, rule), "display:flex;gap:1em;align-items:center") if page.chance(0.04) else number


def _tab(page: Draft) -> str:
    """Put a page's number, or its chapter's, in the outer margin."""
    rng = page.rng
    css = f"position:absolute;{rng.choice(('left', 'right'))}:{rng.uniform(0, 8):.0f}pt;top:{rng.randint(4, 92)}%;"
    css += f"padding:.3em;font-size:{rng.uniform(8, 14):.0f}pt;"
    css += rng.choice(("", f"background:{rng.choice(COLOURS)};color:#fff;font-weight:bold"))
    return tag("p", page.say("{{1-20}|{1-400}|{A}}"), css, "furniture")


def _stamps(page: Draft) -> str:
    """Write what a browser, a court or a repository prints at the very edges of a finished page."""
    rng = page.rng
    css = f"position:absolute;inset-inline:{rng.uniform(8, 30):.0f}pt;display:flex;gap:2em;white-space:nowrap;"
    css += f"font:{rng.uniform(6, 10):.1f}pt/1 '{rng.choice((*SANS, 'Liberation Serif'))}';overflow:hidden;"
    rows = {
        "top": rng.choice((("{Words 4-9}", "{{folio}|{date}}"), ("{date}", "{Title 2-6}", ""), ("{url}",), ())),
        "bottom": rng.choice((("{url}", "{{folio}|{date}}"), ("{imprint}",), ())),
    }
    return "".join(
        box(
            (tag("p", page.say(template), role="furniture") for template in templates),
            f"{css}{edge}:{rng.uniform(1, 5):.0f}pt;justify-content:space-between",
        )
        for edge, templates in rows.items()
        if getattr(page.style, edge) > _STAMP_MARGIN
    )


def _sideways(page: Draft) -> str:
    side = page.rng.choice(("left", "right"))
    css = (
        f"position:absolute;{side}:{page.rng.uniform(3, 9):.0f}pt;top:{page.rng.randint(4, 20)}%;height:75%;"
        f"writing-mode:vertical-rl;rotate:{page.rng.choice((0, 180))}deg;line-height:1;text-align:center;"
        f"font-size:{page.rng.uniform(6, 11):.1f}pt;color:{page.rng.choice(('#000', '#777'))}"
    )
    return tag("p", page.say("{{stamp}|{stamp}|{running}}"), css, "furniture")
