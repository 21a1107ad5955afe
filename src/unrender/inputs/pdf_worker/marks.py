"""The characters and the level rules of a page, with their places in its pixels."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_Font = tuple[str, bool, bool, bool, bytes]  # its name; whether it is bold, italic and embedded; a handle if nameless
MAX_OBJECTS, _MAX_DEPTH = 200_000, 8  # that are searched for rules; a plot may have millions


def map_to_pixels(page: pdfium.PdfPage, width: int, height: int) -> pdfium.PdfMatrix:
    """The map from the PDF's coordinates to the drawn page, through its crop box and its rotation."""
    x, y = ctypes.c_double(), ctypes.c_double()
    corners = []
    for corner in ((0, 0), (width, 0), (0, height)):
        raw.FPDF_DeviceToPage(page, 0, 0, width, height, 0, *corner, x, y)
        corners.append((x.value, y.value))
    (e, f), across, down = corners
    a, b, c, d = (across[0] - e) / width, (across[1] - f) / width, (down[0] - e) / height, (down[1] - f) / height
    det = a * d - b * c
    return pdfium.PdfMatrix(d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)


def marks_of(
    page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix, width: int, height: int, texts: dict[int, tuple[Any, int]]
) -> dict[str, Any]:
    """The characters and the level rules of a page, in pixels and in the order that they are drawn; and the fonts."""
    text = page.get_textpage()
    handle = text.raw
    order: dict[bytes, int] = {}
    marks = list(_rules(page.raw, to_pixels, order, texts, 3 * width / page.get_width()))
    fonts: dict[_Font, int] = {}
    styles: dict[bytes, tuple[int, float, int, bool, bool]] = {}
    left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
    loose = raw.FS_RECTF()
    spaced = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        is_mapped = not raw.FPDFText_HasUnicodeMapError(handle, index)
        raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        if is_mapped and code in (9, 10, 13, 32, 160):
            spaced = True
            continue
        if code == 2 and raw.FPDFText_IsHyphen(handle, index):
            code = ord("-")
        owner = bytes(raw.FPDFText_GetTextObject(handle, index))
        if owner not in styles:
            styles[owner] = _style(handle, index, to_pixels, fonts)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, loose)
        box = on_box(to_pixels, left.value, bottom.value, right.value, top.value)
        origin = to_pixels.on_point(x.value, y.value)
        (turns, *style), cell = styles[owner], on_box(to_pixels, loose.left, loose.bottom, loose.right, loose.top)
        advance = (cell[2] - origin[0], origin[1] - cell[1], origin[0] - cell[0], cell[3] - origin[1])[turns]
        marks.append(
            (order.get(owner, 0), box, code, is_mapped, *origin, advance, *style, spaced, order.get(owner, -1), turns)
        )
        spaced = False
    marks.sort(key=lambda mark: mark[0])
    shown = [mark[1:] for mark in marks if min(*mark[1][2:], width - mark[1][0], height - mark[1][1]) > 0]
    return {"marks": shown, "fonts": [font[:-1] for font in fonts]}


def _rules(
    parent: Any,
    matrix: pdfium.PdfMatrix,
    order: dict[bytes, int],
    texts: dict[int, tuple[Any, int]],
    thickest: float,
    depth: int = 0,
) -> Iterator[tuple[Any, ...]]:
    """Number the objects of a page or a form in `order`, note its `texts`, and yield each level rule."""
    count = raw.FPDFFormObj_CountObjects if depth else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if depth else raw.FPDFPage_GetObject
    edges, form = [ctypes.c_float() for _ in range(4)], raw.FS_MATRIX()
    for index in range(min(count(parent), MAX_OBJECTS - len(order))):
        part = get(parent, index)
        order[bytes(part)], kind = len(order), raw.FPDFPageObj_GetType(part)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH and raw.FPDFPageObj_GetMatrix(part, form):
            yield from _rules(part, pdfium.PdfMatrix.from_raw(form).multiply(matrix), order, texts, thickest, depth + 1)
        elif kind == raw.FPDF_PAGEOBJ_TEXT:
            texts[len(order) - 1] = part, raw.FPDFTextObj_GetTextRenderMode(part)
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE) and raw.FPDFPageObj_GetBounds(part, *edges):
            box = on_box(matrix, *(edge.value for edge in edges))
            if box[3] - box[1] < min(thickest, (box[2] - box[0]) / 2):
                yield len(order) - 1, box


def on_box(matrix: pdfium.PdfMatrix, left: float, bottom: float, right: float, top: float) -> list[float]:
    (x0, y0), (x1, y1) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    return [min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)]


def _style(
    text: Any, index: int, to_pixels: pdfium.PdfMatrix, fonts: dict[_Font, int]
) -> tuple[int, float, int, bool, bool]:
    """A character's quarter turns, size and font, which is added to `fonts`; whether it is upright, and hidden."""
    name, flags, matrix = ctypes.create_string_buffer(256), ctypes.c_int(), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(text, index, name, len(name), flags)
    raw.FPDFText_GetMatrix(text, index, matrix)
    em = raw.FPDFText_GetFontSize(text, index)  # a negative one turns the glyph round
    a, b, c, d, _, _ = (em * part for part in pdfium.PdfMatrix.from_raw(matrix).multiply(to_pixels).get())
    size = abs(a * d - b * c) / (math.hypot(a, b) or 1)
    is_italic = bool(flags.value & 64) or abs(a * c + b * d) > 0.15 * abs(a * d - b * c)
    owner = raw.FPDFText_GetTextObject(text, index)
    mode, handle = raw.FPDFTextObj_GetTextRenderMode(owner), raw.FPDFTextObj_GetFont(owner)
    is_thickened = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE  # as Word makes a font bold that has no bold
    looks = name.value.decode(errors="replace"), is_thickened, is_italic, raw.FPDFFont_GetIsEmbedded(handle) == 1
    font = fonts.setdefault((*looks, b"" if name.value else bytes(handle)), len(fonts))
    turns = 1 if -b > 10 * abs(a) else 2 if -a > 10 * abs(b) else 3 if b > 10 * abs(a) else 0
    return turns, size, font, a > 10 * abs(b), mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
