"""Paragraphs, headings, lists and notes."""

import re

from unrender.synthesis.web.draft import Draft, tag

_SYLLABLE = re.compile(r"(?<=[a-z]{2}[aeiounrs])(?=[bcdfglmptv][aeiou][a-z]{2})")
_ROMAN = "i ii iii iv v vi vii viii ix x".split()
_MARKERS = ("•", "•", "•", "–", "▪", "o", "-", "►", "{n}.", "{n}.", "({n})", "{n})", "({a})", "{a}.", "({i})", "3.{n}")


def sentences(page: Draft, length: int) -> str:
    text = page.material.sentences(page.rng, length)
    if page.style.hyphenates:
        text = _SYLLABLE.sub("\xad", text)
    if page.habit("citations").random() < 0.5:
        text = re.sub(r"\. ", lambda _: page.say(" {citation}. ") if page.chance(0.25) else ". ", text)
    if page.chance(0.15):
        text = text.replace(" the ", page.say(page.rng.choice((" <i>{words 1-4}</i> ", " <b>{words 1-3}</b> "))), 1)
    return text


def paragraph(page: Draft, measure: float) -> list[str]:
    length = int(page.habit("length").uniform(200, 800) * page.rng.uniform(0.1, 1.7))
    lead = page.say(page.habit("lead").choice(("<b>{Words 1-4}.</b> ", "<i>{Words 2-5}.</i> ", "<b>{Title 1-2}:</b> ")))
    return [tag("p", lead * page.chance(0.08) + sentences(page, length), role="text", classes="prose")]


def remarks(page: Draft, measure: float) -> list[str]:
    """Write some paragraphs of about a line each, or each on a line of its own."""
    css = page.habit("remarks").choice(("", "", "text-indent:0", "text-indent:0;margin-bottom:.5em"))
    texts = (page.say("{Words 3-11}{.|.|.|:|?}") for _ in range(page.rng.choice((1, 1, 2, 4))))
    return [tag("p", text, css, "text", "prose") for text in texts]


def continued(page: Draft) -> list[str]:
    """Write the end of a paragraph that began on the page before."""
    words = sentences(page, page.rng.choice((30, 150, 400, 800))).split(" ", 3)[-1]
    return [tag("p", words, "text-indent:0", "text", "prose")]


def quotation(page: Draft, measure: float) -> list[str]:
    css = f"margin:.7em {page.rng.choice((0, 2))}em .7em 2em;text-align:var(--align);{page.style.small}"
    return [tag("p", sentences(page, page.rng.randint(80, 400)), css + "font-style:italic" * page.chance(0.3), "text")]


def heading(page: Draft, measure: float, text: str = "") -> list[str]:
    level, style = page.rng.randrange(2), page.style
    rng = page.habit(f"heading {level}")
    plain: tuple[str, ...] = ("font-weight:bold;",) * 6 + ("font-style:italic;", "font-weight:bold;font-style:italic;")
    plain += ("font-variant:small-caps;text-align:center;",)
    css = rng.choice((*plain, "text-transform:uppercase;", "font-weight:bold;text-decoration:underline;"))
    css += (
        f"font-family:'{style.heading_font}';color:{style.colour};line-height:1.2;"
        f"font-size:{rng.choice((1, 1, 1.1, 1.2) if level else (1, 1.1, 1.2, 1.4, 1.7))}em;"
        f"margin:{rng.uniform(0.6, 1.5):.1f}em 0 {rng.choice((0, 0.2, 0.5, 0.8))}em;"
    )
    if not level:
        band = f"background:{style.colour};color:#fff;padding:.2em .4em"
        css += rng.choices(
            ("", "text-align:center", "text-transform:uppercase", "border-bottom:1px solid", band), (10, 3, 3, 1, 1)
        )[0]
    numbers = ("{1-9}.{1-9}", "{1-9}.{1-6}.{1-4}.", "{A}.") if level else ("{1-9}", "{1-9}.", "{II|IV|V}.")
    number = rng.choice(numbers) + rng.choice((" ", "&emsp;", "&emsp;&emsp;"))
    number *= page.habit("numbered").random() < 0.5 and not text
    return [tag("h2", page.say(number + (text or "{heading}")), css, "heading")]


def section(page: Draft, measure: float) -> list[str]:
    return heading(page, measure) + paragraph(page, measure)


def item(marker: str, text: str, hang: float, indent: float = 0, css: str = "", role: str = "item") -> str:
    """Write a paragraph whose marker hangs. Lengths are in ems."""
    marker = marker and tag("span", marker, f"min-width:{hang:.1f}em;padding-right:.3em", classes="marker")
    return tag("p", marker + text, f"padding-left:{indent + hang:.1f}em;text-indent:{-hang:.1f}em;{css}", role)


def items(page: Draft, measure: float, depth: int = 0, indent: float = 0) -> list[str]:
    rng, blocks = page.habit(f"list {depth} {page.rng.randrange(2)}"), []
    marker, is_wide = rng.choice(_MARKERS), measure > 30 * page.style.size
    hang = rng.uniform(1, 2 + 2.5 * is_wide) + 0.7 * (len(marker) > 1)
    indent += rng.choice((0, 0, 1, 1 + 2 * is_wide))
    gap, length = rng.choice((0, 0, 0.3, 0.6, 1)), page.rng.choice((0, 0, 60, 120, 300))
    count = page.rng.randint(2, 4 if depth else 8)
    for n in range(count):
        text = sentences(page, page.rng.randint(20, length)) if length else page.say("{{Words 1-9}|{words 2-8}{,|;|.}}")
        css = f"text-align:var(--align);margin-bottom:{max(gap, 0.6 * (n == count - 1 and not depth))}em"
        blocks.append(item(marker.format(n=n + 1, a=chr(97 + n), i=_ROMAN[n]), text, hang, indent, css))
        if depth < 1 + is_wide and page.chance(0.13):
            blocks += items(page, measure, depth + 1, indent + hang)
    return blocks


def references(page: Draft, measure: float) -> list[str]:
    rng, first = page.habit("references"), page.rng.randint(1, 90)
    marker, hang = rng.choice(("", "", "[{}]", "{}.", "{}")), rng.uniform(1, 2)
    css = f"{page.style.small}text-align:var(--align);margin-bottom:{rng.choice((0, 0, 0.3, 0.8))}em"
    return [
        item(marker.format(first + n), page.say("{reference}"), hang + bool(marker), css=css)
        for n in range(page.rng.randint(5, 20))
    ]


def footnotes(page: Draft, share: float = 0.2) -> str:
    """Make the frame of the notes at the foot of a column."""
    rng, first = page.habit("footnotes"), page.rng.randint(1, 60)
    marker = rng.choice(("<sup>{}</sup>", "<sup>{}</sup> ", "{}. ", "{}&emsp;", "* "))
    css = f"font-size:{rng.uniform(0.75, 0.9):.2f}em;line-height:1.2;text-indent:{rng.choice((0, 0, 1.2))}em"
    rule = tag("div", "", f"width:{rng.choice((0, 20, 35, 35, 100))}%;border-top:.5pt solid;margin-bottom:.4em")
    notes = [
        tag("p", marker.format(first + n) + page.say("{note}"), css, "footnote")
        for n in range(page.rng.choice((1, 1, 2, 3, 5)))
    ]
    return page.fit([rule, *notes], share, f"margin-top:{rng.uniform(0.5, 1.5):.1f}em;text-align:var(--align)")
