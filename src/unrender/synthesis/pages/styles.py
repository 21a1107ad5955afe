"""The fonts and the house style of a training page, drawn at random."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from unrender.render.fonts import TEX

_FEW_BOLD = r"\def\bmmax{0}\def\hmmax{0}"
_SERIFS = "ptm ptm ptm ppl pnc bch put pbk Caladea-TLF Caladea-TLF Tinos-TLF PTSerif-TLF DejaVuSerif-TLF NotoSerif-TLF"
_SANS = "phv phv Arimo-TLF Crlt-TLF Crlt-TLF Crlt-TLF DejaVuSans-TLF FiraSans-TLF lato-TLF opensans-TLF lmss pag"
_METAL = "OldStandard-TLF OldStandard-TLF mlmr mlmr pnc fbb-TLF fbb-TOsF Baskervaldx-TLF EBGaramond-TLF LibreBodoni-TLF"
_TYPEWRITERS = "pcr lmtt"
_PACKAGES = [font.preamble for font in TEX.values()] + [
    rf"\usepackage{{{names}}}{_FEW_BOLD}"
    for names in ("fouriernc", "arev", "newpxtext,newpxmath", "libertine,libertinust1math", "mathpazo,eulervm")
]
_SYMBOLS = ["", r"\usepackage{txfonts}", r"\usepackage{mlmodern}", r"\usepackage{pxfonts}", TEX["stix"].preamble]
_PREAMBLE = r"""\documentclass{article}\usepackage[OPTIONS]{amsmath}\usepackage{amssymb}FONTS
\usepackage{bm,mathrsfs}\makeatletter\def\TypeSize{\f@size}\makeatother
\pdfcompresslevel=0 \pdfhorigin=0pt \pdfvorigin=0pt \hbadness=10000 \vbadness=10000 \hfuzz=99pt \vfuzz=999pt
\def\lt{<}\def\gt{>}\newbox\galley
"""


class Fonts(NamedTuple):
    """What the pages of one run of TeX share."""

    preamble: str
    is_old: bool  # metal type or a typewriter, and so a scan
    is_chinese: bool


def random_fonts(rng: random.Random, has_chinese: bool) -> Fonts:
    """Choose Computer Modern, a package of fonts, or a text face that has borrowed its maths or lent it its letters."""
    family = rng.choices(("cm", "package", _SERIFS, _SANS, _METAL, _TYPEWRITERS), (26, 32, 12, 11, 17, 2))[0]
    if family == "cm":
        fonts = rng.choice(("", r"\usepackage{lmodern}", r"\usepackage{lmodern}\usepackage[T1]{fontenc}"))
    elif family == "package":
        fonts = rng.choice(_PACKAGES)
    else:
        face = rng.choice(family.split())
        fonts = rf"{rng.choice(_SYMBOLS)}{_FEW_BOLD}\usepackage[T1]{{fontenc}}\def\rmdefault{{{face}}}"
        fonts += r"\def\sfdefault{lmss}\def\ttdefault{lmtt}"
        if family == _TYPEWRITERS or rng.random() < (0.85 if family == _METAL else 0.55):
            is_upright = rng.random() < (0.8 if family == _TYPEWRITERS else 0.12)
            options = "defaultmathsizes" + ",italic" * (not is_upright) + ",frenchmath" * (rng.random() < 0.15)
            fonts += rf"\usepackage[{options}]{{mathastext}}"
    if is_chinese := has_chinese and rng.random() < 0.08:
        fonts += r"\usepackage{CJKutf8}"
    is_old = family in (_METAL, _TYPEWRITERS)
    options = rng.choices(("reqno", "leqno", "fleqn"), (50, 45, 5) if is_old else (62, 20, 18))[0]
    return Fonts(preamble(fonts, options), is_old, is_chinese)


def preamble(fonts: str, options: str) -> str:
    """Write the preamble that loads those fonts, and amsmath with those options."""
    return _PREAMBLE.replace("OPTIONS", options).replace("FONTS", fonts)


@dataclass(frozen=True)
class Style:
    """Lengths are in points."""

    size: float
    leading: float
    columns: int
    column_width: float
    gutter: float
    height: float
    margin: float
    is_slide: bool
    tall_inline: float  # the share of inline formulas that are set in display style
    numbered: float  # the share of displays
    formulas: int  # the least in a passage
    has_leaders: bool  # dots from a display to its number
    settings: str  # TeX's parameters

    @property
    def width(self) -> float:
        return self.columns * (self.column_width + self.gutter) - self.gutter


def random_style(rng: random.Random, fonts: Fonts) -> Style:
    is_slide = not fonts.is_old and rng.random() < 0.1
    size = rng.choice((8, 9, 10, 10, 10, 10.95, 10.95, 12, 12))
    columns = 1 if is_slide else rng.choices((1, 2, 3), (70, 26, 4))[0]
    ems = rng.uniform(*((22, 46), (17, 26), (13, 18))[columns - 1]) * (0.8 if fonts.is_old and columns == 1 else 1)
    leading = rng.choice((1.2, 1.2, 1.2, 1.1, rng.uniform(1.1, 1.5), rng.uniform(1.2, 2.1)))
    is_indented, skip = not is_slide and rng.random() < 0.65, rng.choice((1, 1, 0.6, rng.uniform(0.2, 1.5)))
    skip *= rng.choice((0.4, 1)) if fonts.is_old else 1
    settings = [
        rf"\fontsize{{{size}}}{{{size * leading:.1f}}}\selectfont\tolerance=3000 \emergencystretch=2em",
        r"\raggedright" * (rng.random() < (0.9 if is_slide else 0.15)) + r"\frenchspacing" * (rng.random() < 0.4),
        rf"\parindent={is_indented * rng.uniform(1, 2.5):.1f}em",
        rf"\parskip={(not is_indented or rng.random() < 0.2) * rng.uniform(0.2, 1.2):.1f}em",
        rf"\abovedisplayskip={skip:.1f}em \belowdisplayskip={skip:.1f}em \jot={rng.uniform(1, 6):.1f}pt",
        rf"\abovedisplayshortskip={skip * rng.choice((0, 1)):.1f}em \belowdisplayshortskip={0.6 * skip:.1f}em",
    ]
    if rng.random() < (0.8 if fonts.is_old else 0.2):  # other compositors' spaces
        thick = rng.uniform(0.5, 7)
        settings.append(rf"\thickmuskip={thick:.1f}mu plus 2mu \medmuskip={thick * rng.uniform(0.3, 1):.1f}mu")
        settings.append(rf"\mathsurround={rng.choice((0, 0, 0.5, 1.2))}pt \lineskip={rng.uniform(1, 5):.1f}pt")
    return Style(
        size=size,
        leading=size * leading,
        columns=columns,
        column_width=size * ems,
        gutter=size * rng.uniform(0.9, 3),
        height=size * (rng.uniform(12, 24) if is_slide else rng.uniform(28, 68 if columns == 1 else 52)),
        margin=size * rng.uniform(1, 3 if is_slide else 11),
        is_slide=is_slide,
        tall_inline=rng.choice((0.9, 0.9, 0.1) if fonts.is_old or fonts.is_chinese else (0, 0, 0.05, 0.1, 0.8)),
        numbered=rng.choice((0, 0.3, 0.5, 0.95)),
        formulas=rng.choices((0, 1, 3, 6), (10, 12, 33, 45))[0],
        has_leaders=fonts.is_old and "reqno" in fonts.preamble and rng.random() < 0.35,
        settings=" ".join(settings) + r"\relax ",
    )
