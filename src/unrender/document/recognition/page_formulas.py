"""The formulas of one page: each is read once, and has Chinese only if the page bears that out."""

from collections.abc import Callable, Hashable

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.region import Region
from unrender.document.model.content import Maths, Part
from unrender.document.recognition.formulas import FormulaReader
from unrender.document.recognition.plain import has_maths_letters, has_variables, is_plain_page
from unrender.document.recognition.prose import ProseReader
from unrender.errors import UnrenderError
from unrender.latex.languages import FOREIGN, is_cjk

_SURE_OF_CHINESE = 0.7  # the confidence of a formula that has the only Chinese of its page
_SURE, _DISPLAY = 0.8, 2  # that of one that counts as algebra; and how many a display counts for


class PageFormulas:
    """Remembers each reading, since the page may be put together twice."""

    def __init__(self, reader: FormulaReader, prose: ProseReader) -> None:
        self.reader, self._prose = reader, prose
        self._read: dict[Hashable, Maths | UnrenderError] = {}
        self._algebra: set[tuple[str, ...]] = set()  # the inline formulas that surely are

    def inline(self, pieces: Indices, size: float) -> Maths:
        maths = self._once((pieces.tobytes(), size), lambda: self.reader.read(pieces, size))
        layer = self.reader.prepared.text_layer
        if (layer and has_maths_letters(layer.within(pieces))) or (
            maths.confidence > _SURE and has_variables(maths.tokens)
        ):
            self._algebra.add(maths.tokens)
        return maths

    def is_plain(self, displays: int) -> bool:
        """Whether the page has next to no algebra, by what has been read and by its count of displays."""
        algebra, has_layer = len(self._algebra) + _DISPLAY * displays, bool(self.reader.prepared.text_layer)
        return bool(self._read) and is_plain_page(algebra, len(self.reader.page.ink), has_layer)

    def display(self, display: Region) -> Maths:
        return self._once(display.pieces.tobytes(), lambda: self.reader.read_display(display))

    def is_invented(self, part: Part) -> bool:
        """Whether it is an unsure formula with Chinese, on a page whose prose has none."""
        if not (isinstance(part, Maths) and self._prose.lacks_chinese and part.confidence < _SURE_OF_CHINESE):
            return False
        return any(map(is_cjk, "".join(part.tokens).replace(FOREIGN, "")))

    def _once(self, key: Hashable, read: Callable[[], Maths]) -> Maths:
        if key not in self._read:
            try:
                self._read[key] = read()
            except UnrenderError as error:
                self._read[key] = error
        if isinstance(found := self._read[key], UnrenderError):
            raise found
        if self.is_invented(found):
            raise UnrenderError("it is not legible as a formula")
        return found
