"""Turn what pdfium reports of a page's characters and rules into glyphs."""

import re
from collections import defaultdict
from typing import Any

from unrender.inputs.font_encodings import character_of, text_character_of
from unrender.inputs.page import RULE, UNKNOWN, Glyph

_BOLD = re.compile(
    r"bold|black(?!board)|heavy|demi|medi(?!um)|^(cm|ec|sf|eu)(bx|b\d|mib|bsy|ssbx|[rfs]b\d)|^r?[tp]xb|TXBMI"
    r"|^Kp-.*Medium|[-.]B(I|d)?$|(Libertine|Biolinum)[TO][BZ]",
    re.I,
)
_ITALIC = re.compile(r"ital|obli|slant|^(cm|ec|sf)(ti|mi|sl|bxti|bxsl|bi|ssi)|[tp]xb?mi\d*$|-\w*It$|[-.]B?I$", re.I)
_SELECTORS = re.compile("[\ufe00-\ufe0f]")


def glyphs_of(reply: dict[str, Any]) -> tuple[Glyph, ...]:
    """The glyphs in the worker's reply for a page."""
    fonts, of_text = [_font(*font) for font in reply["fonts"]], _unnamed_text_fonts(reply["marks"])
    glyphs: list[Glyph] = []
    for (left, top, right, bottom), *rest in reply["marks"]:
        box = left, top, right, bottom
        if not rest:
            glyphs.append(Glyph(RULE, box, left, (top + bottom) / 2, right - left, 0.0, ""))
            continue
        code, is_mapped, x, baseline, advance, size, font, *state = rest
        if font in of_text and not is_mapped:
            text = text_character_of(code)
        else:
            text = character_of(fonts[font][0], code, is_mapped)
        if glyphs and glyphs[-1].box == box:  # a ligature's next letter, or the rest of a surrogate pair
            glyphs[-1] = glyphs[-1]._replace(text=glyphs[-1].text + text)
        else:
            glyphs.append(Glyph(text, box, x, baseline, advance, size, *fonts[font], *state))
    return tuple(glyph if glyph.text.isascii() else glyph._replace(text=_whole(glyph.text)) for glyph in glyphs)


def _font(name: str, is_bold: bool, is_italic: bool) -> tuple[str, bool, bool]:
    name = name.rpartition("+")[2]
    return name, is_bold or bool(_BOLD.search(name)), is_italic or bool(_ITALIC.search(name))


def _whole(text: str) -> str:
    """Join surrogate pairs, and drop the selectors of a variant's size."""
    return _SELECTORS.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")) or UNKNOWN


def _unnamed_text_fonts(marks: list[Any]) -> set[int]:
    """Find the fonts that name no characters, but whose codes are mostly small letters, as in TeX's bitmap fonts."""
    codes = defaultdict(list)
    for mark in marks:
        if len(mark) > 1 and not mark[2]:
            codes[mark[7]].append(mark[1])
    return {
        font
        for font, own in codes.items()
        if len(set(own)) > 15 and sum(code in b"aeiou" for code in own) > 0.22 * len(own)
    }
