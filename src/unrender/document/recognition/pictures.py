"""Keep parts of a page as pictures."""

import hashlib
import io
from itertools import count

import numpy as np

from unrender.document.model.box import PixelBox
from unrender.document.model.content import Drawing
from unrender.document.model.spans import Picture
from unrender.document.prepare.view import View
from unrender.preprocess.ops import cropped

_MARGIN = 0.3  # ems of paper around one
_PNG_EFFORT = 3  # of 9
_DIGEST = 16  # characters


class Pictures:
    """Numbers those of one page."""

    def __init__(self, view: View, em: float) -> None:
        self._view, self._margin, self._numbers = view, round(_MARGIN * em), count(1)

    def drawing(self, box: PixelBox, reason: str | None) -> Drawing:
        picture = self.picture(box, reason)
        grey = cropped(self._view.page.image, box).convert("L")  # as it would be on a page without colour
        return Drawing(picture, digest=hashlib.sha256(grey.tobytes()).hexdigest()[:_DIGEST], place=picture.box)

    def picture(self, box: PixelBox, reason: str | None) -> Picture:
        image, page, png = self._view.page.image, self._view.original.number, io.BytesIO()
        corners = np.array(box).reshape(2, 2) + np.array([[-1], [1]]) * self._margin
        cropped(image, corners.clip(0, image.size).ravel()).save(png, "PNG", compress_level=_PNG_EFFORT)
        name = f"page-{page}-{next(self._numbers)}.png"
        return Picture(name=name, page=page, box=self._view.region(box), png=png.getvalue(), reason=reason)
