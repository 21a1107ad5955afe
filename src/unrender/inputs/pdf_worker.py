"""The process behind `pdf.render_page`: a PDF on stdin; a line of JSON, then pixels, on stdout.

It is run as a script and imports nothing of unrender, which would double its start-up time.
"""

import json
import math
import sys
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_DPI, _PREVIEW_DPI = 240, 144
_MAX_PIXELS = 12_000_000
_MAX_SIDE = 20_000
_LONELY = 40  # points between a page number and everything else


class _RefusedError(Exception):
    pass


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise _RefusedError("the PDF needs a password" if is_locked else "the PDF is cut off or damaged") from error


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


def _draw(data: bytes, number: int | None, region: list[float] | None, preview: bool) -> tuple[dict[str, Any], bytes]:
    document = _opened(data)
    pages = len(document)
    if number is None and pages > 1:
        raise _RefusedError(f"the PDF has {pages} pages; choose a page (--page), and a region of it (--region)")
    if (number or 1) > pages:
        raise _RefusedError(f"there is no page {number}: the PDF has {pages}")
    page = document[(number or 1) - 1]
    width, height = page.get_size()
    left, top, right, bottom = region or (0, 0, width, height)
    right, bottom = min(right, width), min(bottom, height)
    if right - left < 1 or bottom - top < 1:
        raise _RefusedError(f"the region lies outside the page, which is {width:.0f} × {height:.0f} points")
    if not (region or preview):
        _drop_page_number(page)
    sides = right - left, bottom - top
    scale = min(
        (_PREVIEW_DPI if preview else _DPI) / 72, (_MAX_PIXELS / math.prod(sides)) ** 0.5, _MAX_SIDE / max(sides)
    )
    image = page.render(scale, crop=(left, height - bottom, width - right, top)).to_pil()
    image = image.convert("RGB")
    return {"mode": image.mode, "pixels": image.size, "pages": pages, "points": (width, height)}, image.tobytes()


def main() -> None:
    try:
        reply, pixels = _draw(sys.stdin.buffer.read(), *json.loads(sys.argv[1]))
    except _RefusedError as error:
        reply, pixels = {"error": str(error)}, b""
    sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n" + pixels)


if __name__ == "__main__":
    main()
