"""The bodies of pages from word processors, spreadsheets, slide shows and screens."""

from unrender.synthesis.web import entries, floats, maths, openings, prose
from unrender.synthesis.web.draft import Draft, Maker, box, tag
from unrender.synthesis.web.furniture import line_numbers
from unrender.synthesis.web.layouts import flow

_REPORT: dict[Maker, float] = {
    prose.paragraph: 8, prose.section: 4, prose.heading: 0.6, prose.items: 2.5, floats.illustration: 0.8,
    floats.wrapped: 0.3, entries.particulars: 0.25, prose.quotation: 0.3, prose.remarks: 0.8,
    entries.parties: 0.25, entries.profile: 0.25,
}  # fmt: skip
_HANDOUT: dict[Maker, float] = {
    prose.paragraph: 2, prose.remarks: 5, prose.heading: 1.5, prose.items: 2, maths.passage: 2, maths.display: 2,
    maths.theorem: 1.5, maths.code: 0.3, entries.question: 1.2, entries.field: 0.8, floats.small_table: 3.5,
    floats.illustration: 0.6,
}  # fmt: skip
_ROW_EM = 1.3  # the least height of a table's row


def report(page: Draft) -> str:
    return flow(page, _REPORT, page.some_columns(1, 1, 1, 1, 1, 2), 0.85, opening=_titled(page, 0.35))


def manual(page: Draft) -> str:
    mix = _REPORT | {prose.items: 6, maths.code: page.rng.choice((0, 5, 9))}
    return flow(page, mix, page.some_columns(1, 1, 1, 2), 0.65, 0.05)


def outline(page: Draft) -> str:
    """Write minutes or the clauses of a contract."""
    start = entries.particulars(page, 0) if page.chance(0.4) else None
    return flow(page, {prose.items: 5, prose.section: 1}, 1, 0.2, 0.05, _titled(page, 0.4), start)


def manuscript(page: Draft) -> str:
    """Write a page of a thesis or a court filing."""
    mix: dict[Maker, float] = {prose.paragraph: 8, prose.section: 2, prose.quotation: 1, prose.items: 0.7}
    is_numbered = page.chance(0.45)
    return flow(page, mix, 1, 0.1 if is_numbered else 0.6, 0.4) + (line_numbers(page) if is_numbered else "")


def letter(page: Draft) -> str:
    width, place = page.style.width, page.rng.choice(("", "text-align:right", "margin-left:55%"))
    story = [entries.lines(page, "{date}", place), entries.lines(page, "{person}; {body}; {street}; {town}")]
    story += entries.particulars(page, width) if page.chance(0.4) else []
    story.append(entries.lines(page, "Dear {person},"))
    story += page.write(
        {prose.paragraph: 6, prose.items: 1, floats.table: 1, entries.parties: 1}, width, page.rng.uniform(80, 330)
    )
    story.append(entries.lines(page, "{Sincerely|Yours faithfully|Kind regards},", "margin:1em 0 3em"))
    return page.fill([*story, entries.lines(page, "{person}; {Title 1-3}")])


def curriculum_vitae(page: Draft) -> str:
    return flow(page, {entries.position: 6, prose.heading: 2, prose.items: 0.5}, 1, 0, 0, _titled(page, 0.5), [])


def form(page: Draft) -> str:
    mix: dict[Maker, float] = {entries.field: 10, prose.heading: 1.5, prose.paragraph: 1, entries.parties: 0.5}
    return flow(page, mix, 1, 0.5, 0.1, _titled(page, 0.7), [])


def exam(page: Draft) -> str:
    body = flow(page, {entries.question: 1}, page.some_columns(1, 1, 1, 2), 0.25, 0, _titled(page, 0.15), [])
    return box(body, "outline:1px solid;outline-offset:3pt", "column") if page.chance(0.3) else body


def slide(page: Draft) -> str:
    columns = page.rng.choice((1, 1, 2))
    measure = page.measure(columns)
    makers = page.rng.choices((prose.items, floats.table, floats.illustration, maths.display), (5, 4, 2, 1), k=columns)
    frames = (page.fill(maker(page, measure) + prose.items(page, measure)) for maker in makers)
    return page.fit([openings.title(page, page.rng.uniform(1.4, 2), "{Title 2-6}")], 0.4) + page.columns(frames)


def tables(page: Draft) -> str:
    """Fill a page with one long table, or with several close together."""
    style, count = page.style, page.rng.choice((1, 1, 1, 2, 2, 3, 4))
    columns = page.some_columns(1, 1, 1, 2) if count > 1 else 1
    rows, story = int(style.height * columns / style.size / _ROW_EM / count), []
    captioned, has_headings = page.rng.choice((0, 1)), page.chance(0.3)
    for _ in range(count):
        story += prose.heading(page, 0) if has_headings else []
        story += floats.table(page, page.measure(columns), rows, captioned, is_long=True)
    story += prose.paragraph(page, 0) if page.chance(0.3) else []
    story += _spare(page)
    return _titled(page, 0.25) + page.columns([page.fill(story)] * columns)


def screenshot(page: Draft) -> str:
    style = page.style
    if page.chance(0.6):
        rows = int(style.height / style.size / _ROW_EM)
        return page.fill(floats.table(page, style.width, rows, page.rng.choice((0, 0, 1)), is_long=True) + _spare(page))
    mix: dict[Maker, float] = {prose.paragraph: 3, maths.passage: 3, maths.display: 1, prose.section: 1, prose.items: 1}
    return page.fill(page.write(mix, style.width, style.height))


def handout(page: Draft) -> str:
    """Write a little of everything, which may leave most of the page blank."""
    length = page.rng.uniform(60, min(page.style.height, page.rng.choice((200, 400, 700))))
    story = prose.heading(page, 0) * page.chance(0.4) + page.write(_HANDOUT, page.style.width, length)
    return _titled(page, 0.15) + page.fill(story + _spare(page)) + (prose.footnotes(page) if page.chance(0.1) else "")


def _spare(page: Draft) -> list[str]:
    """Write a paragraph for a page on which no table fits."""
    return [tag("p", prose.sentences(page, 300), role="text", classes="prose spare")]


def _titled(page: Draft, chance: float) -> str:
    if not page.chance(chance):
        return ""
    lines = "<br>".join(
        ("{{Title 2-8}|{Title 2-5}|{body}}", "{Title 2-5}", "{{date}|{Title 1-4}}")[: page.rng.randint(1, 3)]
    )
    blocks = [openings.title(page, page.rng.uniform(1, 2), f"<u>{lines}</u>" if page.chance(0.15) else lines)]
    blocks += [entries.lines(page, "{{date}|{body}|{body}; {date}|{Words 3-10}}")] * page.chance(0.5)
    return page.fit(blocks, 0.25, f"text-align:{page.rng.choice(('left', 'center'))}")
