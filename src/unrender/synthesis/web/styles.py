"""The paper of a batch, and the typography of one page."""

import random
from typing import NamedTuple

# Chromium prints the last few of each list as Type 3 fonts, which have no name or weight in the PDF; so they are rare.
SERIF: tuple[str, ...] = (
    ("Liberation Serif",) * 9 + ("Caladea", "Caladea", "KaTeX_Main") * 2 + ("Noto Serif", "DejaVu Serif")
)
SERIF += ("TeX Gyre Pagella", "Latin Modern Roman", "C059", "URW Bookman")
SANS: tuple[str, ...] = ("Liberation Sans", "Liberation Sans", "Carlito") * 4 + ("Noto Sans",) * 2
SANS += ("DejaVu Sans", "TeX Gyre Heros Cn", "URW Gothic")
MONO = ("Liberation Mono", "Liberation Mono", "DejaVu Sans Mono", "KaTeX_Typewriter")
COLOURS = ("#1f3f7a", "#0b63a5", "#8a1c1c", "#16663a", "#c2560c", "#555", "#5b2a86", "#007c89", "#c00")
TINTS = ("#eee", "#ddd", "#e4edf7", "#fbf3d9", "#e6f2e4", "#f9e6e2")
_TYPEWRITTEN, _LOOSE, _INSET = 0.05, 0.1, 0.06  # shares of pages
FORMS = ("portrait", "book", "landscape", "newspaper", "screenshot", "card")


class Paper(NamedTuple):
    width: int  # in points, and a multiple of 3, which is a whole number of pixels
    height: int
    form: str


def random_paper(rng: random.Random) -> Paper:
    form = rng.choices(FORMS, (68, 7, 8, 2, 7, 8))[0]
    sizes = {
        "portrait": ((612, 792), (594, 843), (594, 843), (594, 792), (567, 756)),
        "book": ((432, 648), (420, 594), (468, 684), (504, 720)),
        "landscape": ((792, 612), (843, 594), (720, 540), (720, 405)),
        "newspaper": ((792, 1080), (720, 960)),
        "screenshot": ((3 * rng.randint(90, 220), 3 * rng.randint(45, 130)),),
        "card": ((3 * rng.randint(95, 150), 3 * rng.randint(60, 150)),),
    }
    return Paper(*rng.choice(sizes[form]), form)


class Style:
    """Lengths are in points, unless their name says otherwise."""

    def __init__(self, rng: random.Random, paper: Paper, size: float, leading: float, serif: float = 0.65) -> None:
        self.paper, self.size, self.leading = paper, round(size * 4) / 4, leading
        self.font = rng.choice(SERIF if rng.random() < serif else SANS)
        self.font = rng.choice(MONO) if rng.random() < _TYPEWRITTEN else self.font
        self.heading_font = rng.choice((self.font, self.font, rng.choice(SANS)))
        self.colour = rng.choice(("#000", rng.choice(COLOURS)))
        self.align = "justify" if rng.random() < serif + 0.1 else "left"
        self.hyphenates = self.align == "justify" and rng.random() < 0.7
        self.indent_em = rng.choice((1, 1.2, 1.5, 2, 3)) * (rng.random() < serif + 0.05)
        self.gap_em = rng.uniform(0.3, 1.3) * (not self.indent_em or rng.random() < 0.2)
        self.gutter = self.size * rng.choice((rng.uniform(0.8, 1.5), rng.uniform(1.2, 3), rng.uniform(1.2, 3)))
        self.small = (
            f"font-size:{rng.uniform(0.78, 1) if size > 7.5 else 1:.2f}em;line-height:{min(leading, 1.25):.2f};"
        )
        self.left = self.right = paper.width * rng.uniform(0.055, 0.125)
        self.top, self.bottom = (paper.height * rng.uniform(0.02, 0.08) for _ in range(2))
        if paper.form == "screenshot":
            self.left, self.right, self.top, self.bottom = (rng.uniform(2, 12) for _ in range(4))
        elif paper.form == "portrait" and rng.random() < _INSET:  # a small page on a large sheet
            self.left, self.right = (paper.width * rng.uniform(0.1, 0.22) for _ in range(2))
            self.top, self.bottom = paper.height * rng.uniform(0.05, 0.15), paper.height * rng.uniform(0.08, 0.22)
        elif rng.random() < 0.25:  # a narrow block of text, or one set to a side
            self.left += paper.width * rng.uniform(0, 0.1)
            self.right += paper.width * rng.uniform(0, 0.1)
            self.bottom += paper.height * rng.uniform(0, 0.07)
        self.extra = (
            f"--first-indent:{self.indent_em * rng.randrange(2)}em;--float-gap:{rng.uniform(0.4, 1.8):.1f}em;"
            f"--maths-size:{rng.uniform(1, 1.1):.2f}em;"
            f"--word-spacing:{rng.uniform(0.1, 0.5) * (rng.random() < _LOOSE):.2f}em;"
        )

    @property
    def width(self) -> float:
        return self.paper.width - self.left - self.right

    @property
    def height(self) -> float:
        return self.paper.height - self.top - self.bottom

    def css(self) -> str:
        return (
            f"font:{self.size}pt/{self.leading:.2f} '{self.font}','DejaVu Sans';--align:{self.align};"
            f"padding:{self.top:.0f}pt {self.right:.0f}pt {self.bottom:.0f}pt {self.left:.0f}pt;"
            f"--indent:{self.indent_em}em;--gap:{self.gap_em:.2f}em;--gutter:{self.gutter:.1f}pt;{self.extra}"
        )
