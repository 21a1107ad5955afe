"""Open a PDF, and draw a page or a place on it."""

import io
import math
import re
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Reply = tuple[dict[str, Any], bytes | memoryview]
_DPI, _PREVIEW_DPI, _PAGE_DPI = 240, 144, 200
_SCAN_DPI = 150, 300  # a scan is drawn at its own resolution, within these
_MAX_PIXELS = 12_000_000
_MAX_SIDE = 20_000
_SMALL_PAGE = 400  # units on its longer side; only such a page is asked whether its unit is larger than a point
_LONELY = 40  # points between a page number and everything else


class RefusedError(Exception):
    pass


def open_document(source: bytes | str) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(source)
    except OSError as error:
        raise RefusedError("the file is gone") from error
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise RefusedError("the PDF needs a password" if is_locked else "the PDF is cut off or damaged") from error
    with suppress(pdfium.PdfiumError):
        document.init_forms()  # which gives a look to the values of fields that have none
    if document.formenv:
        raw.FPDF_RemoveFormFieldHighlight(document.formenv)
    return document


def draw_place(document: pdfium.PdfDocument, number: int | None, region: list[float] | None, preview: bool) -> Reply:
    pages = len(document)
    if number is None and pages > 1:
        raise RefusedError(f"the PDF has {pages} pages; choose a page (--page), and a region of it (--region)")
    if (number or 1) > pages:
        raise RefusedError(f"there is no page {number}: the PDF has {pages}")
    page = document[(number or 1) - 1]
    if not (region or preview):
        _drop_page_number(page)
    return draw(page, _PREVIEW_DPI if preview else _DPI, unit_of(document, (number or 1) - 1), region)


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


def unit_of(document: pdfium.PdfDocument, index: int) -> float:
    """A page's `UserUnit`, in points. pdfium ignores it and cannot be asked for it, but writes it into a copy."""
    if max(document.get_page_size(index)) > _SMALL_PAGE:
        return 1.0
    with closing(pdfium.PdfDocument.new()) as copy:
        copy.import_pages(document, [index])
        copy.save(file := io.BytesIO())
    found = re.search(rb"/UserUnit\s*(\d{1,5}(?:\.\d+)?)", file.getvalue())
    return max(float(found[1]), 1.0) if found else 1.0


def draw(page: pdfium.PdfPage, dpi: float, unit: float, region: list[float] | None = None) -> Reply:
    width, height = (unit * side for side in page.get_size())
    left, top, right, bottom = region or (0, 0, width, height)
    right, bottom = min(right, width), min(bottom, height)
    if right - left < 1 or bottom - top < 1:
        raise RefusedError(f"the region lies outside the page, which is {width:.0f} × {height:.0f} points")
    sides = right - left, bottom - top
    scale = min(dpi / 72, (_MAX_PIXELS / math.prod(sides)) ** 0.5, _MAX_SIDE / max(sides))
    bitmap = page.render(
        scale * unit, crop=[cut / unit for cut in (left, height - bottom, width - right, top)], rev_byteorder=True
    )
    reply = {"pixels": (bitmap.width, bitmap.height), "points": (width, height), "dpi": 72 * scale}
    return reply | {"layout": (bitmap.mode, bitmap.stride)}, memoryview(bitmap.buffer).cast("B")


def resolution_of(page: pdfium.PdfPage, unit: float) -> float:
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
