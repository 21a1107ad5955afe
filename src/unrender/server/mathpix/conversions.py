"""A document in the formats of Mathpix's `/v3/pdf`."""

from collections.abc import Iterator, Sequence
from typing import Any

from fastapi import Response
from fastapi.responses import JSONResponse

from unrender.document.model.blocks import Failure
from unrender.document.model.page import FlatBlock, PageResult
from unrender.server.downloads import download, zipped
from unrender.server.mathpix import markup
from unrender.server.mathpix.options import PdfOptions
from unrender.writers import files
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.inline import failure_of
from unrender.writers.options import Options
from unrender.writers.pictures import Link, embedded
from unrender.writers.text import delimited

FORMATS = ("mmd", "md", "docx", "html", "xlsx", "tex.zip", "mmd.zip", "md.zip", "html.zip", "lines.json")


def converted(pages: Sequence[PageResult], format: str, id: str, options: PdfOptions) -> Response:
    """A zip file holds the figures beside the text. Mathpix's other formats link to them, and ours embed them."""
    written = Options(furniture=bool(options.include_page_info))
    pages = [written.applied_to(page) for page in pages]
    if format == "lines.json":
        return JSONResponse({"pages": [_lines(page, id, options) for page in pages]})
    if format == "mmd":
        return Response(_mmd(pages, embedded, options), media_type="text/plain")
    if not format.endswith(".zip"):
        return download(None, pages, format)
    parts: dict[str, bytes] = {}
    suffix = "." + format.removesuffix(".zip")
    link = FigureFolder(id + suffix, parts.__setitem__)
    if suffix == ".mmd":
        text = _mmd(pages, link, options).encode()
    else:
        text = files.write(suffix, ((None, page) for page in pages), link)
    return zipped({id + suffix: text, **parts})


def _mmd(pages: Sequence[PageResult], link: Link, options: PdfOptions) -> str:
    parts = []
    for page in pages:
        parts += [text for _, text in _texts(page, link, options)]
        parts += [r"\pagebreak"] * bool(options.include_page_breaks)
    return "\n\n".join(parts) + "\n"


def _texts(page: PageResult, link: Link, options: PdfOptions) -> Iterator[tuple[FlatBlock, str]]:
    """Yield each block that is written, with its Markdown. Its pictures follow its text."""
    maths = delimited(*options.delimiters, bool(options.include_equation_tags))
    for block in page.blocks:
        text = (
            markup.escaped(failure_of(block.leaf)) if isinstance(block.leaf, Failure) else markup.text_of(block, maths)
        )
        if whole := "\n".join(filter(None, [text, *(f"![]({link(figure)})" for figure in block.figures)])):
            yield block, whole


def _lines(page: PageResult, id: str, options: PdfOptions) -> dict[str, Any]:
    lines = []
    for number, (block, text) in enumerate(_texts(page, embedded, options), 1):
        left, top, right, bottom = map(round, block.box)
        region = {"top_left_x": left, "top_left_y": top, "width": right - left, "height": bottom - top}
        fields = {"text": "" if block.kind == "figure" else text, "text_display": f"\n\n{text}", "line": number}
        fields |= {"region": region, "is_printed": True, "is_handwritten": False, **markup.confidences(block.formulas)}
        lines.append(markup.line(block.kind, block.box, fields))
    size = {"page_width": round(page.size[0]), "page_height": round(page.size[1])}
    return {"image_id": f"{id}-{page.number}", "page": page.number, **size, "lines": lines}
