"""Turn what pdfium reports of a page's characters into glyphs."""

import re
from typing import Any

from unrender.inputs.page import Glyph

UNKNOWN = "\ufffd"
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|^(cm|ec|sf|eu)(bx|b\d|mib|bsy|ssbx|[rfs]b\d)|[-.]B(I|d)?$", re.I)
_ITALIC = re.compile(r"ital|obli|slant|^(cm|ec|sf)(ti|mi|sl|bxti|bxsl|bi|ssi)|-\w*It$|[-.]B?I$", re.I)


def glyphs_of(reply: dict[str, Any]) -> tuple[Glyph, ...]:
    """The glyphs in the worker's reply for a page."""
    fonts = [_font(*font) for font in reply["fonts"]]
    glyphs: list[Glyph] = []
    for code, is_mapped, box, x, baseline, advance, size, font, *state in reply["characters"]:
        text = chr(code) if is_mapped else UNKNOWN
        glyphs.append(Glyph(text, tuple(box), x, baseline, advance, size, *fonts[font], *state))
    return tuple(glyphs)


def _font(name: str, is_italic: bool) -> tuple[str, bool, bool]:
    name = name.rpartition("+")[2]
    return name, bool(_BOLD.search(name)), is_italic or bool(_ITALIC.search(name))
