"""The process behind `pdf.Pdf`: it opens one PDF after another, and draws what is asked for, until stdin ends.

It is run as a script and imports nothing of unrender, which would double its start-up time.
"""

import ctypes
import io
import json
import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_Reply = tuple[dict[str, Any], bytes | memoryview]
_Font = tuple[str, bool, bool, bytes]  # its name, whether it is bold and italic, and its handle if it has no name
_DPI, _PREVIEW_DPI, _PAGE_DPI = 240, 144, 200
_SCAN_DPI = 150, 300  # a scan is drawn at its own resolution, within these
_REOPEN_AFTER = 25  # pages, since pdfium keeps all that it has parsed of an open document
_MAX_PIXELS = 12_000_000
_MAX_SIDE = 20_000
_MAX_OBJECTS, _MAX_DEPTH = 200_000, 8  # that are searched for rules; a plot may have millions
_MAX_ANNOTATIONS, _LONGEST_ADDRESS = 2000, 4096
_PALE, _LARGE = 0.45, 20  # the most darkness of a watermark, and its least size in points
_SMALL_PAGE = 400  # units on its longer side; only such a page is asked whether its unit is larger than a point
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND)
_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_STRIKEOUT)
_LONELY = 40  # points between a page number and everything else


class _RefusedError(Exception):
    pass


def _opened(source: bytes | str) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(source)
    except OSError as error:
        raise _RefusedError("the file is gone") from error
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise _RefusedError("the PDF needs a password" if is_locked else "the PDF is cut off or damaged") from error
    with suppress(pdfium.PdfiumError):
        document.init_forms()  # which gives a look to the values of fields that have none
    if document.formenv:
        raw.FPDF_RemoveFormFieldHighlight(document.formenv)
    return document


def _drop_page_number(page: pdfium.PdfPage) -> None:
    """Remove a number that stands alone at the foot of the page, as LaTeX and Word put one under a formula."""
    text = page.get_textpage()
    parts = sorted(page.get_objects(max_depth=1, textpage=text), key=lambda part: part.get_bounds()[3])
    if not parts or parts[0].type != raw.FPDF_PAGEOBJ_TEXT:
        return
    top, is_number = parts[0].get_bounds()[3], parts[0].extract().strip().isdecimal()
    text.close()
    above = min((part.get_bounds()[1] for part in parts[1:]), default=page.get_height())
    if is_number and top < page.get_height() / 4 and above > top + _LONELY:
        page.remove_obj(parts[0])


def _place(document: pdfium.PdfDocument, number: int | None, region: list[float] | None, preview: bool) -> _Reply:
    pages = len(document)
    if number is None and pages > 1:
        raise _RefusedError(f"the PDF has {pages} pages; choose a page (--page), and a region of it (--region)")
    if (number or 1) > pages:
        raise _RefusedError(f"there is no page {number}: the PDF has {pages}")
    page = document[(number or 1) - 1]
    if not (region or preview):
        _drop_page_number(page)
    return _draw(page, _PREVIEW_DPI if preview else _DPI, _unit(document, (number or 1) - 1), region)


def _unit(document: pdfium.PdfDocument, index: int) -> float:
    """A page's `UserUnit`, in points. pdfium ignores it and cannot be asked for it, but writes it into a copy."""
    if max(document.get_page_size(index)) > _SMALL_PAGE:
        return 1.0
    with closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(document, [index])
        copy.save(file := io.BytesIO())
    found = re.search(rb"/UserUnit\s*(\d{1,5}(?:\.\d+)?)", file.getvalue())
    return max(float(found[1]), 1.0) if found else 1.0


class _Sheet:
    """A page of a document, which stays open so that it can be drawn again with only some of its text."""

    def __init__(self, document: pdfium.PdfDocument, number: int) -> None:
        self._page, self._unit = document[number - 1], _unit(document, number - 1)
        self._links = list(_links(self._page))
        if _flatten(self._page):
            self._page.close()
            self._page = document[number - 1]
        _hide_watermark(self._page)
        self._dpi = _resolution(self._page, self._unit)
        self._texts: dict[int, tuple[Any, int]] = {}  # by its place in the order of drawing, each text and its mode

    def read(self) -> _Reply:
        reply, pixels = _draw(self._page, self._dpi, self._unit)
        width, height = reply["pixels"]
        to_pixels = _to_pixels(self._page, width, height)
        reply["links"] = [(_on_box(to_pixels, *box), address) for box, address in self._links]
        return reply | _text_layer(self._page, to_pixels, width, height, self._texts), pixels

    def redraw(self, shown: list[int]) -> _Reply:
        chosen = set(shown)
        for place, (text, mode) in self._texts.items():
            raw.FPDFTextObj_SetTextRenderMode(text, mode if place in chosen else raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        return _draw(self._page, self._dpi, self._unit)

    def close(self) -> None:
        self._page.close()


def _flatten(page: pdfium.PdfPage) -> bool:
    """Remove the icons of notes, and make what is typed into fields and annotations text of the page itself.

    Returns whether the page must be loaded again. Annotations in a layer stay as they are, since it may be off.
    """
    has_text = has_layers = False
    for index in reversed(range(min(raw.FPDFPage_GetAnnotCount(page), _MAX_ANNOTATIONS))):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind, flags = raw.FPDFAnnot_GetSubtype(annotation), raw.FPDFAnnot_GetFlags(annotation)
        has_text, has_layers = has_text or kind in _WITH_TEXT, has_layers or raw.FPDFAnnot_HasKey(annotation, b"OC")
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in _ICONS or flags & raw.FPDF_ANNOT_FLAG_NOVIEW:
            raw.FPDFPage_RemoveAnnot(page, index)
    if not has_text or has_layers or raw.FPDFPage_GetAnnotCount(page) > _MAX_ANNOTATIONS:
        return False
    page.render(1 / max(page.get_size()))  # which gives a look to the annotations that have none
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)


