"""Turn what pdfium reports of a page's characters and rules into glyphs."""

import re
from collections import defaultdict
from statistics import median
from string import ascii_letters
from typing import Any

import numpy as np

from unrender.inputs.font_encodings import character_of, text_character_of
from unrender.inputs.page import NAMELESS, RULE, UNKNOWN, Box, Glyph, Tag
from unrender.preprocess.ops import runs

_Font = tuple[str, bool, bool]  # its name, and whether it is bold and italic

_BOLD = re.compile(
    r"bold|black(?!board)|heavy|demi|medi(?!um)|^(cm|ec|sf|eu)(bx|b\d|mib|bsy|ssbx|[rfs]b\d)|^r?[tp]xb|TXBMI"
    r"|^Kp-.*Medium|[-.]B(I|d)?$|(Libertine|Biolinum)[TO][BZ]",
    re.I,
)
_ITALIC = re.compile(r"ital|obli|slant|^(cm|ec|sf)(ti|mi|sl|bxti|bxsl|bi|ssi)|[tp]xb?mi\d*$|-\w*It$|[-.]B?I$", re.I)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|typewriter|menlo|^(cm|sf|ec|tx|t1x)[bis]?[lt]?tt", re.I)
_LETTERS, _NARROW = frozenset(ascii_letters.encode()), frozenset(b"filtI.,:;!()[]")
_OVERHANG = 0.2  # ems of a slanted glyph, which pdfium counts to its advance
_STROKE, _SHORT_OF_SIDE = (0.12, 0.45), 0.1  # ems: of a line that strikes out, above the baseline and within a side
# A font that is not embedded is slanted as it is drawn, but not its boxes. No italic letter is as narrow as a stem.
_STEM, _SLANT = 0.2, 0.3  # against the height
_STEMS = frozenset(b"ilI")
_SHORT_LETTERS, _X_HEIGHT, _CAP_HEIGHT = frozenset(b"acegmnopqrsuvwxyz"), 0.45, 0.69  # ems
_DIGITS, _FAR_TALLER = frozenset(b"0123456789"), 3
_SIZE, _FONT = 6, 7  # their places in a character's mark
_MAX_RULES = 2000
_LONGEST_LABEL = 60  # glyphs of a link
_FLAT_IN_OT1 = {"{": "–", "|": "—", "\\": "“", '"': "”"}  # what TeX's oldest fonts of text have at these codes
_NO_NAME = re.compile(r"|(f|CairoFont)-\d+-\d+|(F|R|T|TT|T\d_|T3Font_)\d+|TT[0-9A-F]+[ot]00")  # what printers make up
_SELECTORS = re.compile("[\ufe00-\ufe0f]")


def glyphs_of(reply: dict[str, Any]) -> tuple[Glyph, ...]:
    """The glyphs in the worker's reply for a page."""
    characters = [mark for mark in reply["marks"] if len(mark) > 1]
    stems = {mark[_FONT] for mark in characters if mark[1] in _STEMS and _is_stem(mark[0])}
    fonts = [_font(index in stems, *font) for index, font in enumerate(reply["fonts"])]
    sizes = _true_sizes(characters, fonts)
    for mark in characters if sizes else ():
        mark[_SIZE] = sizes.get((mark[_FONT], mark[_SIZE]), mark[_SIZE])
    monospaced = _monospaced_fonts(characters, fonts)
    of_text = _unnamed_text_fonts(characters, fonts) | {font for font in monospaced if not fonts[font][0]}
    tags = {place: Tag(*tag) for place, tag in reply["tags"]}
    glyphs: list[Glyph] = []
    for (left, top, right, bottom), *rest in reply["marks"]:
        box = left, top, right, bottom
        if not rest:
            glyphs.append(Glyph(RULE, box, left, (top + bottom) / 2, right - left, 0.0, ""))
            continue
        code, is_mapped, x, baseline, advance, size, font, upright, hidden, spaced, drawn_by, turns = rest
        if font in of_text and not is_mapped:
            text = text_character_of(code)
        else:
            text = character_of(fonts[font][0], code, is_mapped)
        name, is_bold, is_italic = fonts[font]
        if not (name or turns) and bottom - top < 0.4 * size and font not in monospaced:
            text = _FLAT_IN_OT1.get(text, text)
        if glyphs and glyphs[-1].box == box:  # a ligature's next letter, or the rest of a surrogate pair
            glyphs[-1] = glyphs[-1]._replace(text=glyphs[-1].text + text)
        else:
            name = f"{NAMELESS}{font}" if _NO_NAME.fullmatch(name) else name
            if is_italic and not turns and text.isalpha() and _is_stem(box):
                box = left, top, right + _SLANT * (baseline - top), bottom
            looks = name, is_bold, is_italic, upright, hidden, spaced, drawn_by, font in monospaced
            glyphs.append(Glyph(text, box, x, baseline, advance, size, *looks, turns=turns, tag=tags.get(drawn_by)))
    glyphs = [glyph if glyph.text.isascii() else glyph._replace(text=_whole(glyph.text)) for glyph in glyphs]
    return tuple(_with_strokes(_with_links(glyphs, reply["links"])))


