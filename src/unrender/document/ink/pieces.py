"""A page's ink as connected pieces, and what the finder says of each."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Floats
from unrender.document.ink.darkness import LEAST_CONTRAST, darkness_of
from unrender.document.ink.panels import without_panels
from unrender.preprocess.components import Integers, connected_components
from unrender.preprocess.ops import Mask, Pixels, min_max_filter

_FAINTEST = 44  # of 255; a hairline on a screen is little darker
_FRINGE = 5  # pixels on a side of the square around a piece's pixel in which faint ones are its own
_RIM = 2  # pixels around a banner that are neither it nor paper
_LOWEST_BANNER, _BANNERS_TO_PAGE = 8, 4  # rims; and the fewest of a head or foot that fit in the page's height
_FILLED, _EVEN, _FULL_WIDTH = 0.7, 0.7, 0.98  # a banner's least shares: of its box, in its shade, and of the page
_SAME_SHADE, _SAME_BAR = 16, 4  # greys by which a pixel may differ from its banner, or from its bar of one
_STROKES_TO_PAGE = 120  # half the widest stroke of a banner's letters goes so many times into the page's width
_EM = 1.48  # the size of type over the height of its taller letters
_TALLER = (0.55, 0.8)  # the quantiles of height between which those lie
_UPPER_QUARTILE, _HEAVIEST = 3, 3  # quarters; and no piece weighs more than so many of the height there
_SPECK, _SMALLEST_EM, _BLANK_PAGE_EM = 4, 6.0, 16.0  # pixels


class Kind(enum.IntEnum):
    PROSE = 0  # with the sentence's punctuation after an inline formula, and the cells of a table
    INLINE = 1
    DISPLAY = 2  # with the words and the punctuation that are set in the display
    NUMBER = 3  # of an equation, with its brackets
    FIGURE = 4  # with its labels, but not its caption
    FURNITURE = 5  # running heads, page numbers, stamps in the margin
    HEADING = 6  # on a line of its own; its maths is INLINE
    RULE = 7  # a table's lines, a frame, the line above footnotes
    SPECK = 8


@dataclass(frozen=True)
class Ink:
    """A page, cut into connected pieces: mostly a glyph each, or the dot of one, or a few that touch."""

    darkness: Pixels  # 0 for paper of any shade, up to 255
    owners: Integers  # for each pixel, the index of its piece, or -1
    boxes: Integers  # (pieces, 4): left, top, right, bottom, of which the last two lie outside
    areas: Integers  # in pixels
    em: float  # the size of the page's type in pixels, roughly, by the heights of its pieces
    bars: tuple[int, ...] = ()  # the pieces that black out some text
    dotted: tuple[int, ...] = ()  # those that are a whole line of dots or dashes

    def __len__(self) -> int:
        return len(self.boxes)

    def box(self, pieces: NDArray[np.integer]) -> tuple[int, int, int, int]:
        """Find the box around some pieces."""
        boxes = self.boxes[pieces]
        return *boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist()

    def mask_of(self, piece: int) -> Mask:
        """Mark a piece's pixels in its box."""
        left, top, right, bottom = self.boxes[piece].tolist()
        return np.asarray(self.owners[top:bottom, left:right] == piece)

    def cut_out(self, pieces: NDArray[np.integer], margin: int = 4) -> Pixels:
        """Draw some pieces alone, black on white, with the faint pixels around them that belong to no piece."""
        left, top, right, bottom = self.box(pieces)
        window = np.s_[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2]
        owners, chosen = self.owners[window], np.zeros(len(self) + 1, np.uint8)
        chosen[pieces] = 1
        wanted = chosen[owners]
        others = (owners >= 0).view(np.uint8) - wanted
        near = min_max_filter(wanted, _FRINGE, np.maximum) > min_max_filter(others, 3, np.maximum)
        rim = min_max_filter(wanted, 3, np.maximum) > others
        return np.pad(255 - self.darkness[window] * (near | rim), margin, constant_values=255)


