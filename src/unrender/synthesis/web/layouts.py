"""Ways to arrange running text, floats and notes in the body of a page."""

from collections.abc import Mapping

from unrender.synthesis.web import floats, maths, prose
from unrender.synthesis.web.draft import Draft, Maker, box

_WRAP_EM = 36  # the least measure in which text runs round a table


def flow(
    page: Draft,
    mix: Mapping[Maker, float],
    columns: int,
    tables: float,
    notes: float = 0.15,
    opening: str = "",
    start: list[str] | None = None,
) -> str:
    """Run one story through columns.

    `tables` and `notes` are the chances that the page has some. `opening` is a frame above the columns, and `start` the
    story's first blocks; without either, the page may begin in the middle of a paragraph.
    """
    rng, style, measure = page.rng, page.style, page.measure(columns)
    length = columns * style.height * (rng.uniform(0.15, 0.8) if page.chance(0.12) else 1.1)
    if start is None:
        start = prose.continued(page) if not opening and page.chance(0.5) else []
    story = start + page.write(mix, measure, length)
    count = rng.choice((1, 1, 1, 1, 2, 2, 3)) * page.chance(tables)
    spanning, places = list[str](), (6, 1, 2)  # and how often it lies at the top, the middle and the bottom
    if columns > 1 and not opening:
        if count and page.chance(0.5):
            spanning = [block for _ in range(count) for block in floats.table(page, style.width)]
            count = page.chance(0.15)
        elif page.chance(0.2):
            spanning = floats.illustration(page, style.width)
        elif maths.display in mix and page.chance(0.15):
            spanning, places = maths.display(page, style.width)[-1:], (0, 1, 0)
    at = 0
    for n in range(count):
        if not n or page.chance(0.55):  # or else it follows the one before
            at = rng.randrange(len(story) * 6 // 10 + 1)
        is_wrapped = measure > _WRAP_EM * style.size and page.chance(0.08)
        story[at:at] = floats.wrapped(page, measure, True) if is_wrapped else floats.table(page, measure)

    def band(with_notes: bool) -> str:
        return page.columns(
            page.fill(story) + (prose.footnotes(page, 0.17) if with_notes and page.chance(0.7) else "")
            for _ in range(columns)
        )

    last = band(page.chance(notes))
    if columns > 1 and not spanning and not opening and page.chance(0.08):  # even columns on an article's last page
        last += box("", f"height:{rng.randint(20, 65)}%")
    if not spanning:
        return opening + last
    gap = rng.uniform(0.7, 2.2)
    place = rng.choices(("top", "middle", "bottom"), places)[0]
    margins = f"margin:{gap * (place != 'top'):.1f}em 0 {gap * (place != 'bottom'):.1f}em"
    frame = page.fit(spanning, 0.45 if place == "middle" else 0.7, margins)
    return {"top": frame + last, "middle": band(False) + frame + last, "bottom": last + frame}[place]
