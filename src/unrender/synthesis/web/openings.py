"""What stands at the head of a first page: titles, authors and abstracts."""

from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.entries import lines
from unrender.synthesis.web.prose import heading, sentences
from unrender.synthesis.web.styles import TINTS

_GRID_EM = 13  # the least width of an author's place in a grid


def title(page: Draft, scale: float, template: str = "{title}", role: str = "title") -> str:
    rng, style = page.habit("title"), page.style
    css = (
        f"font:{rng.choice(('bold', 'bold', 'bold', '', 'bold italic'))} {scale:.2f}em/1.15 '{style.heading_font}';"
        f"color:{style.colour};margin:.5em 0 {rng.uniform(0.3, 0.9):.1f}em;"
    )
    return tag("h1", page.say(template), css + "text-transform:uppercase" * (rng.random() < 0.15), role)


def authors(page: Draft, width: float) -> str:
    rng = page.rng
    if page.chance(0.3):
        across = min(rng.randint(2, 4), max(int(width / page.style.size / _GRID_EM), 1))
        cards = (
            lines(page, "{person}; <i>{body}</i>; {town}; {email}", role="authors") for _ in range(rng.randint(2, 6))
        )
        places = (box(card, f"width:{100 // across}%;padding:0 .5em;box-sizing:border-box") for card in cards)
        return box(places, "display:flex;flex-wrap:wrap;justify-content:center;text-align:center")
    name = rng.choice(("{person}", "{person}<sup>{1-4}</sup>", "{person}<sup>{a|b|a,b|c,*}</sup>"))
    names = rng.choice((", ", ", ", " · ")).join([name] * rng.choice((1, 2, 3, 5, 9)))
    blocks = [
        lines(page, names, f"font-size:{rng.uniform(1, 1.3):.1f}em;" + "font-weight:bold" * page.chance(0.4), "authors")
    ]
    css = page.style.small + "font-style:italic" * page.chance(0.5)
    blocks += (
        tag("p", page.say(f"<sup>{n + 1}</sup>{{affiliation}}"), css, "authors") for n in range(rng.randint(0, 4))
    )
    return box(blocks, "margin-bottom:1em")


def history(page: Draft) -> list[str]:
    """Write the short notes of a side bar."""
    notes = (
        "<b>Keywords</b>; {Words 1-3}; {Words 1-3}; {Words 1-2}; {Words 1-3}",
        "<i>Article history:</i>; Received {date}; Accepted {date}",
        "<b>Correspondence</b>; {person}, {affiliation}; {email}",
        "<b>{Funding|Competing interests|Edited by}:</b> {Words 5-25}.",
    )
    return [lines(page, note, page.style.small) for note in page.rng.sample(notes, page.rng.randint(2, 4))]


def abstract(page: Draft, width: float) -> list[str]:
    rng, has_heading = page.rng, page.chance(0.5)
    lead = "" if has_heading else page.say("<b>{Abstract.|ABSTRACT:|Abstract—|Summary|}</b> ")
    css = f"{page.style.small}text-align:var(--align);margin-bottom:.6em;" + "font-weight:bold" * page.chance(0.1)
    blocks = heading(page, width, "{Abstract|ABSTRACT|A B S T R A C T}") if has_heading else []
    if page.chance(0.2):
        parts = ("Background", "Methods", "Results", "Conclusions")
        blocks += (tag("p", f"<b>{part}:</b> {sentences(page, 200)}", css, "text") for part in parts)
    else:
        blocks.append(tag("p", lead + sentences(page, rng.randint(350, 1200)), css, "text"))
    frame = rng.choice(
        ("", "", "border-block:.5pt solid;padding:.6em 0", f"background:{rng.choice(TINTS)};padding:.8em")
    )
    if width > 380 and page.chance(0.35):
        sides = [box(history(page)[:2]), box(blocks, "flex:2.4")]
        return [box(sides[:: rng.choice((1, 1, -1))], f"text-align:left;{frame}", "row")]
    blocks.append(lines(page, "<b>{Keywords|Key words|Index Terms}:</b> {words 1-3}, {words 1-3}, {words 2-4}", css))
    return [box(blocks[: len(blocks) - page.chance(0.3)], f"margin:0 {rng.choice((0, 0, 5, 9))}%;{frame}")]


def front_matter(page: Draft, width: float, has_abstract: bool) -> str:
    blocks = [title(page, page.rng.uniform(1.3, 2.4)), authors(page, width)]
    if page.chance(0.3):
        blocks.append(lines(page, "Received {date} / Accepted {date}", page.style.small))
    blocks += abstract(page, width) if has_abstract else []
    css = f"text-align:{page.rng.choice(('left', 'center'))};margin:{page.rng.uniform(0, 3):.1f}em 0 1.4em"
    return page.fit(blocks, 0.72, css)