def _true_sizes(characters: list[Any], fonts: list[_Font]) -> dict[tuple[int, float], float]:
    """Size by its letters each font whose glyphs are far taller than it says, as those of dvips's bitmap fonts are."""
    sizes: dict[tuple[int, float], list[float]] = defaultdict(list)
    for (_, top, _, bottom), code, _, _, baseline, _, size, font, is_upright, *_ in characters:
        if is_upright and not fonts[font][0] and bottom - top > _FAR_TALLER * size:
            height = _X_HEIGHT if code in _SHORT_LETTERS else _CAP_HEIGHT
            sizes[font, size] += [(baseline - top) / height] * (code in _LETTERS or code in _DIGITS)
    usual = median([size for own in sizes.values() for size in own] or [0])
    return {font: median(own or [usual]) for font, own in sizes.items() if usual > 0}


def _with_links(glyphs: list[Glyph], links: list[tuple[Box, str]]) -> list[Glyph]:
    """Where a whole passage answers to a click, as each entry of some publishers' references does, it stays prose."""
    x, y = np.reshape([glyph.box for glyph in glyphs] if links else [], (-1, 2, 2)).mean(1).T
    labels: dict[str, list[int]] = defaultdict(list)
    for (left, top, right, bottom), address in links:
        labels[address] += np.flatnonzero((left < x) & (x < right) & (top < y) & (y < bottom)).tolist()
    for address, label in labels.items():
        for start, end in runs(np.isin(range(len(glyphs)), label)):
            if end - start <= _LONGEST_LABEL:
                glyphs[start:end] = (glyph._replace(link=address) for glyph in glyphs[start:end])
    return glyphs


def _with_strokes(glyphs: list[Glyph]) -> list[Glyph]:
    """Mark the glyphs that a rule runs through, from side to side and at the height of a small letter's middle."""
    if not (rules := [glyph for glyph in glyphs if glyph.text == RULE][:_MAX_RULES]):
        return glyphs
    left, top, right, bottom, baseline, size = np.array(
        [(*glyph.box, glyph.baseline, glyph.size) for glyph in glyphs]
    ).T
    for rule in rules:
        height, slack = baseline - rule.baseline, _SHORT_OF_SIDE * size
        is_crossed = (rule.box[0] < left + slack) & (rule.box[2] > right - slack)
        is_crossed &= (height > _STROKE[0] * size) & (height < _STROKE[1] * size)
        if (is_crossed & (top < rule.box[1]) & (bottom > rule.box[3])).any():
            for index in np.flatnonzero(is_crossed):
                glyphs[index] = glyphs[index]._replace(struck=True)
    return glyphs


def _is_stem(box: Box) -> bool:
    return box[2] - box[0] < _STEM * (box[3] - box[1])


def _font(has_stems: bool, name: str, is_bold: bool, is_italic: bool, is_embedded: bool) -> _Font:
    """A file may flag as italic a font whose own glyphs are upright."""
    name, is_italic = name.rpartition("+")[2], is_italic and not (is_embedded and has_stems)
    return name, is_bold or bool(_BOLD.search(name)), is_italic or bool(_ITALIC.search(name))


def _whole(text: str) -> str:
    """Join surrogate pairs, and drop the selectors of a variant's size.

    Word gives an equation's letter a name of two, and often those of its neighbour: `dx` is `𝑑𝑑𝑑𝑑`.
    """
    text = _SELECTORS.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    return UNKNOWN if not text or (len(text) > 1 and "\U0001d400" <= text[0] < "\U0001d800") else text


def _unnamed_text_fonts(characters: list[Any], fonts: list[_Font]) -> set[int]:
    """Find the fonts that name no characters, but whose codes are mostly small letters, as in TeX's bitmap fonts.

    Those without a name of their own are judged together, since a heading's has too few glyphs.
    """
    codes = defaultdict(list)
    for _, code, is_mapped, _, _, _, _, font, *_ in characters:
        if not is_mapped:
            codes[fonts[font]].append(code)
    return {
        index
        for index, own in enumerate(codes[font] for font in fonts)
        if len(set(own)) > 15 and sum(code in b"aeiou" for code in own if code < 128) > 0.22 * len(own)
    }


def _monospaced_fonts(characters: list[Any], fonts: list[_Font]) -> set[int]:
    """Find the fonts whose glyphs are all as wide, if their names say so too, or a narrow character is among them."""
    codes, widths = defaultdict(set), defaultdict(list)
    for _, code, _, _, _, advance, size, font, *_ in characters:
        codes[font].add(code)
        widths[font].append(advance / max(size, 1))
    return {
        font
        for font, own in widths.items()
        if (_MONOSPACED.search(fonts[font][0]) or (len(codes[font] & _LETTERS) > 4 and codes[font] & _NARROW))
        and 0.42 < min(own) < 0.72
        and median(own) < min(own) + 0.025
        and max(own) < min(own) + _OVERHANG
    }
