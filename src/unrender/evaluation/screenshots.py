"""Draw labels as people capture them: in mixed fonts, sizes and themes. The same labels give the same pictures."""

import io
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from unrender.errors import LatexError
from unrender.latex.normalise import normalise
from unrender.preprocess.ops import Pixels, bounds
from unrender.render import fonts
from unrender.render.external_rasterisers import rasterise_pages
from unrender.render.raster import pages, rasterise
from unrender.render.tex import Typeset, typeset
from unrender.synthesis.page_crops import cut_out, on_page

_TRAINED = ("cm", "cm-10", "times", "palatino", "stix", "libertine", "sans", "katex", "mathml-charter", "mathml-stix")
FONTS = (*_TRAINED, *fonts.FOR_DEVELOPMENT)
_DPI = (90, 600)  # for 12 pt type
_MAX_WIDTH = 5000  # pixels; no screen is wider, so a long formula is captured smaller
_POPPLER = 0.35  # the share of TeX's pages that it draws. No recipe of ours trains on it
_RUN = 4  # pages that it draws at once
_Theme = Callable[[Image.Image, random.Random], Image.Image]


class Screenshot(NamedTuple):
    data: bytes
    groups: tuple[str, ...]  # its font, theme, size and rasteriser


def _highlighted(grey: Image.Image, rng: random.Random) -> Image.Image:
    background, start = Image.new("RGB", grey.size, "white"), rng.uniform(0, 0.6) * grey.width
    box = start, 0.1 * grey.height, start + rng.uniform(0.2, 0.4) * grey.width, 0.9 * grey.height
    ImageDraw.Draw(background).rectangle(box, rng.choice(("#ff5", "#b4d5fe", "#9f9", "#fbd")))
    return ImageChops.multiply(background, grey.convert("RGB"))


def _transparent(grey: Image.Image, rng: random.Random) -> Image.Image:
    image = Image.new("RGBA", grey.size, rng.choice(("black", "white")))
    image.putalpha(ImageOps.invert(grey))
    return image


def _framed(grey: Image.Image, rng: random.Random) -> Image.Image:
    card = ImageOps.colorize(grey, "black", rng.choice(("white", "#eef")))
    return ImageOps.expand(ImageOps.expand(card, rng.randint(1, 3), rng.choice(("black", "#999", "#36c"))), 9, "white")


def _scanned(grey: Image.Image, rng: random.Random) -> Image.Image:
    """Add uneven light and noise. The theme is saved as a JPEG."""
    light = np.linspace(rng.uniform(0.65, 0.95), rng.uniform(0.65, 0.95), grey.width)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 3, grey.size[::-1])
    return Image.fromarray(((25 + 0.9 * np.asarray(grey)) * light + noise).clip(0, 255).astype(np.uint8))


THEMES: dict[str, _Theme] = {
    "light": lambda grey, _: grey,
    "dark": lambda grey, rng: ImageOps.colorize(grey, *rng.choice((("#ddd", "#202124"), ("white", "black")))),
    "coloured": lambda grey, rng: ImageOps.colorize(grey, rng.choice(("#03c", "#c00", "#070")), "#fdf6e3"),
    "highlight": _highlighted,
    "transparent": _transparent,
    "frame": _framed,
    "scan": _scanned,
    "page": lambda grey, _: grey,  # with slivers of text, and often a number; TeX's fonts only
}


class _Plan(NamedTuple):
    source: str
    theme: str
    is_numbered: bool
    rng: random.Random


def screenshots(labels: Sequence[str]) -> list[Screenshot | None]:
    """Draw each label, in Computer Modern if its own font cannot set it; None where that fails too."""
    found: list[Screenshot | None] = [None] * len(labels)
    by_font = defaultdict(list)
    for index, label in enumerate(labels):
        by_font[random.Random(f"font {label}").choice(FONTS)].append(index)
    for font in (*FONTS[1:], "cm"):
        plans = [_plan(labels[index], font) for index in by_font[font]]
        for place, pixels, dpi, rasteriser in _by_tex(plans, font) if font in fonts.TEX else _by_browser(plans, font):
            size = "under 130" if dpi < 130 else "130 to 250" if dpi < 250 else "over 250"
            groups = f"font {font}", f"theme {plans[place].theme}", f"dpi {size}", f"rasteriser {rasteriser}"
            found[by_font[font][place]] = Screenshot(_saved(pixels, dpi / 6, plans[place]), groups)
        by_font["cm"] += [index for index in by_font[font] if not found[index]]
    return found


def _plan(label: str, font: str) -> _Plan:
    rng = random.Random(label)
    theme = rng.choice([theme for theme in THEMES if theme != "page" or font in fonts.TEX])
    number = rng.choice(("", "(7)", "(2.14)", "(A.3)", "(31b)")) if theme == "page" else ""
    return _Plan(on_page(label, rng, number) if theme == "page" else label, theme, bool(number), rng)


def _dpi(rng: random.Random) -> float:
    return math.exp(rng.uniform(*map(math.log, _DPI)))


def _by_tex(plans: Sequence[_Plan], font: str) -> Iterator[tuple[int, Pixels, float, str]]:
    points = fonts.TEX[font].points
    for document in typeset([plan.source for plan in plans], font=font).documents:
        by_poppler: dict[int, tuple[Pixels, float]] = {}
        for index, page in pages(Typeset([document])):
            rng, number = plans[index].rng, document.pages[index]
            dpi = round(min(_dpi(rng) * 12 / points, 72 * _MAX_WIDTH / page.get_width()))
            if number % _RUN == 0 and rng.random() < _POPPLER:
                run = range(number, min(number + _RUN, max(document.pages.values()) + 1))
                drawn = rasterise_pages(document, run, "poppler", dpi)
                by_poppler = {number: (pixels, dpi) for number, pixels in zip(run, drawn, strict=False)}
            pixels, used = by_poppler.get(number) or (rasterise(page, dpi), dpi)
            if plans[index].theme == "page":
                pixels = cut_out(pixels, used, points, rng, plans[index].is_numbered)
            yield index, pixels, used * points / 12, "poppler" if number in by_poppler else "pdfium"


def _by_browser(plans: Sequence[_Plan], font: str) -> Iterator[tuple[int, Pixels, float, str]]:
    from unrender.render.browser import draw

    sources, dpis = [], [_dpi(plan.rng) for plan in plans]
    for plan in plans:
        try:
            sources.append(normalise(plan.source))
        except LatexError:
            sources.append(plan.source)
    for index, pixels in draw(sources, font, [dpi * 12 / 72.27 for dpi in dpis]) if plans else ():
        yield index, pixels, dpis[index], "chromium"


def _saved(pixels: Pixels, em: float, plan: _Plan) -> bytes:
    if plan.theme != "page":
        margins = [[round(plan.rng.uniform(0.3, 1.5) * em) for _ in range(2)] for _ in range(2)]
        pixels = np.pad(pixels[bounds(pixels < 255)], margins, constant_values=255)
    image, file = THEMES[plan.theme](Image.fromarray(pixels), plan.rng), io.BytesIO()
    image.save(file, "JPEG" if plan.theme == "scan" else "PNG", quality=80, compress_level=1)
    return file.getvalue()
