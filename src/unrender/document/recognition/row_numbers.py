"""Give each row of a display the number that stands beside it."""

from collections.abc import Mapping, Sequence

import numpy as np

from unrender.document.ink.pieces import Ink
from unrender.document.ink.region import Region
from unrender.latex.tokens import from_tokens
from unrender.latex.tree import Table


def numbers_of_rows(ink: Ink, display: Region, tokens: Sequence[str], numbers: Mapping[Region, str]) -> tuple[str, ...]:
    """One for each row, empty where it has none. Nothing, unless the numbers are several and each has its own row."""
    match from_tokens(tokens):
        case [Table(name="aligned" | "gathered", rows=rows)] if 1 < len(numbers) <= len(rows):
            if len(numbers) == len(rows):
                return tuple(numbers.values())
            middles = [(number.box[1] + number.box[3]) / 2 for number in numbers]
            beside = np.searchsorted(_between_rows(ink, display, len(rows)), middles).tolist()
            if len(found := dict(zip(beside, numbers.values(), strict=True))) == len(numbers):
                return tuple(found.get(row, "") for row in range(len(rows)))
    return ()


def _between_rows(ink: Ink, display: Region, count: int) -> list[float]:
    """The heights at which so many rows part: in the widest gaps of their ink."""
    tops, bottoms = ink.boxes[display.pieces[np.argsort(ink.boxes[display.pieces, 1])], 1::2].T
    reached = np.maximum.accumulate(bottoms)[:-1]
    return sorted(((tops[1:] + reached) / 2)[np.argsort(reached - tops[1:])[: count - 1]].tolist())
