"""The pictures behind results, for a document that shows them."""

import os
from collections import deque
from collections.abc import Iterable, Iterator

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture, open_opaque
from unrender.inputs.selection import Selection
from unrender.outputs.records import Record


class Originals:
    """A file is opened a second time. What came from stdin or the clipboard is held until its result arrives."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._waiting: deque[Picture] = deque()

    def noted(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        """Pass the pictures on to the reader."""
        for picture in pictures:
            self._waiting.append(picture)
            yield picture

    def image_of(self, record: Record) -> Image.Image | None:
        """Call this for each record in turn. A folder without pictures has a record, but no picture."""
        picture = self._waiting.popleft() if self._waiting else None
        if picture is None or (isinstance(picture, str | os.PathLike) and not os.path.isfile(picture)):
            return None  # a pipe cannot be read twice
        try:
            return open_opaque(picture, self._selection)
        except UnrenderError:
            return None
