"""Grey pixels → ink, as the network takes it. Training and reading share this."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from unrender.errors import UnrenderError
from unrender.preprocess.ops import Pixels, bounds, mapped

Ink = NDArray[np.float32]  # 0 for paper, 1 for the darkest ink

CELL_PX = 8  # pixels on each side of a cell of the grid
BLOCK = 4  # cells on each side of the paper's coarse cell
_MIN_CONTRAST = 24
FLOOR = 0.12  # fainter ink is noise, or the ringing of JPEG or of a resampling filter
INKED = 215  # on a clean image, what is darker is surely ink
_MARGIN = 2


def ink_levels(grey: Pixels, paper: int) -> Pixels:
    """Map each grey level to its ink from 0 to 255. Ink lies on the side of `paper` that reaches further."""
    darker, lighter = paper - int(grey.min()), int(grey.max()) - paper
    if max(darker, lighter) < _MIN_CONTRAST:
        raise UnrenderError("the picture is blank")
    return _ramp(paper, darker if darker >= lighter else -lighter)


@lru_cache
def _ramp(paper: int, contrast: int) -> Pixels:
    levels = (paper - np.arange(256)) / contrast
    ramp = np.where(levels < FLOOR, 0, np.minimum(levels, 1) * 255).round().astype(np.uint8)
    ramp.flags.writeable = False
    return ramp


def inked_cells_by_row(ink: Ink) -> NDArray[np.intp]:
    columns = ink.reshape(-1, CELL_PX, ink.shape[1]).max(1) > 0
    return (columns.view(f"u{CELL_PX}") > 0).sum(1)  # a cell's columns, as the bytes of one number


def inked_cells(ink: Ink) -> int:
    return int(inked_cells_by_row(ink).sum())


def prepare(grey: Pixels, paper: int) -> tuple[Ink, tuple[int, int]]:
    """Crop to the ink and pad to whole cells. Also returns where the result's corner lies in `grey`."""
    ink = mapped(grey, ink_levels(grey, paper))
    rows, columns = bounds(ink)
    ink = ink[rows, columns]
    padded = np.zeros([-(-(side + _MARGIN) // CELL_PX) * CELL_PX for side in ink.shape], np.float32)
    padded[_MARGIN : _MARGIN + ink.shape[0], _MARGIN : _MARGIN + ink.shape[1]] = ink / np.float32(255)
    return padded, (rows.start - _MARGIN, columns.start - _MARGIN)