def _hide_watermark(page: pdfium.PdfPage) -> None:
    """Take the ink from large, pale text that runs aslant over the page, such as DRAFT."""
    colour = [ctypes.c_uint() for _ in range(4)]
    for part in islice(page.get_objects(max_depth=3), _MAX_OBJECTS):
        if part.type == raw.FPDF_PAGEOBJ_TEXT and raw.FPDFPageObj_GetFillColor(part, *colour):
            red, green, blue, alpha = (own.value / 255 for own in colour)
            if alpha * (1 - (red + green + blue) / 3) < _PALE:
                matrix = part.get_matrix()
                matrix = matrix.multiply(part.container.get_matrix()) if part.container else matrix
                scale = math.hypot(matrix.a, matrix.b)
                if min(abs(matrix.a), abs(matrix.b)) > 0.25 * scale and scale * part.get_font_size() > _LARGE:
                    raw.FPDFTextObj_SetTextRenderMode(part, raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _draw(page: pdfium.PdfPage, dpi: float, unit: float, region: list[float] | None = None) -> _Reply:
    width, height = (unit * side for side in page.get_size())
    left, top, right, bottom = region or (0, 0, width, height)
    right, bottom = min(right, width), min(bottom, height)
    if right - left < 1 or bottom - top < 1:
        raise _RefusedError(f"the region lies outside the page, which is {width:.0f} × {height:.0f} points")
    sides = right - left, bottom - top
    scale = min(dpi / 72, (_MAX_PIXELS / math.prod(sides)) ** 0.5, _MAX_SIDE / max(sides))
    bitmap = page.render(
        scale * unit, crop=[cut / unit for cut in (left, height - bottom, width - right, top)], rev_byteorder=True
    )
    reply = {"pixels": (bitmap.width, bitmap.height), "points": (width, height), "dpi": 72 * scale}
    return reply | {"layout": (bitmap.mode, bitmap.stride)}, memoryview(bitmap.buffer).cast("B")


def _resolution(page: pdfium.PdfPage, unit: float) -> float:
    """The dpi to draw a page at. A scan takes its own, so that it is neither blurred nor made larger for nothing."""
    scans = []
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        if (area := (right - left) * (top - bottom)) > 0.7 * math.prod(page.get_size()):
            scans.append(72 * math.sqrt(math.prod(image.get_px_size()) / area) / unit)
    if not scans:
        return _PAGE_DPI
    # Some programs make a page of one point for each pixel. There the limit on pixels takes over.
    return min(max(scans), _SCAN_DPI[1]) if max(page.get_size()) > 1200 else sorted([max(scans), *_SCAN_DPI])[1]


def _to_pixels(page: pdfium.PdfPage, width: int, height: int) -> pdfium.PdfMatrix:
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


def _text_layer(
    page: pdfium.PdfPage, to_pixels: pdfium.PdfMatrix, width: int, height: int, texts: dict[int, tuple[Any, int]]
) -> dict[str, Any]:
    """The characters and the level rules of a page, in pixels and in the order that they are drawn; and the fonts."""
    text = page.get_textpage()
    handle = text.raw
    order: dict[bytes, int] = {}
    marks = list(_rules(page.raw, to_pixels, order, texts, 3 * width / page.get_width()))
    fonts: dict[_Font, int] = {}
    styles: dict[bytes, tuple[float, int, bool, bool]] = {}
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
        box = _on_box(to_pixels, left.value, bottom.value, right.value, top.value)
        origin = to_pixels.on_point(x.value, y.value)
        advance = _on_box(to_pixels, loose.left, loose.bottom, loose.right, loose.top)[2] - origin[0]
        marks.append(
            (order.get(owner, 0), box, code, is_mapped, *origin, advance, *styles[owner], spaced, order.get(owner, -1))
        )
        spaced = False
    marks.sort(key=lambda mark: mark[0])
    shown = [mark[1:] for mark in marks if min(*mark[1][2:], width - mark[1][0], height - mark[1][1]) > 0]
    return {"marks": shown, "fonts": [font[:3] for font in fonts]}


def _links(page: pdfium.PdfPage) -> Iterator[tuple[list[float], str]]:
    """Yield the box and the address of each link that leads out of the document."""
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    address = ctypes.create_string_buffer(_LONGEST_ADDRESS)
    while position.value < _MAX_ANNOTATIONS and raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        length = raw.FPDFAction_GetURIPath(page.pdf, raw.FPDFLink_GetAction(link), address, len(address))
        if 1 < length <= len(address) and raw.FPDFLink_GetAnnotRect(link, box):
            yield [box.left, box.bottom, box.right, box.top], address.value.decode(errors="replace")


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
    edges, own = [ctypes.c_float() for _ in range(4)], raw.FS_MATRIX()
    for index in range(min(count(parent), _MAX_OBJECTS - len(order))):
        part = get(parent, index)
        order[bytes(part)], kind = len(order), raw.FPDFPageObj_GetType(part)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH and raw.FPDFPageObj_GetMatrix(part, own):
            yield from _rules(part, pdfium.PdfMatrix.from_raw(own).multiply(matrix), order, texts, thickest, depth + 1)
        elif kind == raw.FPDF_PAGEOBJ_TEXT:
            texts[len(order) - 1] = part, raw.FPDFTextObj_GetTextRenderMode(part)
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE) and raw.FPDFPageObj_GetBounds(part, *edges):
            box = _on_box(matrix, *(edge.value for edge in edges))
            if box[3] - box[1] < min(thickest, (box[2] - box[0]) / 2):
                yield len(order) - 1, box


