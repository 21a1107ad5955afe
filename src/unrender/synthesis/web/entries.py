"""Short entries that line up and yet are no table: of indexes, contents, forms, letters and exams."""

from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.figures import figure
from unrender.synthesis.web.maths import display, formula, inline
from unrender.synthesis.web.prose import heading, item, sentences


def leader(page: Draft, *marks: str) -> str:
    """Make a line of one of those characters, or a drawn one for "", as long as there is room."""
    if mark := page.habit(f"leader {marks}").choice(marks):
        return f'<span data-role="decoration" data-fill>{mark}</span>'
    return tag(
        "span",
        "",
        f"height:2px;border-bottom:1px {page.habit('line').choice(('solid', 'dotted'))}",
        "decoration",
        "solid",
    )


def lines(page: Draft, templates: str, css: str = "", role: str = "text") -> str:
    """Write one block of short lines, from templates that are parted by semicolons."""
    return tag("p", page.say(templates.replace("; ", "<br>")), f"margin-bottom:1em;{css}", role)


def index(page: Draft, measure: float) -> list[str]:
    blocks = heading(page, measure, "{A}") if page.chance(0.08) else []
    for depth in range(page.rng.choice((1, 1, 1, 3, 6))):
        text = page.say("{words 1-3}" + ", {{1-600}|{1-300}–{301-600}}" * page.rng.choice((1, 1, 2, 5)))
        blocks.append(item("", text, 2, bool(depth)))
    return blocks


def definition(page: Draft, measure: float) -> list[str]:
    rng = page.habit("dictionary")
    word = page.say(
        rng.choice(("<b>{words 1-1}</b> <i>{n.|v.|adj.}</i> ", "<b>{WORDS 1-2}</b>, ", "<b>{Title 1-4}.</b> "))
    )
    css = f"text-align:var(--align);margin-bottom:{rng.choice((0, 0.2, 0.6))}em"
    return [item("", word + sentences(page, page.rng.choice((20, 60, 150, 400))), rng.choice((1, 1, 0)), css=css)]


def contents(page: Draft, measure: float) -> list[str]:
    rng, chapter, blocks = page.habit("contents"), page.rng.randint(1, 12), []
    has_dots, is_numbered, gap = rng.random() < 0.7, rng.random() < 0.75, rng.choice((0, 0.2, 0.5))
    for n in range(page.rng.randint(1, 7)):
        marker = tag("span", f"{chapter}.{n}" if n else str(chapter), "flex:0 0 2.4em") * is_numbered
        between = leader(page, ".", ". ") if has_dots else tag("span", "", "flex:1")
        text = marker + tag("span", page.say("{heading}")) + between + tag("span", str(chapter * 20 + 3 * n))
        css = f"margin:{gap}em 0 0 1.5em" if n else "font-weight:bold;margin-top:.8em"
        blocks.append(tag("div", text, css, "item", "line"))
    return blocks


def field(page: Draft, measure: float) -> list[str]:
    css = f"margin:{page.habit('form').uniform(0.5, 1.3):.1f}em 0"
    if page.chance(0.3):
        boxes = "".join(page.say("&emsp; □ {Words 1-2}") for _ in range(page.rng.randint(2, 4)))
        return [tag("p", page.say("{Words 2-9}{?|:}") + boxes, css, "text")]
    if page.habit("filled").random() < 0.5:
        frame = f"display:inline-block;border:.7pt solid;padding:1pt 2pt;width:{page.rng.uniform(8, 16):.0f}em"
        value = tag(
            "span", page.say("{{person}|{date}|{words 1-3}|{1-900}}"), frame * (page.habit("boxed").random() < 0.5)
        )
        return [tag("p", page.say("{{label}|{Words 1-4}}: ") + value, css, "text")]
    if page.chance(0.15):
        return [item(page.say("{☐|☐|☒}"), page.say("{Words 2-8}"), 1.4, css=css) for _ in range(page.rng.randint(2, 4))]
    pairs = (
        tag("span", page.say("{{label}|{Words 1-3}}:")) + leader(page, "_", "_", ".", "")
        for _ in range(page.rng.randint(1, 3 if measure > 300 else 1))
    )
    return [tag("div", "".join(pairs), css, "text", "line")]


def particulars(page: Draft, measure: float) -> list[str]:
    """Write a few lines like those at the head of a memo."""
    hang = page.rng.choice((0, 6, 8))
    names = (page.say("<b>{label}:</b> ") for _ in range(page.rng.randint(2, 5)))
    blocks = [item(name, page.say("{{person}|{date}|{body}|{Words 2-9}}"), hang, role="text") for name in names]
    return [box(blocks, "margin:.8em 0")]


def parties(page: Draft, measure: float) -> list[str]:
    """Write addresses or signatures side by side."""
    template = page.rng.choice(
        ("<b>{Words 1-2}:</b>; {body}; {street}; {town}", "{person}; {Title 1-3}; {body}", "{person}; {phone}; {email}")
    )
    css = page.rng.choice(("", "text-align:center", "border-top:.5pt solid;margin-top:2.5em"))
    count = page.rng.choice((2, 2, 3)) if measure > 35 * page.style.size else 2
    return [tag("figure", "".join(lines(page, template, css) for _ in range(count)), classes="row")]


