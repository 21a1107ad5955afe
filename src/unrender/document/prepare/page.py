"""Find and label a page's ink. A picture of a page is first evenly lit, turned the right way up, and straightened."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Marks
from unrender.document.ink.bars import with_bars_detached, with_bars_in_lines, with_hiding_bars_as_dots
from unrender.document.ink.bridges import with_lines_parted
from unrender.document.ink.dashed_grids import with_dashes_closed
from unrender.document.ink.dotted import with_dots_as_rules, with_dots_joined
from unrender.document.ink.fields import with_fields_as_prose
from unrender.document.ink.finder import label
from unrender.document.ink.labelled import MATHS, WORDS, LabelledInk
from unrender.document.ink.pale_pictures import with_pale_pictures
from unrender.document.ink.pieces import Ink, Kind, find_ink
from unrender.document.ink.rules import with_rules_detached
from unrender.document.prepare.backdrops import with_glyphs_lifted
from unrender.document.prepare.deskew import find_skew
from unrender.document.prepare.dewarp import find_bend
from unrender.document.prepare.evidence import with_evidence
from unrender.document.prepare.legibility import legibility
from unrender.document.prepare.screens import without_screens
from unrender.document.prepare.view import View
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import Page
from unrender.preprocess.grain import without_grain
from unrender.preprocess.lighting import evenly_lit
from unrender.preprocess.ops import Pixels

_FEWEST_PIECES, _MOST_PIECES = 60, 20_000  # that can tell which way is up; and for which a second view is affordable
_SIDEWAYS = 0.04  # the share of pieces that are not plainly type, and by how much a quarter turn must lower it
_DOUBTFUL, _SURER = 0.003, 0.4  # its mean doubt of the kinds, and the share of that which half a turn may leave
_LEGIBLE, _AS_LEGIBLE = 0.8, 0.03  # shares: that need no second view, and by which two may differ by chance
_CLEARER = 0.15  # print reads so much better upside down than on its side, and twice that better upright
_QUARTER_TURN, _HALF_TURN = 90, 180
_NONE_HIDDEN = np.empty((0, 4))
_DOT = 0.3  # ems; the longer side of one is less


@dataclass(frozen=True)
class PreparedPage:
    view: View  # in which it is read
    labelled: LabelledInk  # its ink there
    text_layer: TextLayer | None = None  # if it has one that is sound
    cleaned: Pixels | None = None  # in which that ink was found, if they are not the view's own

    @property
    def pixels(self) -> Pixels:
        return self.view.page.pixels if self.cleaned is None else self.cleaned


def prepare(page: Page) -> PreparedPage:
    lit = page if page.glyphs else replace(page, image=evenly_lit(without_grain(page.image)))
    hidden = np.array([glyph.box for glyph in page.glyphs if glyph.hidden]).reshape(-1, 4)
    is_scan = 2 * len(hidden) > len(page.glyphs)  # whose OCR lies beneath all its ink
    ink = find_ink(lit.pixels)
    if smooth := without_screens(lit.image, ink):
        ink = find_ink((lit := replace(lit, image=smooth)).pixels)
    ink = _sorted_out(
        ink if is_scan else with_glyphs_lifted(ink, page), lit.pixels, _NONE_HIDDEN if is_scan else hidden
    )
    if len(ink) and (layer := TextLayer.of(page, ink.boxes)):
        labelled = LabelledInk(ink, with_evidence(label(with_hiding_bars_as_dots(ink, hidden)), layer))
        return PreparedPage(View(page), _corrected(labelled, hidden), layer, lit.pixels)
    view, found = _upright(*_level(View(lit), ink))
    if len(found.ink) <= _MOST_PIECES and (bend := find_bend(found)):
        view = replace(view, bend=bend)
        found = LabelledInk(ink := _ink_of(view), label(ink))
    shown = view if lit.image is page.image else replace(view, original=page)
    return PreparedPage(shown, _corrected(with_lines_parted(found), _NONE_HIDDEN), None, view.page.pixels)


def _corrected(page: LabelledInk, hidden: NDArray[np.floating]) -> LabelledInk:
    return with_dots_as_rules(with_fields_as_prose(with_bars_in_lines(page, hidden)))


def _ink_of(view: View) -> Ink:
    return _sorted_out(find_ink(view.page.pixels), view.page.pixels, _NONE_HIDDEN)


def _sorted_out(ink: Ink, pixels: Pixels, hidden: NDArray[np.floating]) -> Ink:
    ink = with_dots_joined(with_bars_detached(with_dashes_closed(ink), hidden))
    return with_pale_pictures(with_rules_detached(ink), pixels)


def _turned_by(view: View, angle: float) -> tuple[View, LabelledInk]:
    view = View(view.original, angle)
    return _level(view, _ink_of(view))


def _level(view: View, ink: Ink) -> tuple[View, LabelledInk]:
    if skew := find_skew(ink):
        view = replace(view, angle=view.angle + skew)
        ink = _ink_of(view)
    return view, LabelledInk(ink, label(ink))


def _upright(view: View, found: LabelledInk) -> tuple[View, LabelledInk]:
    """Turn a page the way up that it reads best. Where that is not clear, as in other scripts, the finder decides."""
    if not _FEWEST_PIECES <= len(found.ink) <= _MOST_PIECES:
        return view, found
    no_type, doubt = _no_type(found), _doubt(found)
    if not (no_type > _SIDEWAYS or doubt > _DOUBTFUL) or (own := legibility(found)) >= _LEGIBLE:
        return view, found
    start, surer = 0, _SURER
    if no_type > _SIDEWAYS or own < _CLEARER:
        other = _turned_by(view, _QUARTER_TURN)
        is_likelier = _no_type(other[1]) < min(no_type / 2, no_type - _SIDEWAYS, 2 * _SIDEWAYS)
        if (turned := legibility(other[1])) > own + (-_AS_LEGIBLE if is_likelier else _CLEARER):
            (view, found), own, doubt, start, surer = other, turned, _doubt(other[1]), _QUARTER_TURN, 1.0
    if own < _LEGIBLE and (start or doubt > _DOUBTFUL):
        other = _turned_by(view, start + _HALF_TURN)
        if legibility(other[1]) > own + (-_AS_LEGIBLE if _doubt(other[1]) < surer * doubt else 2 * _CLEARER):
            return other
    return view, found


def _no_type(found: LabelledInk) -> float:
    chances = found.labels.chances[_letters(found)]
    return float(1 - np.maximum(chances[:, WORDS].sum(1), chances[:, [*MATHS, Kind.NUMBER]].sum(1)).mean())


def _doubt(found: LabelledInk) -> float:
    return float(1 - found.labels.chances[_letters(found)].max(1).mean())


def _letters(found: LabelledInk) -> Marks:
    """Mark the pieces that are no specks or dots."""
    sides = (found.ink.boxes[:, 2:] - found.ink.boxes[:, :2]).max(1)
    return sides >= min(_DOT * found.ink.em, sides.max())
