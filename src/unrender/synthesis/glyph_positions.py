"""Find where on a typeset page each token's glyph lies. This supervision is free, and aligns attention early."""

import ctypes
from collections.abc import Sequence

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unrender.latex import symbols
from unrender.latex.packages import packages_of
from unrender.latex.tokens import COMMANDS, Role, has_glyph, role
from unrender.render.raster import pages
from unrender.render.tex import typeset

Glyph = tuple[bytes, int]  # font family and character
_HEIGHTS = (11, 14, 17, 22, 29, 36, 44, 90)  # in points; they call up every size of a delimiter
_LOOKAHEAD = 24  # TeX sets an operator's upper limit before the operator


def page_glyphs(page: pdfium.PdfPage) -> list[tuple[Glyph, float, float]]:
    """List each glyph with its centre, in points from the top left, in the order in which TeX set them."""
    height = page.get_height()
    order = {_address(raw.FPDFPage_GetObject(page.raw, i)): i for i in range(raw.FPDFPage_CountObjects(page.raw))}
    text = raw.FPDFText_LoadPage(page.raw)
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    name = ctypes.create_string_buffer(100)
    found = []
    for index in range(raw.FPDFText_CountChars(text)):
        run = raw.FPDFText_GetTextObject(text, index)
        character = raw.FPDFText_GetUnicode(text, index)
        if not run or (character <= 32 and raw.FPDFText_IsGenerated(text, index)):
            continue
        raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
        raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
        glyph = name.value.rpartition(b"+")[2].rstrip(b"0123456789"), character
        x, y = (left.value + right.value) / 2, height - (bottom.value + top.value) / 2
        found.append((order[_address(run)], index, glyph, x, y))
    raw.FPDFText_ClosePage(text)
    return [item[2:] for item in sorted(found)]


def _address(pointer: "ctypes._Pointer[ctypes.Structure]") -> int:
    return ctypes.addressof(pointer.contents)


def _symbols(token: str) -> list[str]:
    """Formulas that begin with each of the glyphs that a token can be set in."""
    if token in COMMANDS and COMMANDS[token][0] in symbols.ACCENTS:
        return [rf"{token}\kern{width}pt" + "}" * token.count("{") for width in (3, 9, 14, 20, 30, 40)]
    if token == r"\sqrt{":
        return [rf"\sqrt{{\vcenter to{height}pt{{}}}}" for height in (2, 6, *_HEIGHTS)]
    if not has_glyph(token) or token in symbols.DIAGRAM_ARROWS:
        return []
    if role(token) != Role.SYMBOL:
        delimiter = token.removeprefix(r"\left").removeprefix(r"\right").removeprefix(r"\middle")
        return [delimiter] + [rf"\left{delimiter}\vcenter to{h}pt{{}}\right." for h in _HEIGHTS]
    return [token, rf"\textstyle{token}"] if token in symbols.LARGE_OPERATORS else [token]


class GlyphLocator:
    """Finds each token's glyph on a page. It learns a token's glyphs in one font by setting the token alone."""

    def __init__(self, vocabulary: Sequence[str], font: str) -> None:
        specimens = [(token, text) for token in vocabulary if not packages_of(token) for text in _symbols(token)]
        self._first: dict[str, set[Glyph]] = {}
        self._length: dict[str, int] = {}
        self._pieces: set[Glyph] = set()
        for index, page in pages(typeset([text for _, text in specimens], font=font)):
            token, glyphs = specimens[index][0], [glyph for glyph, _, _ in page_glyphs(page)]
            self._first.setdefault(token, set()).update(glyphs[:1])
            self._length.setdefault(token, len(glyphs))
            if role(token) in (Role.LEFT, Role.RIGHT, Role.MIDDLE):
                self._pieces.update(glyphs)

    def locate(self, tokens: Sequence[str], page: pdfium.PdfPage) -> NDArray[np.float32]:
        """Find the y and x, in points, of each token's first glyph, as tokens × 2; NaN where there is none."""
        centres = np.full((len(tokens), 2), np.nan, np.float32)
        unread, passed = page_glyphs(page), 0
        for position, token in enumerate(tokens):
            wanted = self._first.get(token)
            if not wanted:
                continue
            for index, (glyph, x, y) in enumerate(unread[: passed + _LOOKAHEAD]):
                if glyph in wanted:
                    centres[position] = y, x
                    # Glyphs passed over wait for a later token, but not the rest of a tall delimiter.
                    waiting = [item for item in unread[:index] if item[0] not in self._pieces][-_LOOKAHEAD:]
                    unread[: index + self._length[token]], passed = waiting, len(waiting)
                    break
        return centres
