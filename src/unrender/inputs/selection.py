"""Where in a file the formula is: a page, and a region of it."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

from PIL import Image

from unrender.errors import UnrenderError


class Selection(NamedTuple):
    page: int | None = None  # from 1
    region: tuple[float, ...] | None = None  # left, top, right, bottom: in a picture's pixels or a PDF's points

    @classmethod
    def checked(cls, page: object, region: Sequence[float] | str | None) -> "Selection":
        if page is not None and not (isinstance(page, Integral) and 1 <= int(page) < 2**31):
            raise UnrenderError("page must be a whole number from 1")
        return cls(None if page is None else int(page), None if region is None else _box(region))

    def cut(self, image: Image.Image) -> Image.Image:
        if self.page not in (None, 1):
            raise UnrenderError(f"there is no page {self.page}: only a PDF or a TIFF file has pages")
        if not self.region:
            return image
        left, top, right, bottom = self.region
        if left >= image.width or top >= image.height:
            raise UnrenderError(f"the region lies outside the picture, which is {image.width} × {image.height} pixels")
        return image.crop(
            (int(left), int(top), min(math.ceil(right), image.width), min(math.ceil(bottom), image.height))
        )


WHOLE = Selection()


def _box(region: Sequence[float] | str) -> tuple[float, ...]:
    try:
        left, top, right, bottom = map(float, region.split(",") if isinstance(region, str) else region)
        if 0 <= left < right < math.inf and 0 <= top < bottom < math.inf:
            return left, top, right, bottom
    except (TypeError, ValueError, OverflowError):
        pass
    raise UnrenderError(
        "region must be four numbers, LEFT,TOP,RIGHT,BOTTOM, with 0 ≤ LEFT < RIGHT and 0 ≤ TOP < BOTTOM"
    )
