"""The bodies of pages of journals, books and magazines."""

from unrender.synthesis.web import entries, floats, maths, openings, prose
from unrender.synthesis.web.draft import Draft, Maker, box, tag
from unrender.synthesis.web.figures import figure, logo
from unrender.synthesis.web.layouts import flow
from unrender.synthesis.web.styles import TINTS

_ARTICLE: dict[Maker, float] = {
    prose.paragraph: 12, prose.section: 4, prose.items: 0.6, floats.illustration: 1.1, floats.wrapped: 0.15,
    maths.display: 0.5, maths.passage: 0.7, prose.quotation: 0.2, prose.references: 0.2,
}  # fmt: skip
_MATHS: dict[Maker, float] = {
    maths.passage: 8, maths.display: 6, maths.theorem: 2.5, prose.section: 1, maths.algorithm: 0.7, maths.code: 0.25,
    prose.items: 0.4, floats.illustration: 0.4,
}  # fmt: skip


def article(page: Draft) -> str:
    return flow(page, _ARTICLE, page.some_columns(1, 2, 2, 2, 2, 2, 3), 0.82)


def first_page(page: Draft) -> str:
    style, columns = page.style, page.some_columns(1, 2, 2, 2, 3)
    if page.chance(0.2):
        side = style.width * page.rng.uniform(0.22, 0.3)
        width = style.width - side - style.gutter
        story = page.write(_ARTICLE, width, style.height)
        notes = page.fill([box("", f"height:{page.rng.randint(0, 25)}em"), *openings.history(page)])
        sides = [box(notes, f"flex:0 0 {side:.0f}pt", "column")]
        sides.insert(page.chance(0.7), box([openings.front_matter(page, width, True), page.fill(story)], "", "column"))
        return box(sides, classes="columns")
    is_above = columns == 1 or page.chance(0.7)
    opening = openings.front_matter(page, style.width, is_above)
    start = [] if is_above else openings.abstract(page, page.measure(columns))
    return flow(page, _ARTICLE, columns, 0.1, 0.6, opening, start + prose.heading(page, 0, "{|1. |I. }Introduction"))


def maths_paper(page: Draft) -> str:
    return flow(page, _MATHS, page.some_columns(1, 1, 2), 0.35)


def book(page: Draft) -> str:
    mix: dict[Maker, float] = {
        prose.paragraph: 14,
        prose.quotation: 1,
        prose.section: 1,
        floats.wrapped: 0.4,
        _ornament: 0.3,
    }
    opening = ""
    if page.chance(0.2):
        chapter = [openings.title(page, 1.3, "Chapter {1-20}", "heading"), openings.title(page, 1.9, "{Title 1-6}")]
        opening = page.fit(chapter, 0.4, f"margin:3em 0 2em;text-align:{page.rng.choice(('left', 'center'))}")
    return flow(page, mix, 1, 0.3, 0.45, opening)


def reference(page: Draft) -> str:
    """Write a page of references, of an index, of a dictionary or of contents."""
    choices: list[tuple[Maker, tuple[int, ...], str]] = [
        (prose.references, (1, 2, 2, 3), "{References|Bibliography|Literature Cited}"),
        (entries.index, (2, 3, 3, 4), "Index"),
        (entries.definition, (2, 2, 3, 4), "Glossary"),
        (entries.contents, (1, 1, 1, 2), "{Contents|Table of Contents}"),
    ]
    maker, columns, name = page.rng.choices(choices, (4, 1.5, 2.5, 2))[0]
    count = page.some_columns(*columns)
    start = page.write(_ARTICLE, page.measure(count), 300) if maker is prose.references and page.chance(0.4) else []
    start += prose.heading(page, 0, name) if start or page.chance(0.35) else []
    return flow(page, {maker: 1}, count, 0, 0, start=start)


def magazine(page: Draft) -> str:
    """Stack stories, each under its own headline, and perhaps set a side bar by them."""
    rng, style = page.rng, page.style
    side = style.width * rng.uniform(0.2, 0.32) * page.chance(0.3)
    width = style.width - side - style.gutter * bool(side)
    count = rng.choice((1, 1, 2, 2, 3)) if style.height > 600 else 1
    stories = "".join(_story(page, width, count, n) for n in range(count))
    if not side:
        return stories
    bar = page.write({prose.section: 3, prose.items: 1, _photograph: 1}, side - 14, style.height)
    look = rng.choice((f"background:{rng.choice(TINTS)}", "border:1px solid", ""))
    sides = [
        box(stories, classes="column"),
        box(page.fill(bar), f"flex:0 0 {side - 14:.0f}pt;padding:6pt;{look}", "column"),
    ]
    return box(sides[:: rng.choice((1, -1))], classes="columns")


