"""Tell whether what was to be read as one formula is prose, at no cost to an ordinary formula."""

import re
from collections.abc import Callable

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.image import is_written
from unrender.pipeline.confidence import LOW

_WORD = re.compile(r"(?<![\\A-Za-z])(?<!\\begin\{)(?<!\\end\{)[A-Za-z]{3,}")
_WORDY = 3
# A fraction of words may have 50 letters that look like prose, but it is read well. Beside a hopeless answer, few do.
_HOPELESS, _FEW_LETTERS = 0.2, 12


def is_prose(latex: str | None, confidence: float | None, image: Callable[[], Image.Image | None]) -> bool:
    """The image is opened and looked at only if there is no answer, a doubtful one, or one with several words."""
    if latex and (confidence or 0) >= LOW and len(_WORD.findall(latex)) < _WORDY:
        return False
    try:
        if (opened := image()) is None or is_written(opened):
            return False
        from unrender.document.ink.prose import holds_prose

        return holds_prose(opened, _FEW_LETTERS) if (confidence or 0) < _HOPELESS else holds_prose(opened)
    except UnrenderError:
        return False
