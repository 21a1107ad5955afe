"""Tell whether a picture plainly holds prose, so that one who took it for a formula can be told."""

import numpy as np
from PIL import Image

from unrender.document.geometry.boxes import members, phrases
from unrender.document.ink.finder import label
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind, find_ink
from unrender.preprocess.lighting import evenly_lit
from unrender.preprocess.ops import reduced

_MOST_PIXELS, _MOST_PIECES = 3_000_000, 8000  # more pixels are reduced; more pieces are noise
_FEWEST_PIECES, _FEWEST_LETTERS = 25, 60
_SURE = 0.9
_SPACE = 0.25  # ems, at least, between two words


def holds_prose(image: Image.Image, letters: int = _FEWEST_LETTERS) -> bool:
    """Whether the finder sees so many letters, in words, outside any formula. It reads nothing."""
    grey = reduced(image.convert("L"), _MOST_PIXELS)
    ink = find_ink(np.asarray(evenly_lit(grey)))
    if not _FEWEST_PIECES <= len(ink) <= _MOST_PIECES:
        return False
    page = LabelledInk(ink, label(ink))
    prose = np.flatnonzero(page.labels.chances[:, [Kind.PROSE, Kind.HEADING]].sum(1) > _SURE)
    words = [word for line in members(prose, page.lines[prose]) for word in phrases(ink.boxes, line, _SPACE * page.em)]
    return sum(len(word) for word in words if len(word) > 2) >= letters
