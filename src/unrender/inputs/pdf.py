"""Draw a place in a PDF, with pdfium."""

import json
from typing import NamedTuple

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.selection import Selection
from unrender.inputs.worker import run_worker


class RenderedPage(NamedTuple):
    image: Image.Image
    pages: int
    size: tuple[float, float]  # of the page, in points


def render_page(data: bytes, selection: Selection, preview: bool = False) -> RenderedPage:
    """For reading or, with `preview`, smaller and whole for a person."""
    header, _, pixels = run_worker("PDF", data, *selection, preview).partition(b"\n")
    reply = json.loads(header)
    if "error" in reply:
        raise UnrenderError(reply["error"])
    return RenderedPage(
        Image.frombytes(reply["mode"], tuple(reply["pixels"]), pixels), reply["pages"], tuple(reply["points"])
    )
