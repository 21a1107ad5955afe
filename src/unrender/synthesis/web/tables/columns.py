"""Made-up columns: each draws a format once, and then fills its cells in that format."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from random import Random

from unrender.synthesis.web.tables.grid import CHARACTER_EM, LEAST_WRAPPED_EM, Kind, printed_lines
from unrender.synthesis.web.tables.words import BULLETS, Words

MONTHS = "January February March April May June July August September October November December".split()
ANSWERS = [
    "Yes|No", "Y|N", "Low|Medium|High", "M|F", "Pass|Fail|N/A", "Not detected|Detected|Trace", "Required|Optional",
    "I|II|III|IV", "Fall|Spring|Summer", "R|W|R/W", "A|B|C|D", "mg/L|μg/kg|%|pH units|NTU", "+|++|+++|−",
]  # fmt: skip
LEAST_COLUMN_EM = 4.0
COLUMN_GAP_EM = 1.0


@dataclass(frozen=True)
class Column:
    """`title` is a heading that is usual for such values, if there is one."""

    kind: Kind
    value: Callable[[], str]
    title: str = ""

    def width(self) -> float:
        """Estimate in em the least room that the column needs."""
        if self.kind in LEAST_WRAPPED_EM:
            return LEAST_WRAPPED_EM[self.kind] + COLUMN_GAP_EM
        longest = max(len(line) for _ in range(3) for line in printed_lines(self.value()))
        return max(LEAST_COLUMN_EM, longest * CHARACTER_EM + COLUMN_GAP_EM)


def tex(latex: str) -> str:
    return f'<span class="tex">{escape(latex)}</span>'


def number(rng: Random, _: Words) -> Column:
    digits, places = rng.choice([0, 0, 1, 2, 2, 2, 3, 4, 6]), rng.choice([0, 0, 1, 1, 2, 2, 3, 4])
    places = min(places, max(0, 5 - digits)) or (2 if digits == 0 else 0)
    marks = str.maketrans(*rng.choice([(",", ",")] * 7 + [(",", " "), (",.", ".,"), (",.", " ,")]))
    form = f"{rng.choice([',', ',', ''])}.{places}f"
    negative, minus = rng.choice([0, 0, 0, 0.3]), rng.choice("−-")
    frame = rng.choice(["{}"] * 14 + ["{}%", "{}%", "{} %", "${}", "£{}", "{} kg", "{} mm", "{} €", "+{}"])
    frame = "{}" if "%" in frame and digits > 2 else frame
    spread = rng.choice([0, 0, 1, 2]) if digits > 1 else 0

    def value() -> str:
        text = format(rng.random() * 10 ** (digits - spread * rng.random()), form).translate(marks)
        return minus + text if rng.random() < negative else frame.format(text)

    return Column("number", value)


def statistic(rng: Random, _: Words) -> Column:
    form, title = rng.choice([
        ("{n} ({b})", "n (%)"), ("{n} ({b}%)", "N (%)"), ("{b} ± {a}", "Mean ± SD"), ("{b}±{a}", ""),
        ("{b} ({a})", "Mean (SD)"), ("{b} ({a}–{c})", "OR (95% CI)"), ("{b} [{a}, {c}]", "Median [IQR]"),
        ("{a}–{c}", "Range"), ("({a}, {c})", "95% CI"), ("{a} to {c}", "95% CI"), ("{a} - {c}", "Limits"),
        ("{n}/{m}", "n/N"), ("{b} ({a} to {c})", "HR (95% CI)"), ("{b} ± {a}<sup>{letter}</sup>", ""),
        ("{b}<br>({a})", ""), ("{b}<br>({a}–{c})", ""), ("{b} × 10<sup>−{digit}</sup>", ""), ("{b}E-0{digit}", ""),
        ("{b}&ensp;±&ensp;{a}", "Mean ± SD"), ("{n}&emsp;({b})", "n (%)"), ("{b}&ensp;({a}–{c})", "OR (95% CI)"),
        ("{b}&ensp;{letter}", ""), ("{b} {letter}", ""), ("{a}&ensp;–&ensp;{c}", "Range"), ("{n}&ensp;mg/kg", "Dose"),
    ])  # fmt: skip
    places, scale = rng.choice([(1, 60), (1, 60), (2, 5), (2, 40), (3, 1)])

    def value() -> str:
        middle, count = rng.random() * scale, int(10 ** (3 * rng.random()))
        a, b, c = (f"{middle * factor:.{places}f}" for factor in (0.3, 1, 1.6))
        return form.format(a=a, b=b, c=c, n=count, m=count * 2 + 7, letter="abc"[count % 3], digit=count % 9 + 1)

    return Column("number", value, title)


def p_value(rng: Random, _: Words) -> Column:
    small, skip = rng.choice(["&lt;0.001", "&lt; 0.001", "&lt;.01", "NS", "0.000**"]), rng.choice([0, 0, 1])
    title = rng.choice(["<i>p</i>", "<i>P</i> value", "p-value", "Sig."])
    return Column("number", lambda: small if rng.random() < 0.25 else f"{rng.random():.3f}"[skip:], title)


def coefficient(rng: Random, _: Words) -> Column:
    places, skip = rng.randint(2, 4), rng.choice([0, 0, 1])
    stars = ["", "", *(rng.choice(["{}", "<sup>{}</sup>"]).format("*" * count) for count in (1, 2, 3))]
    return Column("number", lambda: rng.choice(["", "", "−"]) + f"{rng.random():.{places}f}"[skip:] + rng.choice(stars))


def date(rng: Random, _: Words) -> Column:
    form = rng.choice([
        "{d}/{m}/{y}", "{y}-{m:02}-{d:02}", "{d} {name:.3} {y}", "{name} {d}", "{name:.3}. {d}, {y}", "{y}",
        "{d:02}.{m:02}.{y}", "{m}:30 – {d}:00", "{m}:15 a.m.", "Week {d}",
    ])  # fmt: skip

    def value() -> str:
        month = rng.randrange(12)
        return form.format(d=rng.randint(1, 24), m=month + 1, y=rng.randint(1975, 2026), name=MONTHS[month])

    return Column("word", value, rng.choice(["Date", "Time", "Period"]))


def code(rng: Random, words: Words) -> Column:
    form = rng.choice(["{0} {1}", "{0}-{1}", "{0}{1}", "{0}", "{0}_{2}", "0x{1:04X}", "{2}.{1}", "({1}) 555-0{1}"])
    return Column("word", lambda: form.format(words.acronym(rng), rng.randint(100, 999), rng.choice(words.terms)))


def serial(rng: Random, _: Words) -> Column:
    form, start = rng.choice([("{}", 1), ("{}", 1), ("{}.", 1), ("3.{}", 1), ("{}", rng.randint(1950, 2010))])
    numbers = iter(range(start, start + 1000))
    return Column("word", lambda: form.format(next(numbers)), rng.choice(["No.", "#", "Rank", "Item", "Year"]))


def answer(rng: Random, _: Words) -> Column:
    options = rng.choice(ANSWERS).split("|")
    return Column("word", lambda: rng.choice(options))


def mark(rng: Random, _: Words) -> Column:
    options = rng.choice(
        [["✓", ""], ["X", "", ""], ["x", "", "", ""], ["☐"], ["○"], ["●", "○"], ["✓", "✗"], ["+", "−"]]
    )
    return Column("mark", lambda: rng.choice(options))


def term(rng: Random, words: Words) -> Column:
    return Column("word", lambda: words.term(rng))


def label(rng: Random, words: Words) -> Column:
    most = rng.choice([2, 3, 4, 6, 9, 12])
    return Column("stub", lambda: words.heading(rng, most if rng.random() < 0.6 else 2).replace("<br>", " "))


def person(rng: Random, words: Words) -> Column:
    if rng.random() < 0.5:
        return Column("text", lambda: words.person(rng), "Name")
    form = rng.choice(["{0} et al. ({1})", "{0} et al., {1} [{2}]", "{0} <i>et al.</i> [{2}]"])
    return Column("text", lambda: form.format(words.term(rng), rng.randint(1980, 2025), rng.randint(1, 70)), "Study")


def text(rng: Random, words: Words) -> Column:
    most = rng.choice([2, 3, 5, 8, 12])
    return Column("text", lambda: words.phrase(rng, 1, most))


def address(rng: Random, words: Words) -> Column:
    return Column("text", lambda: "<br>".join(words.phrase(rng, 1, 4) for _ in range(rng.randint(1, 3))))


def prose(rng: Random, words: Words) -> Column:
    most, bullet = rng.choice([1, 1, 2, 3]), rng.choice([*BULLETS, ""])
    lists, paragraphs, short = rng.choice([0, 0, 0, 0.3, 1]), rng.choice([0, 0, 0.3]), rng.choice([0, 0.3, 0.8])

    def value() -> str:
        if rng.random() < lists:
            return words.bullets(rng, bullet)
        if rng.random() < paragraphs:
            return f'<div>{words.prose(rng, 1)}</div><div class="next">{words.prose(rng, 1)}</div>'
        return words.phrase(rng, 2, 12) if rng.random() < short else words.prose(rng, most)

    return Column("prose", value)


def picture(rng: Random, _: Words) -> Column:
    def value() -> str:
        corners = " ".join(f"{rng.randint(2, 58)},{rng.randint(2, 38)}" for _ in range(rng.randint(5, 9)))
        return (
            f'<svg viewBox="0 0 60 40" style="width:5em"><polygon points="{corners}" fill="none" stroke="#000"/></svg>'
        )

    return Column("word", value)


def formula(rng: Random, words: Words) -> Column:
    def small() -> str:
        return rng.choice(["0", "1", "-1", "2", "a", "x", "n+1", r"\pi", r"\sqrt{3}", "2k", r"\lambda^2", "b_1"])

    def plain() -> str:
        return rng.choice(words.formulas)

    def fraction() -> str:
        return rf"\dfrac{{{rng.choice([small, plain])()}}}{{{small()}}}"

    def matrix() -> str:
        name, size = rng.choice(["pmatrix", "bmatrix"]), rng.choice([2, 2, 3])
        rows = r"\\ ".join("&".join(rng.choice("0011ab") for _ in range(size)) for _ in range(size))
        return rf"\begin{{{name}}}{rows}\end{{{name}}}"

    makers = rng.choice([[plain], [plain], [plain, fraction], [small, fraction], [matrix, small]])
    return Column("word", lambda: tex(rng.choice(makers)()))


def symbol(rng: Random, words: Words) -> Column:
    def value() -> str:
        index = rng.choice(["", "0", "i", "max", words.acronym(rng).lower()])
        return f"<i>{rng.choice('αβγδλμρστωkmnxCEKNRTV')}</i>" + (f"<sub>{index}</sub>" if index else "")

    return Column("word", value, "Symbol")
