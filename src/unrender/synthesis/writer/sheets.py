"""Have LibreOffice lay out a random document, and read each line's label from its colour."""

import ctypes
import random
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from unrender.render.office import NAMESPACES, as_pdf
from unrender.synthesis.web.labels import Part, Sheet
from unrender.synthesis.web.material import Material
from unrender.synthesis.writer.body import Body
from unrender.synthesis.writer.script import Script, element, number_in

_FONTS = ("Liberation Serif", "Liberation Sans", "Carlito") * 3 + ("Caladea", "DejaVu Sans", "Noto Sans")
_PAPERS = ((612, 792), (595, 842)) * 4 + ((792, 612), (842, 595))
_GUTTER = 24  # points


def writer_sheets(rng: random.Random, material: Material, blocks: int) -> list[Sheet]:
    """List the pages of a document of about so many paragraphs, lists and tables."""
    text, parts = _document(rng, material, blocks)
    pdf = as_pdf(text.encode(), "fodt")
    with pdfium.PdfDocument(pdf) as pages:
        return [Sheet(pdf, number, list(_parts_on(page, parts)), "writer") for number, page in enumerate(pages, 1)]


def _document(rng: random.Random, material: Material, blocks: int) -> tuple[str, list[Part]]:
    (width, height), margin = rng.choice(_PAPERS), rng.choice((36, 54, 72, 72, 90))
    script = Script(rng, material, width - 2 * margin, rng.choice((9, 10, 10, 11, 11, 12, 12)))
    body, columns = Body(script), rng.choice((1, 1, 1, 1, 2))
    strips = {name: body.strip(name == "header") for name in ("header", "footer") if rng.random() < 0.7}
    script.width = (script.width - (columns - 1) * _GUTTER) / columns
    text = element("office:text", inside=body.write(blocks))
    paper = {"fo:page-width": f"{width}pt", "fo:page-height": f"{height}pt", "fo:margin": f"{margin}pt"}
    paper |= {f"fo:margin-{side}": "36pt" for side, name in (("top", "header"), ("bottom", "footer")) if name in strips}
    layout = element("style:columns", {"fo:column-count": str(columns), "fo:column-gap": f"{_GUTTER}pt"})
    layout = element("style:page-layout-properties", paper, layout)
    for name, side in (("header", "bottom"), ("footer", "top")):
        gap = element("style:header-footer-properties", {f"fo:margin-{side}": f"{rng.uniform(2, 24):.0f}pt"})
        layout += element(f"style:{name}-style", inside=gap)
    master = "".join(element(f"style:{name}", inside=inside) for name, inside in strips.items())
    master = element("style:master-page", {"style:name": "Standard", "style:page-layout-name": "paper"}, master)
    font = element("style:text-properties", {"fo:font-family": rng.choice(_FONTS), "fo:font-size": f"{script.size}pt"})
    styles = "".join(script.styles) + element("style:page-layout", {"style:name": "paper"}, layout)
    sections = {
        "styles": element("style:default-style", {"style:family": "paragraph"}, font),
        "automatic-styles": styles,
        "master-styles": master,
        "body": text,
    }
    root = NAMESPACES | {"office:version": "1.2", "office:mimetype": "application/vnd.oasis.opendocument.text"}
    inside = "".join(element(f"office:{name}", inside=section) for name, section in sections.items())
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + element("office:document", root, inside), script.parts


def _parts_on(page: pdfium.PdfPage, parts: list[Part]) -> Iterator[Part]:
    colour, height = [ctypes.c_uint() for _ in range(4)], page.get_height()
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_GetFillColor(text, *colour)
        left, bottom, right, top = text.get_bounds()
        if right > left and top > bottom:
            part = parts[number_in(*(channel.value for channel in colour[:3]))]
            yield part._replace(box=(left, height - top, right, height - bottom))
