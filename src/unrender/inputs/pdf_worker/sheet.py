"""A page as a person sees it: with what is typed into its fields, and without icons or a watermark."""

import ctypes
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .drawing import Reply, draw, resolution_of, unit_of
from .marks import MAX_OBJECTS, map_to_pixels, marks_of, on_box
from .tags import tags_of

_MAX_ANNOTATIONS, _LONGEST_ADDRESS = 2000, 4096
_PALE, _LARGE = 0.45, 20  # the most darkness of a watermark, and its least size in points
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND)
_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_STRIKEOUT)


class Sheet:
    """A page of a document, which stays open so that it can be drawn again with only some of its text."""

    def __init__(self, document: pdfium.PdfDocument, number: int) -> None:
        self._page, self._unit = document[number - 1], unit_of(document, number - 1)
        self._links = list(_links(self._page))
        if _flatten(self._page):
            self._page.close()
            self._page = document[number - 1]
        _hide_watermark(self._page)
        self._dpi = resolution_of(self._page, self._unit)
        self._texts: dict[int, tuple[Any, int]] = {}  # by its place in the order of drawing, each text and its mode

    def read(self) -> Reply:
        reply, pixels = draw(self._page, self._dpi, self._unit)
        width, height = reply["pixels"]
        to_pixels = map_to_pixels(self._page, width, height)
        reply["links"] = [(on_box(to_pixels, *box), address) for box, address in self._links]
        reply |= marks_of(self._page, to_pixels, width, height, self._texts)
        return reply | {"tags": tags_of(self._page, self._texts)}, pixels

    def redraw(self, shown: list[int]) -> Reply:
        chosen = set(shown)
        for place, (text, mode) in self._texts.items():
            raw.FPDFTextObj_SetTextRenderMode(text, mode if place in chosen else raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        return draw(self._page, self._dpi, self._unit)

    def close(self) -> None:
        self._page.close()


def _links(page: pdfium.PdfPage) -> Iterator[tuple[list[float], str]]:
    """Yield the box and the address of each link that leads out of the document."""
    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    address = ctypes.create_string_buffer(_LONGEST_ADDRESS)
    while position.value < _MAX_ANNOTATIONS and raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        length = raw.FPDFAction_GetURIPath(page.pdf, raw.FPDFLink_GetAction(link), address, len(address))
        if 1 < length <= len(address) and raw.FPDFLink_GetAnnotRect(link, box):
            yield [box.left, box.bottom, box.right, box.top], address.value.decode(errors="replace")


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
    for part in islice(page.get_objects(max_depth=3), MAX_OBJECTS):
        if part.type == raw.FPDF_PAGEOBJ_TEXT and raw.FPDFPageObj_GetFillColor(part, *colour):
            red, green, blue, alpha = (channel.value / 255 for channel in colour)
            if alpha * (1 - (red + green + blue) / 3) < _PALE:
                matrix = part.get_matrix()
                matrix = matrix.multiply(part.container.get_matrix()) if part.container else matrix
                scale = math.hypot(matrix.a, matrix.b)
                if min(abs(matrix.a), abs(matrix.b)) > 0.25 * scale and scale * part.get_font_size() > _LARGE:
                    raw.FPDFTextObj_SetTextRenderMode(part, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