@dataclass(frozen=True)
class Labels:
    """What the finder says of each piece, and of pairs of pieces that lie near each other."""

    chances: Floats  # (pieces, kinds)
    sizes: Floats  # of the type of the piece's line, in pixels to the em; a script has its line's size
    baselines: Floats  # the row on which its line stands; in a display, that of its row of the display
    bold: Floats  # the chance that it is bold prose
    italic: Floats
    in_table: Floats
    pairs: Integers  # (pairs, 2)
    same_line: Floats  # for each pair: one line of one column, with its scripts and fractions
    same_formula: Floats  # both are maths, and of one formula; a display of many rows is one

    @property
    def kinds(self) -> NDArray[np.intp]:
        return self.chances.argmax(1)


def find_ink(pixels: Pixels) -> Ink:
    """Cut a grey page into its pieces of ink. The paper may be of any shade, and darker than the ink."""
    ink = cut_ink(darkness_of(pixels))
    if (cleared := without_panels(pixels, ink.em)) is not pixels:
        ink = cut_ink(darkness_of(cleared))
    if not (banners := list(_banners(ink))):
        return ink
    darkness = ink.darkness.copy()
    for window, shade in banners:
        darkness[window] = 0
        inside = darkness[window][_RIM:-_RIM, _RIM:-_RIM]
        lightness = shade - np.minimum(ink.darkness[window][_RIM:-_RIM, _RIM:-_RIM], shade)
        inside[:] = lightness * (255 / shade.clip(LEAST_CONTRAST))
    return cut_ink(darkness)


def _banners(ink: Ink) -> Iterator[tuple[tuple[slice, slice], Pixels]]:
    """Yield each dark rectangle with light letters on it, such as a slide's title, and its darkness behind them.

    It is even, or it lies across the page's head or foot, where it may have several bars and shades.
    """
    widths, heights = (ink.boxes[:, 2:] - ink.boxes[:, :2]).T
    is_large = (heights > _LOWEST_BANNER * _RIM) & (widths > 2 * heights)
    for left, top, right, bottom in ink.boxes[is_large & (ink.areas > _FILLED * widths * heights)].tolist():
        inside = ink.darkness[top + _RIM : bottom - _RIM, left + _RIM : right - _RIM]
        shade, (height, width) = np.median(inside, keepdims=True).astype(np.uint8), ink.darkness.shape
        is_even = np.mean(np.abs(inside.astype(np.int16) - shade) < _SAME_SHADE) > _EVEN
        spans_edge = right - left > _FULL_WIDTH * width and (top == 0 or bottom == height)
        if spans_edge and bottom - top < height / _BANNERS_TO_PAGE:
            stroke = width // _STROKES_TO_PAGE * 2 + 1
            shade = min_max_filter(min_max_filter(inside, stroke, np.maximum), stroke, np.minimum)
            is_even = np.mean(shade - inside < _SAME_BAR) > _EVEN
        if is_even and len(connected_components(inside < shade // 2)[1]) > 2:
            yield np.s_[top:bottom, left:right], shade


def cut_ink(darkness: Pixels) -> Ink:
    # Against the darkest pixel nearby, so that a faint hairline stays whole and heavy letters stay apart.
    nearby = min_max_filter(darkness, 3, np.maximum)
    marked = (darkness > _FAINTEST) & (darkness > (nearby >> 1) - (nearby >> 4))
    owners, boxes, areas = connected_components(marked)
    return Ink(darkness, owners, boxes, areas, type_size(boxes))


def type_size(boxes: Integers) -> float:
    """Estimate the size of the type from the heights of the pieces, among which specks and figures count little."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    if not len(heights):
        return _BLANK_PAGE_EM
    heights = np.sort(np.maximum(heights, np.minimum(widths, _SPECK)))
    heights = heights[heights >= min(_SPECK, heights[-1])]
    weights = np.minimum(heights, _HEAVIEST * heights[len(heights) * _UPPER_QUARTILE // 4]).cumsum()
    low, high = np.searchsorted(weights, weights[-1] * np.array(_TALLER))
    return max(_EM * float(heights[low : high + 1].mean()), _SMALLEST_EM)
