"""Find the fractions and matrices in a table's cell, whose rows look like its lines. Lengths are in ems."""

from collections.abc import Iterator, Sequence

import numpy as np

from unrender.document.geometry.boxes import Indices, within
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.region import Region

_FLAT, _SHORTEST_BAR = 0.16, 0.3
_FROM_BAR, _OVERHANG, _SPARE = 0.6, 0.15, 0.8  # to a numerator; of that beyond the bar; and of the bar beyond both
_HIGHEST_TERM, _LOWEST_DIGIT = 1.1, 0.3  # from the bar, of a numerator's middle; and of its tallest piece
_TALL, _NARROW = 1.7, 0.3  # a matrix's bracket, and its width against its height
_LONGEST_NUMERATOR = 3  # pieces, unless they look like maths; more may be an underlined word


def with_stacks(page: LabelledInk, lines: Sequence[Region]) -> list[tuple[Region, list[Indices]]]:
    """Give a cell's lines, each with its stacks. Those that share a stack become one."""
    if not lines:
        return []
    whole, found = page.joined("text", list(lines)), [(line, list[Indices]()) for line in lines]
    for stack in list(_matrices(page, whole)) or _fractions(page, whole):
        shared = [index for index, (line, _) in enumerate(found) if np.isin(stack, line.pieces).any()]
        pieces = np.unique(np.concatenate([stack, *(found[index][0].pieces for index in shared)]))
        found[shared[0]] = page.region("text", pieces), [stack, *(old for at in shared for old in found[at][1])]
        found = [line for index, line in enumerate(found) if index not in shared[1:]]
    return found


def _matrices(page: LabelledInk, cell: Region) -> Iterator[Indices]:
    boxes = page.ink.boxes[cell.pieces]
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    is_bracket = (heights > _TALL * cell.size) & (widths < _NARROW * heights) & (widths > _FLAT * cell.size)
    if is_bracket.sum() > 1:
        _, top, _, bottom = page.ink.box(cell.pieces[is_bracket])
        yield cell.pieces[within((0, top, np.inf, bottom), boxes, _OVERHANG * cell.size)]


def _fractions(page: LabelledInk, cell: Region) -> list[Indices]:
    """The bar may have been taken for one of the table's rules, so it is sought among all the ink."""
    near = np.flatnonzero(within(cell.box, page.ink.boxes, _SPARE * cell.size))
    widths, heights = (page.ink.boxes[near, 2:] - page.ink.boxes[near, :2]).T / cell.size
    bars = near[(heights < _FLAT) & (widths > _SHORTEST_BAR)]
    return [fraction for bar in bars if (fraction := _fraction(page, cell, bar)) is not None]


def _fraction(page: LabelledInk, cell: Region, bar: int) -> Indices | None:
    """A bar has ink close above and below it, which it spans, and none beside that."""
    left, top, right, _ = page.ink.boxes[bar] / cell.size
    pieces = np.setdiff1d(cell.pieces, [bar])
    starts, tops, ends, bottoms = page.ink.boxes[pieces].T / cell.size
    is_near = (
        (ends > left - _OVERHANG) & (starts < right + _OVERHANG) & (abs((tops + bottoms) / 2 - top) < _HIGHEST_TERM)
    )
    if (is_near & ((starts < left - _OVERHANG) | (ends > right + _OVERHANG))).any():
        return None
    above, below = is_near & (bottoms <= top), is_near & (tops >= top)
    is_digit = bottoms - tops > _LOWEST_DIGIT
    if not ((above & is_digit).any() and (below & is_digit).any()) or (is_near & ~above & ~below).any():
        return None
    is_close = max(top - bottoms[above].max(), tops[below].min() - top) < _FROM_BAR
    is_spanned = right - left < ends[is_near].max() - starts[is_near].min() + _SPARE
    is_short = above.sum() <= _LONGEST_NUMERATOR or page.chance(pieces[is_near], MATHS) > 0.5
    return np.append(pieces[is_near], bar) if is_close and is_spanned and is_short else None