def profile(page: Draft, measure: float) -> list[str]:
    """Write a picture, and short paragraphs beside it."""
    width = measure * page.habit("profiles").uniform(0.2, 0.42)
    picture = figure(page, width, width * page.rng.uniform(0.7, 1.2), True)
    words = [lines(page, "<b>{Title 1-4}</b>", role="heading")] * page.chance(0.5)
    words += (lines(page, "{Words 3-30}.") for _ in range(page.rng.randint(1, 4)))
    sides = [box(picture, f"flex:0 0 {width:.0f}pt"), box(words)]
    return [tag("figure", "".join(sides[:: page.habit("profiles").choice((1, 1, -1))]), classes="row")]


def position(page: Draft, measure: float) -> list[str]:
    """Write an entry of a CV."""
    years, what = page.say("{year} – {{year}|present}"), page.say("<b>{Title 1-4}</b>, {body}")
    if page.habit("cv").random() < 0.5:
        return [item(years, what + page.say(". {Words 2-25}"), 8, css="margin-bottom:.5em")]
    line = tag("span", what, "flex:1") + tag("span", years)
    details = [item("•", page.say("{Words 4-18}"), 1.2, 1) for _ in range(page.rng.randrange(4))]
    return [tag("div", line, "margin-top:.6em", "text", "line"), *details]


def question(page: Draft, measure: float) -> list[str]:
    rng, css = page.rng, page.habit("questions").choice(("margin:.9em 0 .4em", "margin:.4em 0 .2em", ""))

    def ask() -> str:
        asked = inline(page.say(r"{a}=\dfrac{a}{2-9}+{1-9}")) if page.chance(0.2) else formula(page, 40)
        return sentences(page, rng.choice((0, 20, 90))) + page.say(" {Find|Show that|Solve} ") + asked + "."

    blocks = [
        item(page.say(page.habit("question").choice(("<b>{1-30}</b>", "{1-30}.", "Q{1-9}."))), ask(), 2.3, css=css)
    ]
    for _ in range(rng.choice((0, 0, 1, 3))):
        blocks.append(
            tag("p", page.say("{Words 3-12}."), f"{css};padding-left:{page.habit('parts').choice((0, 2.3))}em", "text")
        )
    if page.chance(0.2):
        blocks.append(tag("figure", figure(page, measure * rng.uniform(0.35, 0.6), rng.uniform(70, 130))))
    elif page.chance(0.2):
        blocks += display(page, measure)[-1:]
    if page.habit("choices").random() < 0.45:
        marker, has_maths = page.habit("letters").choice(("({})", "{}.", "<b>{}</b>", "{})")), page.chance(0.5)
        answers = (formula(page, 14) if has_maths else page.say("{{1-200}|{words 1-2}}") for _ in range(4))
        choices = (item(marker.format(letter), answer, 2) for letter, answer in zip("ABCD", answers, strict=True))
        if page.habit("run in").random() < 0.4:
            row = (f"{marker.format(letter)} {answer}" for letter, answer in zip("ABCD", answers, strict=True))
            return [
                *blocks,
                tag("p", page.say("&emsp;{|&emsp;}").join(row), f"margin-left:{2.3 * rng.randrange(2)}em", "item"),
            ]
        across = rng.choice((1, 2, 4, 4) if measure > 300 else (1, 2))
        return [*blocks, box(choices, f"display:grid;grid-template-columns:repeat({across},1fr);margin-left:2.3em")]
    place = page.habit("marks").choice(("after", "after", "beside"))
    for letter in "abc"[: rng.randint(1, 3)]:
        count = rng.choice((0, 1, 2, 3, 6, 12))
        marks = page.say(page.habit("marks' look").choice(("[{1-6}]", "<b>({1-6})</b>", "({2-6} marks)")))
        beside = tag("span", marks, "float:right;text-indent:0") * (place == "beside")
        blocks.append(item(f"({letter})", ask() + beside, 2.2, page.habit("parts").choice((0, 2.3)), css))
        marks = tag("span", marks if place == "after" else page.say("{||cm|kg|%}"))
        for n in range(count):
            line = leader(page, ".", ".", "_", "") + marks * (n == count - 1)
            start = rng.choice(("4.5em", "65%")) if count == 1 else "4.5em"
            blocks.append(tag("div", line, f"margin:1.1em 0 0 {start}", "text", "line"))
        if not count:
            blocks.append(tag("div", marks, f"text-align:right;margin-bottom:{rng.randint(0, 7)}em", "text"))
    total = page.say("<b>{(Total for Question {1-30} is {2-9} marks)|[Total: {2-12}]}</b>")
    return blocks + [tag("p", total, "text-align:right;margin:.6em 0", "text")] * (page.habit("totals").random() < 0.4)