def cover(page: Draft) -> str:
    """Write a title page, or the sheet that a repository puts before a paper."""
    rng = page.rng
    blocks = [box(logo(page, "figure"))] * page.chance(0.3) + [openings.title(page, rng.uniform(1.4, 2.4))]
    blocks.append(entries.lines(page, "{person}{|, {person}|; {body}}", role="authors"))
    notes = ("<b>To cite this version:</b>; {reference}", "{body}; {date}", "{Words 20-60}.", "{Words 3-9}: {url}")
    blocks += (entries.lines(page, note, f"margin-top:{rng.uniform(0, 4):.1f}em") for note in rng.sample(notes, 3))
    css = f"text-align:{rng.choice(('left', 'center'))};margin-top:{rng.uniform(0, 0.15) * page.style.height:.0f}pt"
    return page.fit(blocks, 0.8, css) + page.fill(page.write({entries.particulars: 1, prose.paragraph: 1}, 400, 60))


def plate(page: Draft) -> str:
    """Write a page of figures, or one that is all but blank."""
    if page.chance(0.35):
        return page.fill([entries.lines(page, "{Words 1-6}", "text-align:center;margin-top:30%")] * page.chance(0.3))
    makers: dict[Maker, float] = {floats.illustration: 1.0, entries.profile: page.rng.choice((0, 3))}
    return page.fill(page.write(makers, page.style.width, page.rng.uniform(20, 250)))


def _story(page: Draft, width: float, count: int, number: int) -> str:
    rng, style = page.rng, page.style
    columns = max(round(width / style.size / rng.uniform(14, 24)), 1)
    measure, height = page.measure(columns, width), style.height / count
    head = [openings.title(page, rng.uniform(1.5, 2.2 + 1.5 / count), "{Words 2-7}", "heading" if number else "title")]
    head += [entries.lines(page, "{Words 8-25}", "font-size:1.2em;font-style:italic")] * page.chance(0.3)
    if count == 1 and page.chance(0.5):
        picture = figure(page, width, height * rng.uniform(0.15, 0.35), True)
        head.insert(
            rng.choice((0, 2)), tag("figure", picture + entries.lines(page, "{Words 5-20}", style.small, "caption"))
        )
    story = [entries.lines(page, "<b>By {person}</b>", role="authors")] * page.chance(0.4)
    css = f"float:left;font-size:{2.6 * style.leading:.1f}em;line-height:1;padding-right:.08em;color:{style.colour}"
    initial = tag("span", page.say("{A}"), css) + page.say("{vowel}{ending} ") if page.chance(0.3) else ""
    story.append(tag("p", initial + prose.sentences(page, 400), "text-indent:0", "text", "prose"))
    mix: dict[Maker, float] = {
        prose.paragraph: 14,
        prose.section: 1.5,
        _photograph: 1.3,
        _pull_quote: 0.7,
        _panel: 0.5,
        floats.table: 0.5,
    }
    story += page.write(mix, measure, columns * height)
    is_carried_over = not number and page.chance(0.3)
    rule = f"margin-top:1em;border-top:{rng.choice((0, 0.5, 2))}pt solid" if number else ""
    story = prose.continued(page) + story[2:] if is_carried_over else story
    headline = "" if is_carried_over else page.fit(head, 0.6 / count, rule)
    return headline + page.columns([page.fill(story)] * columns, f"flex:{rng.uniform(0.6, 1.4) + 1:.1f} 1 0")


def _photograph(page: Draft, measure: float) -> list[str]:
    words = entries.lines(page, "{Words 3-18}.", page.style.small + "font-style:italic", "caption") * page.chance(0.7)
    return [tag("figure", figure(page, measure, measure * page.rng.uniform(0.5, 1.1), True) + words)]


def _pull_quote(page: Draft, measure: float) -> list[str]:
    css = (
        f"font:italic 1.45em/1.2 '{page.style.heading_font}';color:{page.style.colour};text-align:center;padding:.4em 0"
    )
    return [tag("figure", tag("p", page.say("“{Words 6-16}”"), css, "text"), "border-block:1pt solid")]


def _panel(page: Draft, measure: float) -> list[str]:
    look = page.rng.choice((f"background:{page.rng.choice(TINTS)}", "border:1px solid"))
    inside = prose.heading(page, measure) + page.rng.choice((prose.paragraph, prose.items))(page, measure)
    return [tag("figure", "".join(inside), f"padding:0 .7em .5em;{look}")]


def _ornament(page: Draft, measure: float) -> list[str]:
    return [tag("div", page.say("{* * *|◆|~|• • •}"), "text-align:center;margin:1em", "decoration")]
