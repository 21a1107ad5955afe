"""Draw what the first two stages see on a page: each piece's kind, the regions in reading order, and tables' cells."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region
from unrender.document.model.box import PixelBox, around
from unrender.document.prepare.page import PreparedPage

_BLUE, _ORANGE, _GREEN, _PURPLE, _BROWN, _TEAL, _GREY = (
    "#0072b2 #d55e00 #00874f #9a3fb5 #8c6d1f #008b9a #8a8a8a".split()
)
_INK = {
    Kind.PROSE: "#000000",
    Kind.INLINE: _BLUE,
    Kind.DISPLAY: _ORANGE,
    Kind.NUMBER: _TEAL,
    Kind.FIGURE: _BROWN,
    Kind.FURNITURE: _GREY,
    Kind.HEADING: _PURPLE,
    Kind.RULE: _GREEN,
    Kind.SPECK: "#e0005a",
}
_OUTLINES = {
    "text": _BLUE,
    "heading": _PURPLE,
    "display": _ORANGE,
    "number": _TEAL,
    "code": _TEAL,
    "remark": _BLUE,
    "table": _GREEN,
    "figure": _BROWN,
    "furniture": _GREY,
}
_LABEL, _SMALLEST_LABEL = 0.55, 11  # the size of the labels' type: in the page's ems, and in pixels
_MARGIN = 8  # around the page, in the labels' ems, so that each has room
_AIR = 2  # pixels between ink and its outline


def overlay(prepared: PreparedPage, regions: Sequence[Region]) -> Image.Image:
    """The page is shown upright and level, as it is read. A key to the colours of the ink is above it."""
    size = max(round(_LABEL * prepared.labelled.em), _SMALLEST_LABEL)
    page, margin, font = _tinted(prepared), _MARGIN * size, ImageFont.load_default(size)
    names = {f"{kind.name.lower()}   ": colour for kind, colour in _INK.items()}
    width = max(page.width + margin, round(font.getlength("".join(names)))) + margin
    canvas = Image.new("RGB", (width, page.height + margin), "white")
    canvas.paste(page, (margin, margin // 2))
    pen, left = ImageDraw.Draw(canvas), float(size)
    for name, colour in names.items():
        pen.text((left, size), name, colour, font)
        left += font.getlength(name)

    def outline(box: PixelBox, colour: str, label: str = "") -> None:
        left, top, right, bottom = np.add(box, (margin - _AIR, margin // 2 - _AIR, margin + _AIR, margin // 2 + _AIR))
        pen.rectangle((left, top, right, bottom), outline=colour, width=_AIR if label else 1)
        pen.text((left - _AIR, top), label, colour, font, anchor="ra", stroke_width=_AIR, stroke_fill="white")

    for order, region in enumerate(regions, 1):
        is_plain = region.role == "text" and not region.starts_column
        label = "furniture" if region.role == "furniture" else str(order) if is_plain else f"{region.role} {order}"
        outline(region.box, _OUTLINES[region.role], label)
        for number in region.numbers:
            outline(number.box, _OUTLINES["number"])
        for cell in (cell for row in region.cells for cell in row if cell.lines):
            outline(around(line.box for line in cell.lines), _OUTLINES["table"])
    return canvas


def _tinted(prepared: PreparedPage) -> Image.Image:
    """Draw the page's ink on white, each piece in the colour of its kind."""
    ink, labels = prepared.labelled.ink, prepared.labelled.labels
    palette = np.array([ImageColor.getrgb(_INK[kind]) for kind in Kind], np.uint8)
    colours = palette[np.append(labels.kinds, Kind.FURNITURE)][ink.owners]  # the last is for faint ink of no piece
    paper = Image.new("RGB", ink.owners.shape[::-1], "white")
    return Image.composite(Image.fromarray(colours), paper, Image.fromarray(ink.darkness))
