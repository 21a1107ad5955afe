"""Prose with formulas, displays, theorems, algorithms and code."""

import html
import re

from unrender.synthesis.pages.passages import Role
from unrender.synthesis.web.draft import Draft, box, tag
from unrender.synthesis.web.floats import caption
from unrender.synthesis.web.styles import MONO, TINTS

_ROWS = re.compile(r"\\begin\{(aligned|cases|[pbv]?matrix|array|split|gathered)")
_RELATION = re.compile(r"=")
_CHARACTERS_IN_EM = 5  # of a display's LaTeX, at most


def inline(latex: str) -> str:
    return tag("span", html.escape(latex), classes="tex")


def formula(page: Draft, longest: int = 30) -> str:
    return inline(page.material.passages.formula(page.rng, Role.INLINE, longest))


def passage(page: Draft, measure: float, lead: str = "", css: str = "") -> list[str]:
    blocks: list[str] = []
    text = lead
    spans = page.material.passages.sample(page.rng, page.rng.choice((0, 1, 3)))
    for role, content in [*spans, (Role.DISPLAY, "")]:
        if role is Role.DISPLAY:
            if text.strip():
                blocks.append(tag("p", text, css + "text-indent:0" * bool(blocks or lead), "text", "prose"))
            blocks += [_display(page, content)] if content else []
            text = ""
        elif role is Role.INLINE:
            text += inline(content)
        else:
            escaped = html.escape(" ".join(f"|{content}|".split())[1:-1])
            text += escaped if role is Role.PLAIN else tag("b" if role is Role.BOLD else "i", escaped)
    return blocks


def theorem(page: Draft, measure: float) -> list[str]:
    lead = page.say('<b style="font-style:normal">{Theorem|Lemma|Proposition|Definition|Remark} {1-9}.{1-20}.</b> ')
    blocks = passage(page, measure, lead, "margin:.6em 0;" + "font-style:italic;" * page.chance(0.6))
    return blocks + (passage(page, measure, "<i>Proof.</i> ") if page.chance(0.5) else [])


def display(page: Draft, measure: float) -> list[str]:
    """Write a display, often of rows and columns, after a few words."""
    rng, passages, longest = page.rng, page.material.passages, int(measure / page.style.size * _CHARACTERS_IN_EM)
    form = rng.choices(("plain", "rows", "chain", "matrix"), (4, 3, 2, 1))[0]
    if form == "chain":
        rows = [passages.formula(rng, Role.INLINE, longest // 3, _RELATION) for _ in range(rng.randint(2, 5))]
        rows = [re.sub(r"^([^{}&]*?)=", r"\1&=", row) for row in rows]
        cells = [row + rng.choice((",", "", r",&\quad&" + passages.formula(rng, Role.INLINE, 15))) for row in rows]
        latex = r"\begin{aligned}" + r"\\ ".join(cells) + r"\end{aligned}"
    elif form == "matrix":
        across, entry = rng.randint(2, 7), rng.choice(("{0|0|1|-1}", "{0-9}.{10-99}", "{0|{a}_{1-4}|{a}|\\cdots}"))
        rows = [page.say(" & ".join([entry] * across)) for _ in range(rng.randint(2, 6))]
        name = rng.choice("pb") + "matrix"
        latex = page.say("{A}=") + rf"\begin{{{name}}}" + r"\\ ".join(rows) + rf"\end{{{name}}}"
    else:
        latex = passages.formula(rng, Role.DISPLAY, longest * (1 + (form == "rows")), _ROWS if form == "rows" else None)
    words = page.say("{where|and|Then|Hence we have|so that|{Words 3-12}|{words 2-9}:}")
    return [tag("p", words, "text-indent:0", "text", "prose")] * page.chance(0.8) + [_display(page, latex)]


def _display(page: Draft, latex: str) -> str:
    rng = page.habit("displays")
    place = "text-align:left;padding-left:2em" if rng.random() < 0.15 else "text-align:center"
    parts = [box(tag("span", html.escape(latex), classes="tex display"), f"flex:1;{place}")]
    number = page.say(rng.choice(("({1-60})", "({1-9}.{1-30})")))
    parts.insert(rng.random() < 0.8, tag("span", number) * page.chance(0.5))
    css = f"display:flex;align-items:center;gap:.5em;line-height:1.2;margin:{rng.uniform(0.4, 1):.1f}em 0"
    return tag("div", "".join(parts), css, "display")


def algorithm(page: Draft, measure: float) -> list[str]:
    rng, depth = page.rng, 0
    number = rng.choice(("{}:", "{}:", "<b>{}</b>", "{}.", ""))
    steps = [page.say(f"<b>{name}:</b> {{words 1-6}} ") + formula(page) for name in ("Input", "Output")]
    for n in range(1, rng.randint(5, 18)):
        move = rng.choice((0, 0, 0, depth < 3, -(depth > 0)))
        if move > 0:
            text = page.say("<b>{for|while|if|for each}</b> ") + formula(page) + page.say(" <b>{do|then}</b>")
        elif move < 0:
            text = page.say("<b>end{| for| if| while}</b>")
        else:
            text = page.say("{||{Words 1-5} |<b>return</b> }") + formula(page, 45)
            text += tag("span", page.say("{▷|//} {words 1-4}"), "float:right") * page.chance(0.15)
        hang = f"width:{1.8 + 1.3 * (depth + min(move, 0)):.1f}em"
        steps.append(tag("span", tag("small", number.format(n)), hang, classes="marker") + text)
        depth += move
    lines = box((tag("p", step, role="algorithm") for step in steps), "border-block:.5pt solid;padding:.2em 0")
    return [tag("figure", caption(page, "Algorithm") + lines, "border-top:1pt solid;line-height:1.25")]


def code(page: Draft, measure: float) -> list[str]:
    rng, depth, lines = page.habit("code"), 0, []
    is_numbered, template = rng.random() < 0.25, page.rng.choice(("{statement}", "{statement}", "{setting}"))
    for n in range(1, page.rng.randint(3, 18)):
        line = page.say(template).replace("\t", " " * 18)
        line = re.sub(r"^(\S+) {18}", lambda start: start[1].ljust(18), line)
        lines.append(f"{n:2}  " * is_numbered + "    " * depth + html.escape(line))
        depth = min(depth + 1, 3) if line.endswith(":") else max(depth - page.chance(0.3), 0)
    frame = rng.choice(
        ("", "padding-left:2em", "border:.5pt solid;padding:.5em", f"background:{TINTS[0]};padding:.5em")
    )
    css = f"font:{rng.uniform(0.75, 0.95):.2f}em/1.25 '{rng.choice(MONO)}';white-space:pre-wrap;margin:.8em 0;{frame}"
    return [tag("div", "\n".join(lines), css, "code")]
