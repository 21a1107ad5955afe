"""How a document's pictures are referred to, and how large they are shown."""

import base64
from collections.abc import Callable

from unrender.document.model.page import PageResult
from unrender.document.model.spans import Picture

Link = Callable[[Picture], str]  # gives a picture's path or address

_PAPER = 595  # points: the width of A4


def by_name(picture: Picture) -> str:
    return picture.name


def embedded(picture: Picture) -> str:
    return "data:image/png;base64," + base64.b64encode(picture.png).decode()


def description_of(picture: Picture) -> str:
    return "Not read" if picture.reason else "Figure"


def size_of(picture: Picture, page: PageResult, most: tuple[float, float]) -> tuple[float, float]:
    """Its width and height in points if its page were as wide as A4, but no larger than `most`."""
    width = max(picture.box[2] - picture.box[0], 1)
    across, down = (max(int.from_bytes(picture.png[at : at + 4]), 1) for at in (16, 20))  # of the PNG, with its margin
    height = width * down / across
    scale = min(_PAPER / max(page.size[0], 1), most[0] / width, most[1] / height)
    return width * scale, height * scale
