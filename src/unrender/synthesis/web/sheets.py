"""Print a batch of random pages, and label them."""

import json
import random
from functools import cache
from pathlib import Path

from playwright.sync_api import Page

from unrender.render.browser import on_page
from unrender.synthesis.web.kinds import random_page
from unrender.synthesis.web.labels import Part, Sheet
from unrender.synthesis.web.material import Material
from unrender.synthesis.web.styles import random_paper

__all__ = ["Material", "Part", "Sheet", "print_sheets"]


def print_sheets(rng: random.Random, material: Material, count: int) -> list[Sheet]:
    """Print that many pages of one size into one PDF."""
    paper = random_paper(rng)
    drafts = [random_page(rng, material, paper) for _ in range(count)]
    order = json.dumps([paper.width, paper.height, [[draft.html, draft.stories] for draft in drafts]])

    def print_all(page: Page) -> tuple[str, bytes]:
        labels = page.evaluate("order => compose(...JSON.parse(order))", order)
        return labels, page.pdf(prefer_css_page_size=True, print_background=True)

    labels, pdf = on_page(_workbench(), print_all)
    return [
        Sheet(pdf, number, [Part(tuple(box), *rest) for box, *rest in parts], draft.kind)
        for number, (draft, parts) in enumerate(zip(drafts, json.loads(labels), strict=True), 1)
    ]


@cache
def _workbench() -> str:
    css, *scripts = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "pour.js", "label.js"))
    return f'<style>{css}</style><style id="paper"></style><script>{"".join(scripts)}</script><body>'
