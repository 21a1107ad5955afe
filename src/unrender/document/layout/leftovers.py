"""Hold that nothing on a page is lost: whatever no region has taken gets one. Lengths are in ems.

Only rules, frames, the edges of a scanned leaf and specks of dust may be left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, Marks, centred_in, gather
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.layout.scraps import is_scrap
from unrender.document.layout.shapes import is_drawing, paper_edges, pieces_inside
from unrender.document.model.box import PixelBox, around
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import RULE
from unrender.preprocess.ops import runs

_DUST = 0.6  # the longer side of a speck is less, as is the shorter one of a rule
_SLENDER = 8  # a thick rule's least length over its width
_SMALLEST_FRAME = 1.1
_REACH = (1.5, 1.0)  # across and down, between the pieces of one picture
_NO_PIECES = np.empty(0, np.intp)


def with_leftovers(page: LabelledInk, layer: TextLayer | None, regions: Sequence[Region]) -> list[Region]:
    """Add them to regions in reading order: as furniture above or below the body, and else where they lie in it."""
    is_taken, figures = np.zeros(len(page.ink), np.bool_), [region.box for region in regions if region.role == "figure"]
    for pieces in (pieces for region in regions for pieces in _shown(region)):
        is_taken[pieces] = True
    leftovers = [*(_words(layer, is_taken, figures) if layer else ()), *_pictures(page, layer, is_taken, figures)]
    found, body = list(regions), [region.box for region in regions if region.role != "furniture"]
    for leftover in leftovers:
        left, top, right, bottom = leftover.box
        if body and not (around(body)[1] < bottom and top < around(body)[3]):
            found.append(replace(leftover, role="furniture"))
            continue
        above = [
            at
            for at, (x0, y0, x1, _) in enumerate(region.box for region in found)
            if x0 < right and x1 > left and y0 <= top and found[at].role != "furniture"
        ]
        found.insert(max(above, key=lambda at: found[at].box[1], default=-1) + 1, leftover)
    return found


def _shown(region: Region) -> Iterator[Indices]:
    """Yield the pieces of a region that will be read or shown. A table's lines are not."""
    if region.cells:
        yield from (line.pieces for row in region.cells for cell in row for line in cell.lines)
    else:
        yield from (*region.all_pieces, *(number.pieces for number in region.numbers))


def _outside(figures: Sequence[PixelBox], boxes: NDArray[np.integer]) -> Marks:
    return ~np.any([np.zeros(len(boxes), np.bool_), *(centred_in(figure, boxes) for figure in figures)], axis=0)


def _words(layer: TextLayer, is_taken: Marks, figures: Sequence[PixelBox]) -> Iterator[Region]:
    """A PDF's glyph may be seen and yet be no piece of ink: if it is pale, or light on a dark ground."""
    boxes = np.array([glyph.box for glyph in layer.glyphs]).round().astype(np.intp)
    is_lost = ~layer.glyphs_in(is_taken) & _outside(figures, boxes)
    for phrase in layer.phrases if is_lost.any() else ():
        for start, end in runs(is_lost[phrase.start : phrase.stop]):
            places = phrase[start:end]
            glyphs = [layer.glyphs[place] for place in places if layer.glyphs[place].text != RULE]
            if any(map(str.isalnum, text := text_as_drawn(glyphs))):
                box = around(boxes[places].tolist())
                yield Region("remark", _NO_PIECES, box, glyphs[0].size, glyphs[0].baseline, text=text)


def _pictures(
    page: LabelledInk, layer: TextLayer | None, is_taken: Marks, figures: Sequence[PixelBox]
) -> Iterator[Region]:
    sides = np.sort(page.ink.boxes[:, 2:] - page.ink.boxes[:, :2], axis=1) / page.em
    is_left = (
        ~is_taken & (sides[:, 0] > _DUST) & (sides[:, 1] < _SLENDER * sides[:, 0]) & _outside(figures, page.ink.boxes)
    )
    is_left[paper_edges(page)] = False
    pieces = [
        piece
        for piece in np.flatnonzero(is_left).tolist()
        if not ((layer and layer.covered[piece]) or is_scrap(page, layer, np.array([piece])))
        and (sides[piece, 0] < _SMALLEST_FRAME or not _is_frame(page, piece))
    ]
    for box in gather(page.ink.boxes[pieces], page.em, _REACH, page.ink.boxes[:0]):
        inside = np.array(pieces)[centred_in(box, page.ink.boxes[pieces])]
        yield replace(page.region("figure", inside), reason="it is no part of any line")


def _is_frame(page: LabelledInk, piece: int) -> bool:
    """Whether it lies on long straight lines, or holds other ink."""
    return not is_drawing(page, piece) or len(pieces_inside(page, piece)) > 0
