"""Make one glyph of each letter and the marks on it, in scripts whose glyphs do not stand in a row as they are read.

Browsers name such a cluster as a whole. pdfium then shares the box of its first glyph out among its characters, says
nothing of its other glyphs, or gives each of them the whole name again. Lengths are in ems.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from unrender.document.model.box import around
from unrender.inputs.page import Glyph, Page
from unrender.preprocess.ops import Pixels, runs
from unrender.util.text import is_right_to_left

_SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")  # Hebrew to Burmese, and Khmer
_NEAR = 12  # glyphs that are drawn between a mark and its letter
_SAME_LINE = 0.7  # between two baselines
_ABOVE, _BELOW, _WIDEST = 0.85, 0.3, 2.0  # a cluster's ink, from its pen
_WITHIN = 0.2  # the widest gap in it
_LEAST_CONTRAST = 48  # greys


def with_clusters(page: Page) -> Page:
    if not _SHAPED.search("".join(glyph.text for glyph in page.glyphs)):
        return page
    glyphs = _with_whole_ink(list(_named_at_once(page.glyphs)), page.pixels)
    return replace(page, glyphs=tuple(_eased(_with_marks(glyphs))))


def is_shaped(glyphs: Sequence[Glyph]) -> bool:
    """Whether all are of these scripts, whose digits and punctuation are no maths either."""
    return bool(glyphs) and all(_SHAPED.match(glyph.text) for glyph in glyphs)


def _eased(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """pdfium adds spaces where it has lost track of the pen, so only a gap tells of one.

    A box gets a row of paper above it: Hindi hangs from a bar, which would else not show that the box hugs its ink.
    """
    for before, glyph in zip(glyphs[:1] + glyphs, glyphs, strict=False):
        left, top, right, bottom = glyph.box
        if _SHAPED.match(glyph.text):
            yield glyph._replace(spaced=False, box=(left, top - 1, right, bottom))
        else:
            yield glyph._replace(spaced=False) if _SHAPED.match(before.text) else glyph


def _named_at_once(glyphs: Sequence[Glyph]) -> Iterator[tuple[Glyph, bool]]:
    """Join the characters that share a glyph's box, and tell whether there were several."""
    for _, group in groupby(glyphs, lambda glyph: (glyph.drawn_by, glyph.x, glyph.box[1], glyph.box[3])):
        first, *rest = shares = list(group)
        if not (rest and _SHAPED.match(first.text)):
            yield from ((glyph, False) for glyph in shares)
            continue
        text, box = "".join(glyph.text for glyph in shares), around(glyph.box for glyph in shares)
        is_turned = unicodedata.category(text[0]) == "Mn" and is_right_to_left(text[-1])
        advance, hidden = max(glyph.advance for glyph in shares), all(glyph.hidden for glyph in shares)
        yield first._replace(text=text[::-1] if is_turned else text, box=box, advance=advance, hidden=hidden), True


def _with_whole_ink(found: list[tuple[Glyph, bool]], pixels: Pixels) -> list[Glyph]:
    """Drop each repeated name, and widen a cluster over the ink that follows it without a name."""
    glyphs: list[Glyph] = []
    clusters: list[int] = []
    for glyph, is_cluster in found:
        if is_cluster and glyphs and _repeats(glyphs[-1], glyph):
            glyphs[-1] = glyphs[-1]._replace(box=around([glyphs[-1].box, glyph.box]))
        else:
            clusters += [len(glyphs)] * is_cluster
            glyphs.append(glyph)
    for index in clusters:
        near = [glyph for glyph in glyphs[max(index - _NEAR, 0) : index + _NEAR] if _is_level(glyph, glyphs[index])]
        glyphs[index] = _widened(glyphs[index], near or [glyphs[index]], pixels)
    return glyphs


def _repeats(before: Glyph, glyph: Glyph) -> bool:
    """The second is a mark's glyph, which lies over or under the first or does not move the pen."""
    is_over = glyph.box[0] + glyph.box[2] < 2 * before.box[2] and glyph.box[2] > before.box[0]
    return glyph.text == before.text and _is_level(before, glyph) and (is_over or glyph.advance <= 0)


def _is_level(one: Glyph, other: Glyph) -> bool:
    return abs(one.baseline - other.baseline) < _SAME_LINE * other.size


def _widened(cluster: Glyph, near: list[Glyph], pixels: Pixels) -> Glyph:
    em, baseline = cluster.size, sorted(glyph.baseline for glyph in near)[len(near) // 2]
    later = (glyph.box[0] for glyph in near if glyph.x > cluster.x and glyph.box[0] > cluster.box[0])
    left, top = max(int(min(cluster.x, cluster.box[0])), 0), max(int(baseline - _ABOVE * em), 0)
    greys = pixels[top : max(int(baseline + _BELOW * em), 0), left : max(int(min([left + _WIDEST * em, *later])), 0)]
    if cluster.hidden or not greys.size or np.ptp(greys) < _LEAST_CONTRAST:
        return cluster
    ink = np.abs(greys - np.median(greys)) > np.ptp(greys) / 2
    end = cluster.box[2] - left
    for start, stop in runs(np.asarray(ink.any(0))):
        end = max(end, stop) if start < end + _WITHIN * em else end
    if not (inside := ink[:, : int(end) + 1]).any():
        return cluster
    rows, columns = np.flatnonzero(inside.any(1)), np.flatnonzero(inside.any(0))
    box = around(
        [cluster.box, (left + int(columns[0]), top + int(rows[0]), left + float(end), top + int(rows[-1]) + 1)]
    )
    return cluster._replace(box=box, baseline=baseline, advance=max(cluster.advance, box[2] - cluster.x))


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Put each mark on its letter: the one drawn before it or, from right to left, the nearest."""
    is_mark = [bool(_SHAPED.match(g.text)) and all(unicodedata.category(c) == "Mn" for c in g.text) for g in glyphs]
    found = dict(enumerate(glyphs))
    for index in np.flatnonzero(is_mark).tolist():
        mark, near = glyphs[index], range(max(index - _NEAR, 0), min(index + _NEAR, len(glyphs)))
        letters = [k for k in near if not is_mark[k] and _SHAPED.match(glyphs[k].text) and _is_level(glyphs[k], mark)]
        if any(is_right_to_left(glyphs[k].text[0]) for k in letters):
            letters.sort(key=lambda k: -abs(sum(glyphs[k].box[::2]) - sum(mark.box[::2])))
        else:
            letters = [k for k in letters if k < index]
        if letters and mark.hidden == found[letters[-1]].hidden:
            letter = found[letters[-1]]
            found[letters[-1]] = letter._replace(text=letter.text + mark.text, box=around([letter.box, mark.box]))
            del found[index]
    return list(found.values())
