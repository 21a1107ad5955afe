"""The kinds of page, and how often each is printed."""

import random
from collections.abc import Callable
from typing import NamedTuple

from unrender.synthesis.web import office, publications
from unrender.synthesis.web.draft import Draft, tag
from unrender.synthesis.web.furniture import furnish
from unrender.synthesis.web.material import Material
from unrender.synthesis.web.scripts import in_other_script
from unrender.synthesis.web.styles import FORMS, Paper, Style

_OTHER_SCRIPT = 0.06  # the share of pages


class Kind(NamedTuple):
    body: Callable[[Draft], str]
    weights: tuple[float, ...]  # on each of the forms of paper
    size: tuple[float, float]  # of the type, in points
    leading: tuple[float, float]
    serif: float  # the chance of a bookish look
    letterhead: float = 0.05  # the chance of one


KINDS = (
    Kind(publications.article, (23, 3, 0.5, 0, 0, 0), (7.5, 11), (1.05, 1.35), 0.8),
    Kind(publications.first_page, (14, 1.5, 0, 0, 0, 0), (8, 10.5), (1.05, 1.3), 0.75, 0.5),
    Kind(publications.maths_paper, (12, 3, 0, 0, 0, 1.5), (9, 12), (1.15, 1.4), 0.92, 0),
    Kind(publications.book, (1, 5, 0, 0, 0, 0), (8.5, 12), (1.1, 1.5), 0.92, 0),
    Kind(publications.reference, (6, 2, 0.3, 1, 0, 0), (6, 10), (1, 1.3), 0.75, 0),
    Kind(publications.magazine, (7, 0, 1, 6, 0, 0), (7, 10.5), (1.05, 1.35), 0.5, 0.2),
    Kind(publications.cover, (2.5, 0.2, 0, 0, 0, 0), (10, 13), (1.15, 1.5), 0.5, 0.7),
    Kind(publications.plate, (3, 0.7, 0.4, 0, 0, 0), (9, 12), (1.1, 1.4), 0.5),
    Kind(office.report, (13, 1, 1.5, 0, 0, 0), (9, 12), (1.1, 1.5), 0.35, 0.15),
    Kind(office.manual, (4, 1, 0.3, 0, 0, 0), (8.5, 11), (1.1, 1.4), 0.25),
    Kind(office.outline, (2.5, 0, 0, 0, 0, 0), (9, 12), (1.1, 1.5), 0.35, 0.2),
    Kind(office.manuscript, (4, 0.5, 0, 0, 0, 0.6), (10, 13), (1.2, 2.2), 0.75),
    Kind(office.letter, (1.5, 0, 0, 0, 0, 0), (10, 12), (1.1, 1.35), 0.3, 0.9),
    Kind(office.curriculum_vitae, (1, 0, 0, 0, 0, 0), (9, 12), (1.1, 1.35), 0.4),
    Kind(office.form, (2, 0, 0, 0, 0, 0.4), (8.5, 12), (1.1, 1.35), 0.2, 0.4),
    Kind(office.exam, (4, 0, 0.3, 0, 0, 1), (9.5, 12), (1.15, 1.5), 0.4),
    Kind(office.slide, (0, 0, 4, 0, 0, 0), (13, 20), (1.1, 1.4), 0.1, 0.15),
    Kind(office.tables, (18, 2, 7, 0.5, 0, 0), (7, 11), (1.1, 1.3), 0.45, 0.15),
    Kind(office.screenshot, (0, 0, 0, 0, 1, 0), (8.5, 14), (1.1, 1.5), 0.55),
    Kind(office.handout, (9, 2, 0.5, 0, 0.6, 8), (9, 12), (1.12, 1.35), 0.8, 0),
)


def random_page(rng: random.Random, material: Material, paper: Paper) -> Draft:
    kind = rng.choices(KINDS, [kind.weights[FORMS.index(paper.form)] for kind in KINDS])[0]
    style = Style(rng, paper, rng.uniform(*kind.size), rng.uniform(*kind.leading), kind.serif)
    page = Draft(rng, material, style, kind.body.__name__)
    body = furnish(page, tag("main", kind.body(page)), page.chance(kind.letterhead))
    if page.chance(_OTHER_SCRIPT):
        *page.stories, (body,) = in_other_script(rng, [*page.stories, [body]])
    page.html = tag("section", body, style.css(), classes="page")
    return page
