"""PDF pages → grey pixels, black ink on white."""

from collections.abc import Iterator, Sequence

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from unrender.preprocess.ops import Pixels, bounds
from unrender.render.tex import Typeset, typeset

MEASURE_DPI = 200
_MAX_AREA = 400_000  # of a page, in square points


def pages(result: Typeset) -> Iterator[tuple[int, pdfium.PdfPage]]:
    """Yield each compiled formula's index and page. A page is valid until the next is asked for."""
    for document in result.documents:
        with pdfium.PdfDocument(document.data) as pdf:
            for index, number in document.pages.items():
                page = pdf[number]
                yield index, page
                page.close()


def small_pages(result: Typeset) -> Iterator[tuple[int, pdfium.PdfPage]]:
    """Yield the pages that are small enough to draw at any usual size."""
    return ((index, page) for index, page in pages(result) if page.get_width() * page.get_height() <= _MAX_AREA)


def rasterise(page: pdfium.PdfPage, dpi: float, offset: tuple[float, float] = (0, 0)) -> Pixels:
    """Draw a page at exactly `dpi`, moved right and down by `offset` pixels."""
    scale = dpi / 72
    width, height = (max(int(side * scale) + 2, 1) for side in page.get_size())
    pixels = np.full((height, width), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, pixels.ctypes.data, width)
    matrix, clip = raw.FS_MATRIX(scale, 0, 0, scale, *offset), raw.FS_RECTF(0, 0, width, height)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, clip, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def render(formulas: Sequence[str], dpi: float = MEASURE_DPI, font: str = "cm") -> list[Pixels | None]:
    """Typeset, rasterise and crop each formula; None where it does not compile."""
    pictures: list[Pixels | None] = [None] * len(formulas)
    for index, page in pages(typeset(formulas, font=font)):
        pixels = rasterise(page, dpi)
        pictures[index] = pixels[bounds(pixels < 255)].copy()
    return pictures


def as_in_paper(pixels: Pixels) -> Pixels:
    """Pad a cropped 200 dpi picture by 8 pixels and halve it, as the paper does for its model."""
    padded = np.pad(pixels, [(8, 8 + side % 2) for side in pixels.shape], constant_values=255)
    image = Image.fromarray(padded)
    return np.asarray(image.resize((image.width // 2, image.height // 2), Image.Resampling.LANCZOS))
