"""The typefaces of this machine that are fit for prose, and their glyphs."""

import random
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unrender.errors import UnrenderError
from unrender.preprocess.ops import Pixels

EM = 44  # pixels
_COMMONEST = re.compile(r"TeX Gyre (Termes|Heros)$|Latin Modern Roman$|Liberation S|Nimbus Roman$|Old ?Standard")
_USUAL = re.compile(
    r"TeX Gyre (Heros|Pagella|Schola|Bonum|Cursor)|Latin Modern (Sans|Mono)$|CMU Serif$|Nimbus Sans|Carlito|Caladea"
    r"|STIX Two|XCharter|Crimson|Libertinus Serif$|DejaVu Sans$|Basker|Source Sans|Theano|UM ?Typewriter|Erewhon"
    r"|Open Sans|EB Garamond|Gillius ADF$"
)
_UNFIT = re.compile(
    r"math|symbol|initial|keyboard|ornament|thin|hair|(extra|ultra|ex)-?light|black|outline|shadow|swash|titling|decor|icon"
    r"|qualitype|aboensis|yfonts|yinit|missaali|miama|beuron|punk|logix|frederika|fetamont|church|emoji|phaistos|slavon"
    r"|uncial|katex|mathjax|/noto/Noto(?!S(ans|erif)(Mono)?-)|aesupp|almfixed|tanka|hamnosys|semaphor|Z003|D050|chorus"
    r"|/drm|nowacki|awesome|countries|calligr|poiret|lexend|cyklop",
    re.I,
)
_UNMAPPED = "\U0010ffff"


class Glyph(NamedTuple):
    ink: Pixels
    left: int  # from the pen
    top: int  # from the baseline
    advance: float


class Face(NamedTuple):
    path: str
    is_plain: bool  # neither bold nor slanted


class Faces:
    def __init__(self) -> None:
        families: dict[str, list[Face]] = defaultdict(list)
        for path in sorted(path for path in _files() if not _UNFIT.search(path) and _has_small_letters(path)):
            family, style = (name or "" for name in _font(path, EM).getname())
            families[family].append(Face(path, not re.search("ital|obl|slant|bold|heavy", style + family, re.I)))
        if not families:
            raise UnrenderError("no typeface is installed")
        self._all = list(families.values())
        self._groups = [
            [faces for family, faces in families.items() if names.match(family)] or self._all
            for names in (_COMMONEST, _USUAL)
        ]
        self.fallbacks = [
            face for faces in self._all for face in faces if re.search("wqy|FreeSerif\\.|DejaVuSans\\.", face.path)
        ]

    def family(self, rng: random.Random) -> list[Face]:
        return rng.choice(rng.choice([*self._groups, self._all]))


def _files() -> set[str]:
    tex = subprocess.run(["kpsewhich", "-var-value", "TEXMFDIST"], capture_output=True, text=True).stdout.strip()
    system = subprocess.run(["fc-list", "--format", "%{file}\n"], capture_output=True, text=True).stdout.splitlines()
    found = (*system, *map(str, Path(tex, "fonts").glob("*type/**/*")))
    return {path for path in found if path.endswith((".otf", ".ttf", ".ttc"))}


def _has_small_letters(path: str) -> bool:
    """Not small capitals, and no signs in their place."""
    x, ell, p = (glyph_of(path, letter, EM) for letter in "xlp")
    return bool(x and ell and p and 1.2 * x.top > ell.top > -EM and x.top < -EM / 3 and len(p.ink) + p.top > EM / 9)


@cache
def _font(path: str, em: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, em, layout_engine=ImageFont.Layout.BASIC)


@cache
def glyph_of(path: str, character: str, em: int) -> Glyph | None:
    """None if the typeface lacks it, or FreeType cannot draw it."""
    try:
        font = _font(path, em)
        left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
        image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
        ImageDraw.Draw(image).text((-left, -top), character, 255, font, anchor="ls")
    except OSError:
        return None
    glyph = Glyph(np.asarray(image), left, top, font.getlength(character))
    missing = character != _UNMAPPED and glyph_of(path, _UNMAPPED, em)
    return glyph if glyph.ink.any() and not (missing and np.array_equal(missing.ink, glyph.ink)) else None
