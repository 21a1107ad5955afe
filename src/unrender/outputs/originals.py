"""The pictures behind results, for a file that shows them and for the hint that one holds prose."""

import os
from collections import deque
from collections.abc import Sequence

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture, open_opaque
from unrender.inputs.selection import Selection


class Originals:
    """A file is opened a second time. What came from stdin or the clipboard is held until its result arrives."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._waiting: deque[Picture] = deque()
        self._current: Picture | None = None

    def noted(self, pictures: Sequence[Picture]) -> Sequence[Picture]:
        """Pass the pictures on to the reader."""
        self._waiting.extend(pictures)
        return pictures

    def advance(self) -> None:
        """Call this for each result in turn. A folder without pictures has a result, but no picture."""
        picture = self._waiting.popleft() if self._waiting else None
        is_gone = isinstance(picture, str | os.PathLike) and not os.path.isfile(picture)  # a pipe is read only once
        self._current = None if is_gone else picture

    def image(self) -> Image.Image | None:
        """What the latest result was read from."""
        try:
            return None if self._current is None else open_opaque(self._current, self._selection)
        except UnrenderError:
            return None

    def typical_page(self) -> Image.Image | None:
        """Its chosen page or else its middle one, since the first may be a cover. May raise `UnrenderError`."""
        from unrender.inputs.pages import BadPage, Pages

        if self._current is None:
            return None
        with Pages(self._current, self._selection.page or 1) as pages:
            page = pages.load(self._selection.page or (pages.count + 1) // 2)
        return None if isinstance(page, BadPage) else page.image
