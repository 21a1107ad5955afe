"""Draw a place in a PDF, or its pages with their glyphs, with pdfium."""

from contextlib import closing
from typing import Any, NamedTuple

from PIL import Image

from unrender.inputs.page import Page
from unrender.inputs.pdf_glyphs import glyphs_of
from unrender.inputs.pdf_repeats import without_repeats
from unrender.inputs.pdf_visibility import with_hidden_marked
from unrender.inputs.selection import Selection
from unrender.inputs.worker import IdleWorkers, Worker


class RenderedPage(NamedTuple):
    image: Image.Image
    pages: int
    size: tuple[float, float]  # of the page, in points


class Pdf:
    """A PDF, given as bytes or a path, held open in a worker. A page that ends the worker costs only itself.

    With `idle`, it takes its worker from there if one waits, and leaves it there when it is closed.
    """

    def __init__(self, source: bytes | str, idle: IdleWorkers | None = None) -> None:
        self._source, self._idle = source, idle
        self.count = self._open()

    def load(self, number: int) -> Page:
        if not self._worker.is_open:
            self._worker.close()
            self._open()
        reply, image = self.draw({"do": "page", "number": number})
        glyphs = with_hidden_marked(
            glyphs_of(reply), image, lambda shown: self.draw({"do": "redraw", "shown": shown})[1]
        )
        return Page(number, image, image.width / reply["points"][0], reply["dpi"], without_repeats(glyphs))

    def draw(self, request: dict[str, object]) -> tuple[dict[str, Any], Image.Image]:
        reply, pixels = self._worker.ask(request)
        return reply, Image.frombytes("RGB", tuple(reply["pixels"]), pixels, "raw", *reply["layout"])

    def close(self) -> None:
        if not (self._idle and self._idle.keep(self._worker)):
            self._worker.close()

    def _open(self) -> int:
        path, data = (self._source, b"") if isinstance(self._source, str) else (None, self._source)
        self._worker = (self._idle and self._idle.take()) or Worker("PDF")
        try:
            return self._worker.ask({"do": "open", "path": path}, data)[0]["pages"]
        except BaseException:
            self._worker.close()
            raise


def render_page(data: bytes, selection: Selection, preview: bool = False) -> RenderedPage:
    """For reading or, with `preview`, smaller and whole for a person."""
    with closing(Pdf(data)) as pdf:
        reply, image = pdf.draw(
            {"do": "place", "number": selection.page, "region": selection.region, "preview": preview}
        )
    return RenderedPage(image, pdf.count, tuple(reply["points"]))
