"""Tell which glyphs of a PDF's page can be seen. One test serves for every way of hiding them.

A glyph is seen if drawing it changes the page all over its box. So the page is drawn again without any text, and
compared. Where glyphs overlap, so that the change may be another's, it is also drawn with each of them alone.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.inputs.page import RULE, Glyph
from unrender.preprocess.ops import Mask, Pixels, bounds

Redraw = Callable[[list[int]], Image.Image]  # draws the page with only these of its text objects
_Window = tuple[slice, slice]

_FAINTEST = 20  # of 255 greys; less cannot be read
_SEEN_SHARE, _SLACK = 0.55, 2  # of a box's width and of its height that the change must span, less so many pixels
_SOLID, _OPEN = 0.97, 0.8  # the shares of its box that a bar of other glyphs fills, and that a letter does at most
_SAMPLES = 12  # across and down a box
_MOST_DRAWINGS = 6  # of glyphs that overlap; those that are still in doubt then count as hidden


def with_hidden_marked(glyphs: Sequence[Glyph], image: Image.Image, redraw: Redraw) -> tuple[Glyph, ...]:
    if not (drawn := [index for index, glyph in enumerate(glyphs) if glyph.text != RULE and not glyph.hidden]):
        return tuple(glyphs)
    # The pixels that each may touch.
    boxes = (
        np.add([glyphs[index].box for index in drawn], (-0.5, -0.5, 1.5, 1.5)).clip(0, image.size * 2).astype(np.intp)
    )
    windows = {
        index: np.s_[top:bottom, left:right]
        for index, (left, top, right, bottom) in zip(drawn, boxes.tolist(), strict=True)
    }
    bare = _grey(redraw([]))
    changed, crowd = _changes(_grey(image), bare), np.zeros(bare.shape, np.uint16)
    for window in windows.values():
        crowd[window] += 1
    alone, hidden, doubtful = changed & (crowd == 1), set(), defaultdict(list)
    for index in compress(drawn, ~_plainly_spanned(alone, boxes)):
        if not _spans(changed[windows[index]]):
            hidden.add(index)
        elif not alone[windows[index]].any():
            hidden.add(index)
            doubtful[glyphs[index].drawn_by].append(index)
    for _ in range(_MOST_DRAWINGS):
        if not (apart := _apart(doubtful, glyphs, windows, bare.shape)):
            break
        by_these = _changes(_grey(redraw(apart)), bare) & changed
        for index in (index for text in apart for index in doubtful.pop(text)):
            is_buried = changed[windows[index]].mean() > _SOLID and by_these[windows[index]].mean() < _OPEN
            if _spans(by_these[windows[index]]) and not is_buried:
                hidden.remove(index)
    # An address may spell what is hidden of its link.
    telling = {glyphs[index].link for index in hidden if glyphs[index].text.strip()} - {None}
    marked = (glyph._replace(hidden=True) if index in hidden else glyph for index, glyph in enumerate(glyphs))
    return tuple(glyph._replace(link=None) if glyph.link in telling else glyph for glyph in marked)


def _grey(image: Image.Image) -> Pixels:
    return np.asarray(image.convert("L"))


def _changes(one: Pixels, other: Pixels) -> Mask:
    return np.maximum(one, other) - np.minimum(one, other) > _FAINTEST


def _spans(changed: Mask) -> bool:
    extents = (side.stop - side.start for side in bounds(changed))
    return all(
        extent >= max(_SEEN_SHARE * side - _SLACK, 1) for extent, side in zip(extents, changed.shape, strict=True)
    )


def _plainly_spanned(changed: Mask, boxes: NDArray[np.intp]) -> Mask:
    """Settle most glyphs at once, from a few pixels of each."""
    steps = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    columns, rows = ((boxes[:, k, None] + np.diff(boxes[:, k::2]) * steps).astype(np.intp) for k in (0, 1))
    samples = changed.take(rows[:, :, None] * changed.shape[1] + columns[:, None], mode="clip")
    hits = np.stack([samples.any(1), samples.any(2)])
    extents = _SAMPLES - hits.argmax(2) - hits[..., ::-1].argmax(2)
    return np.asarray((hits.any(2) & (extents >= _SEEN_SHARE * _SAMPLES)).all(0))


def _apart(
    texts: Iterable[int], glyphs: Sequence[Glyph], windows: dict[int, _Window], shape: tuple[int, ...]
) -> list[int]:
    """Choose, of some text objects, as many as can be drawn at once without touching each other."""
    theirs: dict[int, list[_Window]] = {text: [] for text in texts}
    for index, window in windows.items() if theirs else ():
        theirs.get(glyphs[index].drawn_by, []).append(window)
    taken, chosen = np.zeros(shape, np.bool_), []
    for text, covered in theirs.items():
        if not any(taken[window].any() for window in covered):
            chosen.append(text)
            for window in covered:
                taken[window] = True
    return chosen
