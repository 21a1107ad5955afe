"""Bars that black out text. Each becomes a character of its line. Lengths are in ems."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import centred_in
from unrender.document.ink.labelled import MATHS, WORDS, LabelledInk
from unrender.document.ink.pieces import Ink, Kind, Labels
from unrender.document.model.box import PixelBox
from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Mask, min_max_filter, runs

_LOWEST, _TALLEST = 0.6, 2.6
_WIDE = 1.3  # the least width of one over its height, unless it is known to hide something; a bullet is square
_MOSTLY, _SOLID = 0.6, 0.85  # the shares of its box that a piece with a bar in it fills, and that a bar does
_BLACK = 200  # of 255
_STROKE = 0.4  # no letter has a wider one
_LEADING, _STEPS_TO_EM = 1.25, 3  # of the lines under a tall block; and more steps in its outline make it a picture
_SHORTEST_RULE = 0.8
_BESIDE = 0.9  # the widest gap to the next character of its line
_DESCENT = 0.25  # the share of its height that lies under the baseline
_SQUARE = 0.65  # the side of the square that stands for it


def with_bars_detached(ink: Ink, hidden: NDArray[np.floating]) -> Ink:
    """Make a piece of each black block of a line's height, whatever it touches. `hidden` has unseen glyphs' boxes."""
    widths, heights = (ink.boxes[:, 2:] - ink.boxes[:, :2]).T
    is_like = (heights > _LOWEST * ink.em) & (heights < _TALLEST * ink.em) & (widths > _WIDE * heights)
    x, y = hidden.reshape(-1, 2, 2).mean(1).astype(np.intp).clip(0, np.subtract(ink.owners.shape[::-1], 1)).T
    hiding = np.intersect1d(ink.owners[y, x], np.flatnonzero(ink.areas > (_STROKE * ink.em) ** 2))
    if not len(pieces := np.union1d(np.flatnonzero(is_like & (ink.areas > _MOSTLY * widths * heights)), hiding)):
        return ink
    blocks = [block for piece in pieces.tolist() for block in _blocks(ink, piece, hidden)]
    if not (bars := [box for box in blocks if box[3] - box[1] > _LOWEST * ink.em]):
        return ink
    marked = ink.owners >= 0
    for left, top, right, bottom in blocks:
        level = _rules(marked, (left, top, right, bottom), ink.em)
        upright = _rules(marked.T, (top, left, bottom, right), ink.em)
        marked[top:bottom, left:right] = (level[:, None] | upright) & ((left, top, right, bottom) in bars)
    owners, boxes, areas = connected_components(marked)
    for index, (left, top, right, bottom) in enumerate(bars, len(boxes)):
        owners[top:bottom, left:right][~marked[top:bottom, left:right]] = index
    boxes = np.concatenate([boxes, np.array(bars, np.int32)])
    areas = np.append(areas, (boxes[len(areas) :, 2:] - boxes[len(areas) :, :2]).prod(1, np.int32))
    return Ink(ink.darkness, owners, boxes, areas, ink.em, tuple(range(len(boxes) - len(bars), len(boxes))))


def _rules(marked: Mask, bar: PixelBox, em: float) -> Mask:
    """Mark the rows of a bar on which a rule runs into it, as a table's line may."""
    (left, top, right, bottom), reach = bar, round(_SHORTEST_RULE * em)
    sides = marked[top:bottom, max(left - reach, 0) : left], marked[top:bottom, right : right + reach]
    is_ruled = (sides[0].sum(1) == reach) | (sides[1].sum(1) == reach)
    return np.asarray(is_ruled & (is_ruled.sum() < _STROKE * em))


def _blocks(ink: Ink, piece: int, hidden: NDArray[np.floating]) -> Iterator[PixelBox]:
    """Yield the black rectangles that are left of a piece without its strokes, if they hide text or look as if."""
    left, top, right, bottom = ink.boxes[piece].tolist()
    window, stroke = np.s_[top:bottom, left:right], round(_STROKE * ink.em) // 2 * 2 + 1
    black = np.pad((ink.owners[window] == piece) & (ink.darkness[window] > _BLACK), stroke).view(np.uint8)
    opened = min_max_filter(min_max_filter(black, stroke, np.minimum), stroke + 2, np.maximum)  # with its grey rim
    parts, blocks, filled = connected_components(opened[stroke:-stroke, stroke:-stroke] > 0)
    for part, (x0, y0, x1, y1) in enumerate(blocks.tolist()):
        box = left + x0, top + y0, left + x1, top + y1
        width, height, feet = x1 - x0, y1 - y0, hidden[centred_in(box, hidden), 3]  # those of the glyphs beneath
        is_bar = _LOWEST * ink.em < height < _TALLEST * ink.em and filled[part] > _SOLID * width * height
        if not len(feet):
            if is_bar and width > _WIDE * height:
                yield box
        elif is_bar and np.ptp(feet) < _LOWEST * ink.em:
            yield box
        elif len(steps := list(_steps(parts == part, ink.em))) <= _STEPS_TO_EM * height / ink.em:
            yield from ((left + x0, top + y0, left + x1, top + y1) for x0, y0, x1, y1 in steps)


