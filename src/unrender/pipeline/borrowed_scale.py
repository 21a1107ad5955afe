"""Read with a network that knows one size of type, as the paper's do. Another network finds the size for it."""

from PIL import Image

from unrender.pipeline.budget import IsCancelled, never
from unrender.pipeline.recognizer import Reading, Recognizer
from unrender.pipeline.rescale import rescale
from unrender.preprocess.background import remove_background
from unrender.runtime.backend import Backend

_SAME_SIZE = 0.1  # type that is so near the network's own size is read as it is, since resampling blurs it


class BorrowedScale(Recognizer):
    def __init__(self, backend: Backend, beam: int | None, measurer: Recognizer) -> None:
        super().__init__(backend, beam)
        self._measurer = measurer

    def first_reading(self, image: Image.Image, is_cancelled: IsCancelled = never) -> Reading:
        context = self._measurer.context(is_cancelled)
        measured = rescale(context.backend, context.budget, remove_background(image).pixels)
        if abs(measured.scale / measured.zoom - 1) < _SAME_SIZE:
            return super().first_reading(image, is_cancelled)
        return self.read_clean(measured.pixels, measured.em, is_cancelled)
