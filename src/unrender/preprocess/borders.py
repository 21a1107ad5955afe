"""Find a frame around a formula, a card that it lies on, a table's borders, or a window's edge beside it."""

import numpy as np

from unrender.preprocess.ops import Mask, Pixels, bounds, runs

Box = tuple[slice, slice]
_FULL = 0.8  # of a side that is a line; rounded corners take the rest
_SCRAP, _MOST_CELLS = 0.3, 25  # of the cell beside it
_THICKEST = 0.05  # of the shorter side; a thicker line is a highlight
_SMALLEST = 28  # pixels; a smaller square is a symbol


def inside_frame(pixels: Pixels, ink: Pixels) -> Box | None:
    """Find the rows and columns within the outermost frame, if there is one and it holds something."""
    box = bounds(ink)
    marked = ink[box] > 0
    if max(marked.shape) < _SMALLEST:
        return None
    is_framed = min(side.mean() for side in _sides(marked)) > _FULL
    if is_framed and (inside := _within(pixels[box])) and np.ptp(pixels[box][inside]):  # a lone bar holds nothing
        return _offset(inside, box)
    rows, columns = (slice(max(side.start - 1, 0), side.stop + 1) for side in box)  # to see where ink meets the edge
    if cell := _table_cell(ink[rows, columns] > 0):
        return _offset(cell, (rows, columns))
    return None if is_framed else _beside_edge_line(ink)


def _table_cell(marked: Mask) -> Box | None:
    """Find the one cell with content between lines that cross or meet. With several, they are a formula's own array.

    What little of a neighbour's cell the crop has taken in, up to its edge, is no content.
    """
    rows, columns = _lines(marked), _lines(marked.T)
    if not (rows.any() and columns.any() and marked[np.ix_(rows, columns)].any()):
        return None
    # A line's rim may be too faint to be unbroken.
    downs, acrosses = (runs(np.convolve(lines, np.ones(3), "same") == 0) for lines in (rows, columns))
    if not 0 < len(downs) * len(acrosses) <= _MOST_CELLS:
        return None
    cells = [(slice(*down), slice(*across)) for down in downs for across in acrosses]
    *others, fullest = sorted(cells, key=lambda cell: marked[cell].sum())
    for cell in (cell for cell in others if marked[cell].any()):
        if rows.argmax() < 3 and len(runs(rows)) == len(runs(columns)) == 1:
            return None  # a tall root, with its hook
        sides = zip(cell, fullest, marked.shape, bounds(marked[cell]), strict=True)
        if not any(_is_scrap(*side) for side in sides):
            return None
    return fullest if marked[fullest].any() else None


def _lines(marked: Mask) -> Mask:
    """Mark the rows in which one thin, unbroken line spans most of the width."""
    lines = marked.mean(1) > _FULL
    for start, end in runs(lines):
        longest = max(b - a for a, b in runs(marked[(start + end) // 2]))
        lines[start:end] = end - start < 3 + _THICKEST * min(marked.shape) and longest > _FULL * marked.shape[1]
    return lines


def _is_scrap(cell: slice, fullest: slice, size: int, ink: slice) -> bool:
    """Whether, along one axis, a cell is narrow and its ink runs up to the edge."""
    is_cut = cell.start + ink.start == 0 or cell.start + ink.stop == size
    return is_cut and cell.stop - cell.start < _SCRAP * (fullest.stop - fullest.start)


def _sides(marked: Mask) -> tuple[Mask, ...]:
    """Each side's two outermost lines, merged: a thin frame may be faint in one of them."""
    return marked[:2].max(0), marked[-2:].max(0), marked[:, :2].max(1), marked[:, -2:].max(1)


def _offset(inner: Box, outer: Box) -> Box:
    rows, columns = (slice(a.start + b.start, a.stop + b.start) for a, b in zip(inner, outer, strict=True))
    return rows, columns


def _within(pixels: Pixels) -> Box | None:
    """Move each side inwards until it runs over nothing but the paper of the middle."""
    height, width = pixels.shape
    middle = pixels[height // 4 : height - height // 4, width // 8 : width - width // 8]
    paper, contrast = int(np.median(middle)), int(np.ptp(middle))
    if contrast < 24:
        return None
    marked = np.abs(np.arange(256) - paper)[pixels] > 0.12 * contrast
    cuts = [0, 0, 0, 0]  # from the top, the bottom, the left and the right
    while cuts[0] + cuts[1] < 0.8 * height and cuts[2] + cuts[3] < 0.8 * width:
        part = marked[cuts[0] : height - cuts[1], cuts[2] : width - cuts[3]]
        shares = [side.mean() for side in _sides(part)]
        if not any(shares):
            return (slice(cuts[0], height - cuts[1]), slice(cuts[2], width - cuts[3])) if any(cuts) else None
        # Whole lines go first. What then remains are the arcs of rounded corners.
        cuts = [
            cut + (share > 0.5 if max(shares) > 0.5 else share > 0) for cut, share in zip(cuts, shares, strict=True)
        ]
        if max(shares) <= 0.5 and any(side[len(side) // 4 : -len(side) // 4].any() for side in _sides(part)):
            break  # the formula touches the frame
    return None


def _beside_edge_line(ink: Pixels) -> Box | None:
    """Cut off lines that cross the whole picture, unless they may be a bar of a formula that is cropped close."""
    height, width = ink.shape
    rows, columns = np.flatnonzero(ink[:, 0]), np.flatnonzero(ink[0])
    rows, columns = rows[ink[rows].all(1)], columns[ink[:, columns].all(0)]
    if not (rows.size or columns.size):
        return None
    rest = ink.copy()
    rest[rows], rest[:, columns] = 0, 0
    down, across = bounds(rest)
    tall = down.stop - down.start
    if (
        not tall
        or any(down.start <= row < down.stop for row in rows)
        or any(across.start <= c < across.stop for c in columns)
    ):
        return None
    top, bottom = max(rows[rows < down.start], default=-1) + 1, min(rows[rows >= down.stop], default=height)
    left, right = (
        max(columns[columns < across.start], default=-1) + 1,
        min(columns[columns >= across.stop], default=width),
    )
    gaps = [gap for gap, is_line in ((across.start - left, left), (right - across.stop, width - right)) if is_line]
    is_overline = rows.size and min(across.start, width - across.stop) < 2 + 0.2 * tall
    is_bar = gaps and min(gaps) < min(0.4 * height, 8 + 0.15 * height)
    return None if is_overline or is_bar else (slice(top, bottom), slice(left, right))
