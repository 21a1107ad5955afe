"""The kinds of page, and how often each is printed."""

import random

from unrender.synthesis.web import floats, prose
from unrender.synthesis.web.draft import Draft, Maker, tag
from unrender.synthesis.web.furniture import furnish
from unrender.synthesis.web.layouts import flow
from unrender.synthesis.web.material import Material
from unrender.synthesis.web.styles import Paper, Style


def random_page(rng: random.Random, material: Material, paper: Paper) -> Draft:
    kind = rng.choice(("article", "report"))
    size = rng.uniform(8, 10.5) if kind == "article" else rng.uniform(9.5, 12)
    page = Draft(rng, material, Style(rng, paper, size, rng.uniform(1.1, 1.4)), kind)
    mix: dict[Maker, float] = {
        prose.paragraph: 10,
        prose.section: 3,
        prose.items: 1,
        floats.illustration: 1,
        prose.references: 0.3,
    }
    body = tag("main", flow(page, mix, rng.choice((2, 2, 2, 3)) if kind == "article" else 1, 0.55))
    page.html = tag("section", furnish(page, body), page.style.css(), classes="page")
    return page
