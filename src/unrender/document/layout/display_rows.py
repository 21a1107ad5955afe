"""Cut a display into its rows, and free it of the dots that lead to its number."""

from itertools import takewhile
from operator import attrgetter

import numpy as np

from unrender.document.geometry.boxes import Indices, members, phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region

_FEWEST_PIECES = 6  # of a row that no blank sets apart
_LEADING = 1.2  # ems, at least, between the baselines of two such rows
_DOT, _BETWEEN_DOTS, _FEWEST_DOTS = 0.25, 0.3, 4  # ems, ems and a count


def rows_of(page: LabelledInk, display: Region) -> list[Indices]:
    return [row for part in _between_blanks(page, display) for row in _along_lines(page, part, display.size)]


def without_leader(page: LabelledInk, display: Region) -> Region:
    """Drop the well-spaced dots at the end of a numbered display, if they are more than an ellipsis has."""
    parts = phrases(page.ink.boxes, display.pieces, _BETWEEN_DOTS * display.size)
    sides = [np.ptp(np.reshape(page.ink.box(part), (2, 2)), axis=0).max() for part in parts]
    dots = len(list(takewhile(lambda side: side < _DOT * display.size, reversed(sides[1:]))))
    return page.region("display", np.concatenate(parts[:-dots])) if dots >= _FEWEST_DOTS else display


def _between_blanks(page: LabelledInk, display: Region) -> list[Indices]:
    """Cut at the blanks that lie between two baselines. One under a sum's limit or a numerator does not."""
    bands = phrases(page.ink.boxes[:, [1, 0, 3, 2]], display.pieces, 0)
    rows = bands[:1]
    for band in bands[1:]:
        above, below = page.region("display", rows[-1]), page.region("display", band)
        if below.baseline - above.baseline > display.size and above.baseline < below.box[1] < below.baseline:
            rows.append(band)
        else:
            rows[-1] = np.concatenate([rows[-1], band])
    return rows


def _along_lines(page: LabelledInk, pieces: Indices, em: float) -> list[Indices]:
    """Part rows that reach into each other, by the finder's lines. Those that one bracket spans stay together."""
    lines = sorted(
        (page.region("display", line) for line in members(pieces, page.lines[pieces])), key=attrgetter("baseline")
    )
    baselines: list[float] = []
    for line in lines:
        if len(line.pieces) >= _FEWEST_PIECES and (not baselines or line.baseline - baselines[-1] > _LEADING * em):
            baselines.append(line.baseline)
    tops, bottoms = page.ink.boxes[pieces][:, 1::2, None].transpose(1, 0, 2)
    if len(baselines) < 2 or (((tops < baselines) & (bottoms > np.subtract(baselines, em / 2))).sum(1) > 1).any():
        return [pieces]
    nearest = [np.full(len(line.pieces), np.abs(np.subtract(baselines, line.baseline)).argmin()) for line in lines]
    return members(np.concatenate([line.pieces for line in lines]), np.concatenate(nearest))