def _steps(mask: Mask, em: float) -> Iterator[PixelBox]:
    """Cut bars on several lines that touch: where their outline steps aside, and then into the lines' heights."""
    changes = np.flatnonzero(np.diff(mask, axis=0).sum(1) > _STROKE * em) + 1
    for top, bottom in pairwise([0, *changes.tolist(), len(mask)]):
        cuts = np.linspace(top, bottom, max(round((bottom - top) / (_LEADING * em)), 1) + 1).astype(int).tolist()
        for left, right in runs(np.asarray(mask[top:bottom].any(0))):
            yield from ((left, upper, right, lower) for upper, lower in pairwise(cuts))


def with_hiding_bars_as_dots(ink: Ink, hidden: NDArray[np.floating]) -> Ink:
    """For the finder, which takes the words around a large black block for a figure's labels."""
    if not (bars := [bar for bar in ink.bars if centred_in(ink.boxes[bar].tolist(), hidden).any()]):
        return ink
    boxes, areas = ink.boxes.copy(), ink.areas.copy()
    for bar in bars:
        x, y = (boxes[bar, :2] + boxes[bar, 2:]) // 2
        boxes[bar], areas[bar] = (x, y, x + 1, y + 1), 1
    return replace(_redrawn(ink, {bar: boxes[bar].tolist() for bar in bars}), boxes=boxes, areas=areas)


def _redrawn(ink: Ink, squares: dict[int, PixelBox]) -> Ink:
    """Erase each of these bars, and draw its square instead."""
    darkness, owners = ink.darkness.copy(), ink.owners.copy()
    for bar, (x0, y0, x1, y1) in squares.items():
        left, top, right, bottom = ink.boxes[bar].tolist()
        is_bar = owners[top:bottom, left:right] == bar
        darkness[top:bottom, left:right][is_bar], owners[top:bottom, left:right][is_bar] = 0, -1
        darkness[y0:y1, x0:x1], owners[y0:y1, x0:x1] = 255, bar
    return replace(ink, darkness=darkness, owners=owners)


def with_bars_in_lines(page: LabelledInk, hidden: NDArray[np.floating]) -> LabelledInk:
    """Label each bar as the characters beside it are, and draw it as the square that a formula could have there.

    A block with no character beside it, and none beneath it, is no bar but a part of some drawing.
    """
    if not page.ink.bars:
        return page
    labels = Labels(**{name: values.copy() for name, values in vars(page.labels).items()})
    squares, ties = {}, []
    for bar in page.ink.bars:
        left, top, right, bottom = box = page.ink.boxes[bar].tolist()
        if not ((beside := _beside(page, bar)) or centred_in(box, hidden).any() or labels.in_table[bar] > 0.5):
            continue
        kinds = {int(page.labels.kinds[piece]) for piece in beside}
        labels.chances[bar] = np.eye(len(Kind))[max(kinds) if kinds and kinds <= set(MATHS) else Kind.PROSE]
        labels.sizes[bar] = size = labels.sizes[beside[0]] if beside else page.em
        labels.baselines[bar] = labels.baselines[beside[0]] if beside else bottom - _DESCENT * (bottom - top)
        ties += [(bar, piece) for piece in beside]
        side = min(round(_SQUARE * size), right - left, bottom - top)
        x, y = (left + right - side) // 2, (top + bottom - side) // 2
        squares[bar] = x, y, x + side, y + side
    is_kept, sure = ~np.isin(labels.pairs, list(squares)).any(1), np.ones(len(ties), np.float32)
    labels = replace(
        labels,
        pairs=np.concatenate([labels.pairs[is_kept], np.array(ties, np.int32).reshape(-1, 2)]),
        same_line=np.append(labels.same_line[is_kept], sure),
        same_formula=np.append(labels.same_formula[is_kept], sure),
    )
    return LabelledInk(replace(_redrawn(page.ink, squares), bars=tuple(squares)), labels)


def _beside(page: LabelledInk, bar: int) -> list[int]:
    """Find the nearest character of its line on either side of a bar."""
    boxes, (left, top, right, bottom) = page.ink.boxes, page.ink.boxes[bar].tolist()
    is_type = np.isin(page.labels.kinds, [*WORDS, *MATHS]) & ~np.isin(range(len(boxes)), page.ink.bars)
    reach, found = _BESIDE * page.em, []
    is_level = is_type & centred_in((0, top, np.inf, bottom), boxes)
    for gaps in (left - boxes[:, 2], boxes[:, 0] - right):
        if len(near := np.flatnonzero(is_level & (np.abs(gaps) < reach))):
            found.append(int(near[np.abs(gaps[near]).argmin()]))
    return found