def _on_box(matrix: pdfium.PdfMatrix, left: float, bottom: float, right: float, top: float) -> list[float]:
    (x0, y0), (x1, y1) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    return [min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)]


def _style(
    text: Any, index: int, to_pixels: pdfium.PdfMatrix, fonts: dict[_Font, int]
) -> tuple[float, int, bool, bool]:
    """A character's size and the index of its font, which is added to `fonts`; whether it is upright, and hidden."""
    name, flags, matrix = ctypes.create_string_buffer(256), ctypes.c_int(), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(text, index, name, len(name), flags)
    raw.FPDFText_GetMatrix(text, index, matrix)
    a, b, c, d, _, _ = pdfium.PdfMatrix.from_raw(matrix).multiply(to_pixels).get()
    size = abs(raw.FPDFText_GetFontSize(text, index) * (a * d - b * c) / (math.hypot(a, b) or 1))
    is_italic = bool(flags.value & 64) or abs(c) > 0.15 * abs(d)
    owner = raw.FPDFText_GetTextObject(text, index)
    mode, handle = (
        raw.FPDFTextObj_GetTextRenderMode(owner),
        b"" if name.value else bytes(raw.FPDFTextObj_GetFont(owner)),
    )
    is_thickened = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE  # as Word makes a font bold that has no bold
    font = fonts.setdefault((name.value.decode(errors="replace"), is_thickened, is_italic, handle), len(fonts))
    return size, font, a > 10 * abs(b), mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE


class _Session:
    """Has a method for each kind of request."""

    def __init__(self) -> None:
        self._source: bytes | str = b""
        self._document: Any = None
        self._sheet: Any = None
        self._served = 0

    def open(self, path: str | None, data: bytes) -> _Reply:
        for opened in filter(lambda part: part is not None, (self._sheet, self._document)):
            opened.close()
        self._source, self._sheet, self._document, self._served = path or data, None, None, 0
        self._document = _opened(self._source)
        return {"pages": len(self._document)}, b""

    def place(self, number: int | None, region: list[float] | None, preview: bool) -> _Reply:
        return _place(self._document, number, region, preview)

    def page(self, number: int) -> _Reply:
        if self._sheet is not None:
            self._sheet.close()
        self._served += 1
        if not self._served % _REOPEN_AFTER:
            self._document.close()
            self._document = _opened(self._source)
        self._sheet = None
        self._sheet = _Sheet(self._document, number)
        return self._sheet.read()

    def redraw(self, shown: list[int]) -> _Reply:
        return self._sheet.redraw(shown)


def main() -> None:
    session = _Session()
    for line in sys.stdin.buffer:
        request = json.loads(line)
        action, data = request.pop("do"), sys.stdin.buffer.read(request.pop("bytes"))
        try:
            reply, pixels = (
                session.open(request["path"], data) if action == "open" else getattr(session, action)(**request)
            )
        except _RefusedError as error:
            reply, pixels = {"error": str(error)}, b""
        except pdfium.PdfiumError as error:
            reply, pixels = {"error": f"the PDF cannot be drawn ({error})"}, b""
        sys.stdout.buffer.write(json.dumps(reply | {"bytes": len(pixels)}).encode() + b"\n")
        sys.stdout.buffer.write(pixels)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
