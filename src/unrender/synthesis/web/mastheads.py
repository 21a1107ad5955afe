"""Furniture of several lines: a journal's masthead and imprint, letter paper, and a controlled document's box."""

from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.figures import logo
from unrender.synthesis.web.styles import COLOURS, TINTS


def masthead(page: Draft) -> str:
    """Write what stands above the title of a paper."""
    rng = page.rng
    name = f"font-size:{rng.uniform(1.1, 2.6):.1f}em;margin:{rng.uniform(0, 0.4):.1f}em 0;line-height:1.1;"
    name += rng.choice(("", "font-weight:bold", "font-style:italic", "text-transform:uppercase"))
    middle = [
        _lines(page, "{journal}", name),
        *(_lines(page, "{masthead}") for _ in range(rng.choice((0, 1, 2, 2, 3)))),
    ]
    middle.insert(0, _lines(page, "{masthead}") * page.chance(0.35))
    look = rng.choice(("", "", "", f"background:{rng.choice(TINTS)};padding:.5em"))
    parts = [box(middle, f"flex:1;text-align:{rng.choice(('left', 'center', 'center', 'right'))};{look}")]
    notes = box((_lines(page, "{masthead}") for _ in range(rng.randint(1, 4))), "max-width:45%")
    for end in rng.sample((0, 2), 2):
        parts.insert(end, rng.choice(("", "", box(logo(page)), box(logo(page)), notes)))
        notes = ""
    rule = rng.choice(("", "border-bottom:1pt solid", "border-bottom:3pt solid", "border-block:.5pt solid"))
    rows = [box(parts, f"display:flex;gap:1.2em;padding:.3em 0;align-items:{rng.choice(('start', 'center'))};{rule}")]
    rows.insert(
        0, _lines(page, "{{journal} {issue}|{stamp}}", "text-align:center;margin-bottom:.6em") * page.chance(0.3)
    )
    if page.chance(0.3):
        kinds = (_lines(page, template) for template in ("{article_kind}", "{Open Access||{doi}}"))
        look = rng.choice(("", f"background:{rng.choice(COLOURS)};color:#fff;padding:.2em .5em"))
        css = f"display:flex;justify-content:space-between;margin-top:.8em;font-size:{rng.uniform(1, 1.5):.1f}em;{look}"
        rows.append(box(kinds, css))
    return "".join(rows)


def imprint(page: Draft) -> str:
    """Write what stands at the foot of a paper's first page."""
    rng = page.rng
    notes = [_lines(page, "{licence}") for _ in range(rng.choice((1, 1, 2)))]
    notes.insert(rng.randrange(2), _lines(page, "{{doi}|{masthead}}") * page.chance(0.5))
    parts = [
        box(notes, f"flex:0 1 {rng.choice((45, 80, 100, 100))}%;text-align:{rng.choice(('left', 'left', 'center'))}")
    ]
    parts.insert(rng.randrange(2), rng.choice(("", "", box(logo(page)), _lines(page, "{folio}", "white-space:nowrap"))))
    rule = rng.choice(("", "border-top:.5pt solid;padding-top:.4em"))
    last = _lines(page, "{{running}|{folio}}", f"margin-top:1em;text-align:{rng.choice(('left', 'center', 'right'))}")
    return box(parts, f"display:flex;gap:1em;justify-content:space-between;{rule}") + last * page.chance(0.4)


def addresses(page: Draft) -> str:
    """Write the foot of letter paper, in columns."""
    templates = (
        "{body}; {street}; {town}", "Tel. {phone}; Fax {phone}; {email}; {url}", "{Words 1-2}:; {person}; {person}",
        "{Name} Bank; IBAN {A}{A}{10-99} {1000-9999} {1000-9999}", "{Words 1-3} {1000-999999}; {url}",
    )  # fmt: skip
    cells = (_lines(page, template) for template in page.rng.sample(templates, page.rng.randint(1, 4)))
    rule = page.rng.choice(("", "border-top:.5pt solid;padding-top:.4em"))
    return box(
        cells, f"display:flex;gap:1em;justify-content:{page.rng.choice(('space-between', 'space-around'))};{rule}"
    )


def control_box(page: Draft) -> str:
    """Write the ruled box that names a procedure on each of its pages."""
    name = _lines(page, "{{body}; |}{Title 2-6}", "font-weight:bold")
    particulars = _lines(page, "{imprint}; {{date}; |}Page {1-9} of {10-60}", "white-space:nowrap")
    css = "border:.7pt solid;margin-left:-.7pt;padding:.3em .6em;display:grid;place-content:center;"
    return box(
        (box(logo(page), css), box(name, css + "flex:1;text-align:center"), box(particulars, css)), "display:flex"
    )


def _lines(page: Draft, templates: str, css: str = "") -> str:
    return "".join(tag("p", line, css, "furniture") for line in page.say(templates.replace("; ", "\n")).split("\n"))
