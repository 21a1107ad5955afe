"""The picture of a request to Mathpix, and places in it."""

import base64
import binascii
import contextlib
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from PIL import ExifTags, Image

from unrender.document.model.box import Box
from unrender.errors import UnrenderError
from unrender.inputs.image import DAMAGE, Picture, is_pdf, open_image, open_opaque
from unrender.inputs.pdf import render_page
from unrender.inputs.selection import Selection
from unrender.server.errors import RefusalError
from unrender.server.mathpix.options import Options
from unrender.server.uploads import page_count


class Opened(NamedTuple):
    """Mathpix ignores EXIF, so sizes and boxes are in pixels as stored."""

    formula: Image.Image  # the region, upright
    prose: Picture  # the same with its transparent margin, or a PDF with its text layer
    size: tuple[float, float]  # of the whole picture
    region: Box
    orientation: int = 1


def _decoded(src: str | None) -> bytes:
    if not src:
        raise RefusalError(400, "give a picture as src or as file", "image_missing")
    kind, _, data = src.strip().partition(",")
    if not kind.lower().startswith("data:"):
        raise RefusalError(400, "this server fetches nothing; give src as a data URI", "image_download_error")
    try:
        return base64.b64decode(unquote(data) + "==")
    except (binascii.Error, ValueError) as error:
        raise RefusalError(400, "src is not valid base64", "image_decode_error") from error


def open_picture(picture: bytes | None, options: Options) -> Opened:
    box = options.region
    region = (box.top_left_x, box.top_left_y, box.top_left_x + box.width, box.top_left_y + box.height) if box else None
    with refused_as("opts_value_out_of_range"):
        selection = Selection.checked(None, region)
    data = _decoded(options.src) if picture is None else picture
    with refused_as("image_decode_error"):
        if (count := page_count(data)) > 1:
            raise UnrenderError(f"the file has {count} pages, and this route reads one picture; send it to /v3/pdf")
        if is_pdf(data):
            page = render_page(data, selection)
            return Opened(page.image, page.image if region else data, page.size, _within(region, page.size))
        stored = open_image(data, upright=False)
        part, orientation = selection.cut(stored), 1
        with contextlib.suppress(*DAMAGE):
            orientation = stored.getexif().get(ExifTags.Base.Orientation, 1)
        return Opened(open_opaque(part), part, stored.size, _within(region, stored.size), orientation)


def _within(region: Box | None, size: tuple[float, float]) -> Box:
    left, top, right, bottom = region or (0, 0, *size)
    return left, top, min(right, size[0]), min(bottom, size[1])


def as_stored(box: Box, upright: tuple[float, float], opened: Opened) -> Box:
    """Find a box of the region, as that was read, in the whole picture."""
    across, down = ([box[axis] / upright[axis], box[axis + 2] / upright[axis]] for axis in (0, 1))
    if opened.orientation in (5, 6, 7, 8):
        across, down = down, across
    left, top, right, bottom = opened.region
    left, right = (right, left) if opened.orientation in (2, 3, 7, 8) else (left, right)
    top, bottom = (bottom, top) if opened.orientation in (3, 4, 6, 7) else (top, bottom)
    x, y = sorted(left + s * (right - left) for s in across), sorted(top + s * (bottom - top) for s in down)
    return x[0], y[0], x[1], y[1]


@contextlib.contextmanager
def refused_as(mathpix_id: str) -> Iterator[None]:
    try:
        yield
    except UnrenderError as error:
        raise RefusalError(422, str(error), mathpix_id) from error
