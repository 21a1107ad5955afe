"""A page as it is read, and the way back to the page as it came."""

from dataclasses import dataclass, replace
from functools import cached_property

from unrender.document.prepare.deskew import turned, turned_back
from unrender.document.prepare.dewarp import Bend
from unrender.inputs.page import Box, Page


@dataclass(frozen=True)
class View:
    """A page as it is read: turned anticlockwise by an angle in degrees, and then straightened."""

    original: Page
    angle: float = 0.0
    bend: Bend | None = None

    @cached_property
    def _turned(self) -> Page:
        return turned(self.original, self.angle) if self.angle else self.original

    @cached_property
    def page(self) -> Page:
        return replace(self._turned, image=self.bend.straightened(self._turned.image)) if self.bend else self._turned

    @property
    def size(self) -> tuple[float, float]:
        """That of the original page, in the units of `--region`."""
        return self.original.region((0, 0, *self.original.image.size))[2:]

    def region(self, box: Box) -> Box:
        """Convert a box in its pixels to the units of `--region` on the original page."""
        box = self.bend.bent_back(box) if self.bend else box
        return self.original.region(turned_back(box, self._turned, self.original, self.angle))
