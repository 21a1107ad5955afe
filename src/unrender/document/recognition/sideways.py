"""Turn a PDF's page, or a part of it, whose text lies on its side, so that it is read from its text layer."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np
from PIL import Image

from unrender.document.geometry.boxes import Floats, centred_in
from unrender.document.model.box import PixelBox, around
from unrender.document.model.content import Element, Grid, Line, PageContent
from unrender.inputs.page import RULE, Box, Glyph, Page

_MOSTLY, _FEWEST_GLYPHS = 0.8, 20  # the share of them that lie one way
_MOST_PARTS = 3  # on a page, since each is read as a page
# In ems. A part has several lines; and it holds a table, or its lines are longer than a column's turned heading.
_THINNEST, _LONG = 2.5, 20
_AROUND, _MOST_AROUND = 1.2, 6.0  # ems that its rules lie outside its text: usually, and at most
_INK = 128
_BLOCKS_APART = 100_000  # between the numbers of two parts' blocks


def read_upright(page: Page, read: Callable[[Page], PageContent]) -> PageContent:
    """Read a page the way up that most of its text lies. A table or a column that lies sideways is read apart."""
    counts = Counter(glyph.turns for glyph in _shown(page.glyphs))
    for turns, count in counts.items():
        if turns and count > max(_MOSTLY * counts.total(), _FEWEST_GLYPHS):
            page = page.turned(turns)
    parts: list[tuple[PixelBox, PageContent]] = []
    for box, turns, is_long in list(islice(_sideways_parts(page), _MOST_PARTS)):
        within, rest = _divided(page, box)
        part = read(within.turned(turns))
        if is_long or any(isinstance(found, Grid) for found in part.body):
            page = rest
            parts.append((box, part))
    content = read(page)
    for number, (box, part) in enumerate(parts, 1):
        at = max((i + 1 for i, own in enumerate(content.body) if _precedes(page.pixels_of(own.place), box)), default=0)
        body = *content.body[:at], *(_renumbered(own, number) for own in part.body), *content.body[at:]
        warnings = tuple(dict.fromkeys(content.warnings + part.warnings))
        content = replace(content, body=body, furniture=content.furniture + part.furniture, warnings=warnings)
    return content


def _shown(glyphs: Iterable[Glyph]) -> list[Glyph]:
    return [glyph for glyph in glyphs if glyph.text != RULE and not glyph.hidden]


def _sideways_parts(page: Page) -> Iterator[tuple[PixelBox, int, bool]]:
    """Yield the box of each run of sideways lines amid which no level text lies, its turns, and whether it is long."""
    shown = _shown(page.glyphs)
    for turns in sorted({glyph.turns for glyph in shown} & {1, 3}):
        own = [glyph for glyph in shown if glyph.turns == turns]
        em, level = float(np.median([glyph.size for glyph in own])), _boxes([glyph for glyph in shown if glyph.upright])
        for left, top, right, bottom in _clear_of(_boxes(own), level):
            if right - left > _THINNEST * em:
                yield _with_its_rules((left, top, right, bottom), page, level, em), turns, bottom - top > _LONG * em


def _boxes(glyphs: Sequence[Glyph]) -> Floats:
    return np.array([glyph.box for glyph in glyphs], np.float32).reshape(-1, 4)


def _clear_of(boxes: Floats, others: Floats) -> Iterator[Box]:
    """Cut some boxes at their widest gap, again and again, and yield the bounds of each part that no other lies in."""
    waiting = [boxes]
    while waiting:
        if len(part := waiting.pop()) < _FEWEST_GLYPHS:
            continue
        if not centred_in(box := around(part.tolist()), others).any():
            yield box
            continue
        orders = [part[part[:, axis].argsort()] for axis in (0, 1)]
        gaps = np.array([own[1:, a] - np.maximum.accumulate(own[:-1, a + 2]) for a, own in enumerate(orders)])
        axis, last = np.unravel_index(gaps.argmax(), gaps.shape)
        waiting += sorted(np.split(orders[axis], [last + 1]), key=len) if gaps.max() > 0 else []


def _with_its_rules(text: Box, page: Page, level: Floats, em: float) -> PixelBox:
    """Move each side of a box outwards, a little and then as long as it cuts ink, but not into level text."""
    box, limits = np.round(text).astype(np.intp), np.tile(np.subtract(page.image.size, 1), 2)
    for side in (0, 1, 2, 3) * 2:
        axis, way = side % 2, 1 if side > 1 else -1
        is_beside = (level[:, 1 - axis] < box[3 - axis]) & (level[:, 3 - axis] > box[1 - axis])
        distances = way * (level[is_beside, (side + 2) % 4] - text[side])
        room = min(distances[distances > 0].min(initial=np.inf) - 2, _MOST_AROUND * em)
        for reach in range(max(round(room), 0)):
            box[side] = np.clip(round(text[side]) + way * reach, 0, limits[side])
            edge = (page.pixels if axis else page.pixels.T)[box[side], box[1 - axis].clip(0) : box[3 - axis]]
            if reach > _AROUND * em and edge.min(initial=255) > _INK:
                break
    left, top, right, bottom = box.tolist()
    return left, top, right, bottom


def _divided(page: Page, box: PixelBox) -> tuple[Page, Page]:
    """Make a page of what lies in a box, and another of the rest."""
    is_within = centred_in(box, _boxes(page.glyphs))
    within, rest = Image.new(page.image.mode, page.image.size, "white"), page.image.copy()
    within.paste(page.image.crop(box), box)
    rest.paste("white", box)
    return (
        replace(page, image=within, glyphs=tuple(compress(page.glyphs, is_within))),
        replace(page, image=rest, glyphs=tuple(compress(page.glyphs, ~is_within))),
    )


def _precedes(element: Box, part: Box) -> bool:
    """Whether it lies over the part, or to its left."""
    return element[0] < part[2] and (element[1] < part[1] or (element[2] <= part[0] and element[1] < part[3]))


def _renumbered(element: Element, part: int) -> Element:
    if isinstance(element, Line) and element.block >= 0:
        return replace(element, block=element.block + part * _BLOCKS_APART)
    return element
