"""Set a few lines, picture or scan them, and cut each out as a page's line is. Lengths are in ems."""

import io
import math
import random
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from unrender.preprocess.ops import Pixels, mapped
from unrender.runtime.line_network import ABOVE, ALPHABET, BELOW, HEIGHT, OTHER
from unrender.synthesis.compose.wear import faded, smooth_noise
from unrender.synthesis.lines.faces import EM, Face, Faces, glyph_of
from unrender.synthesis.lines.texts import GAP, Texts
from unrender.synthesis.pages.capture import on_screen, scanned

COLUMNS = 320  # of a line's picture
_LINES, _MARGIN = 6, 1.5
_ROOM = COLUMNS * (ABOVE + BELOW) / HEIGHT
_LIGATURES = {"ffi": "ﬃ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_UNITS = re.compile("|".join([*_LIGATURES, "."]))
_KERNED = re.compile(r"[TVWYP][a-z.,A]|[AL][TVWYvy]|[rvwyF][.,]")
_PLAIN = str.maketrans("‘’“”‐\xad", "''\"\"--")
_KNOWN = frozenset(ALPHABET)


class Letter(NamedTuple):
    text: str  # of the alphabet
    left: float
    right: float


class Line(NamedTuple):
    ink: Pixels  # (HEIGHT, COLUMNS)
    letters: list[Letter]  # with their columns


class _Hand(NamedTuple):
    """How one sheet is set. Lengths are in pixels."""

    family: list[Face]
    fallbacks: list[Face]
    tracking: float
    shake: float
    has_ligatures: bool


def lines(texts: Texts, faces: Faces, rng: random.Random) -> Iterator[Line]:
    leading = rng.uniform(0.98, 1.25) if rng.random() < 0.2 else 1.7  # the neighbours show only if they are close
    stretch, size = math.exp(rng.gauss(0, 0.09)), math.exp(rng.gauss(0, 0.08))
    width = _ROOM / stretch / size
    ink = np.zeros((round((2 * _MARGIN + leading * (_LINES - 1)) * EM), round(width * EM)), np.uint8)
    tracking = rng.choices((0, rng.uniform(-0.04, 0.02), rng.uniform(0, 0.1)), (6, 3, 1))[0]
    hand = _Hand(faces.family(rng), faces.fallbacks, tracking * EM, rng.choice((0, 0, 0.015)) * EM, rng.random() < 0.6)
    baselines = [_MARGIN + leading * index for index in range(_LINES)]
    letters = [_set(texts.sample(rng, 60), ink, round(baseline * EM), hand, rng) for baseline in baselines]
    image = _captured(Image.fromarray(ink), rng)
    scale, em = COLUMNS / ink.shape[1], image.height * EM / len(ink)
    for baseline, found in zip(baselines, letters, strict=True):
        middle, height = baseline + rng.gauss(0, 0.05), math.exp(rng.gauss(0, 0.04)) / size
        top, bottom = max(middle - ABOVE * height, 0) * em, min((middle + BELOW * height) * em, image.height)
        line = image.resize((COLUMNS, HEIGHT), Image.Resampling.BILINEAR, (0, top, image.width, bottom))
        yield Line(np.asarray(line), [Letter(text, left * scale, right * scale) for text, left, right in found])


def _set(text: str, ink: Pixels, baseline: int, hand: _Hand, rng: random.Random) -> list[Letter]:
    """Draw as much of a text as fits. Its last word is broken off."""
    plain = [face for face in hand.family if face.is_plain] or hand.family
    face = usual = rng.choice(plain if rng.random() < 0.75 else hand.family)
    space = rng.choices((rng.uniform(0.23, 0.36), rng.uniform(0.18, 0.7)), (3, 2))[0] * EM + 2 * hand.tracking
    pen, letters, end = rng.uniform(0.05, 0.4) * EM, list[Letter](), ink.shape[1] - 0.8 * EM

    def put(unit: str, em: int = EM, rise: float = 0) -> bool:
        nonlocal pen
        glyphs = (
            glyph_of(path, _LIGATURES.get(unit, unit), em) for path, _ in (face, *hand.fallbacks * (len(unit) < 2))
        )
        if not (glyph := next(filter(None, glyphs), None)):
            return False
        if letters and _KERNED.match(letters[-1].text + unit):
            pen -= rng.uniform(0, 0.1) * EM
        left = max(round(rng.gauss(pen, hand.shake) + glyph.left), 0)
        top = max(round(rng.gauss(baseline - rise * EM, hand.shake) + glyph.top), 0)
        window = ink[top : top + len(glyph.ink), left : left + glyph.ink.shape[1]]
        np.maximum(window, glyph.ink[: len(window), : window.shape[1]], out=window)
        step = (glyph.advance + hand.tracking) / len(unit)
        for character in unit.translate(_PLAIN):
            letters.append(Letter(character if character in _KNOWN and not rise else OTHER, pen, pen := pen + step))
        return True

    for word, blank in re.findall(r"(\S+)(\s?)", unicodedata.normalize("NFC", text)):
        face = rng.choice(hand.family) if rng.random() < 0.05 else usual if rng.random() < 0.4 else face
        start, is_small_caps = pen, word.istitle() and rng.random() < 0.03
        for unit in _UNITS.findall(word) if hand.has_ligatures and not is_small_caps else word:
            if pen > end:
                break
            if not (put(unit.upper()[0], round(0.78 * EM)) if is_small_caps and unit.islower() else put(unit)):
                for character in unit * (len(unit) > 1):
                    put(character)
        if pen < end and rng.random() < 0.015:
            put(rng.choice("1234567890123abn"), round(0.68 * EM), 0.38 if rng.random() < 0.8 else -0.18)
        if rng.random() < 0.015:
            ink[(row := baseline + round(rng.uniform(0.08, 0.18) * EM)) : row + 2, round(start) : round(pen)] = 255
        if pen + space > end:
            break
        if letters and letters[-1].text != " ":
            is_fixed = (i := glyph_of(face.path, "i", EM)) and i.advance > 0.48 * EM
            letters.append(
                Letter(" ", pen, pen := pen + (rng.uniform(0.5, 0.6) * EM if blank == GAP or is_fixed else space))
            )
    if letters and letters[-1].text == " ":
        letters.pop()
    elif letters and letters[-1].text.isalpha() and pen < end + 0.3 * EM and rng.random() < 0.4:
        put("-")
    return letters


def _captured(ink: Image.Image, rng: random.Random) -> Image.Image:
    """Give white ink on black, at the size that a screen or a scanner has."""
    if rng.random() < 0.3:
        shear, tilt = rng.gauss(0, 0.005), rng.gauss(0, 0.005)
        ink = ink.transform(
            ink.size, Image.Transform.AFFINE, (1, shear, 0, tilt, 1, -tilt * ink.width / 2), Image.Resampling.BILINEAR
        )
    em = math.exp(rng.triangular(math.log(9), math.log(36), math.log(20)))
    is_scan = rng.random() < 0.5
    if is_scan:
        size = rng.uniform(max(em, 22), 38)
        ink = Image.fromarray(255 - scanned(255 - np.asarray(_resized(ink, size / EM)), size, rng))
        ink = _resized(ink, em / size)
    else:
        ink = _resized(faded(ink, EM, rng.uniform(0.1, 0.5), rng) if rng.random() < 0.1 else ink, em / EM)
        ink = Image.fromarray(255 - on_screen(255 - np.asarray(ink), em, rng))
    if rng.random() < (0.5 if is_scan else 0.1):
        levels = np.asarray(ink.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.035) * em)), np.float32)
        levels = 0.75 * levels + 30 + rng.uniform(0, 9) * smooth_noise(levels.shape, 2, rng)
        Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(
            file := io.BytesIO(), "JPEG", quality=rng.randint(30, 90)
        )
        ink = Image.open(file)
    pixels = np.asarray(ink)
    paper, darkest = np.percentile(pixels[::2, ::3], (rng.uniform(30, 65), 99.7))
    return Image.fromarray(
        mapped(pixels, np.interp(range(256), (paper, max(darkest, paper + 1)), (0, rng.uniform(200, 255))))
    )


def _resized(image: Image.Image, factor: float) -> Image.Image:
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.HAMMING)
