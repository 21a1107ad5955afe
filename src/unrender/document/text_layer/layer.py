"""A page's text layer: whether it can be trusted, which glyphs lie where, and which of them are maths."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.document.text_layer.contents import find_dots, find_entries
from unrender.document.text_layer.drawing_order import NEARLY_LEVEL, line_numbers, phrases_of, rows_of
from unrender.document.text_layer.maths_evidence import find_stretches, goes_on, has_open_end, is_maths, maths_evidence
from unrender.inputs.page import RULE, UNKNOWN, Glyph, Page
from unrender.util.text import is_only_of_prose

_MOST_UNKNOWN = 0.15  # of the glyphs
_LEAST_COMMON_LETTERS = 0.45  # of the small letters of a Latin language, that are one of `_COMMON`
_FEWEST_LATIN, _LATIN_ONE_IN = 200, 3  # letters, and one in how many characters, for a text to be judged as Latin
_FEWEST_OF_OTHER_TEXT, _LEAST_ALPHANUMERIC = 400, 0.3  # characters, for any other to be judged; and a share of them
_COMMON = frozenset("aeinorst")
_IN_PROSE = frozenset(".,;:-–—'’&«»")
_SLACK = 1.5  # pixels, by which ink may reach past its glyph's box
_LESSER_POWER = 0.25  # weakens one of the two shares, of a piece and of a glyph, that score their overlap
_FRAME_AREA = 100  # times its overlap with a glyph, above which a piece may be a frame
_FRAME_HEIGHT = 3  # times a glyph's size or height; a taller piece is more than that glyph's ink
_NEXT_LINE = 0.7  # ems between two baselines, at the least
_LEAST_COVERED = 0.35  # of a piece's box, by a glyph that accounts for it
_BAND = 200  # pieces that are compared with the glyphs at once
_SAMPLE, _LEAST_HUGGING = 60, 0.7  # letters that are compared with the ink, and the share of them that must fit
_EDGE, _INK_CONTRAST = 0.05, 40  # ems inside each side of a box, and the range of greys that shows ink there
_LOWEST_LETTER, _TALLEST_LETTER = 0.25, 1.3  # ems


class TextLayer:
    """A page's glyphs, matched with its pieces of ink. Each glyph that left ink belongs to one piece."""

    def __init__(self, glyphs: Sequence[Glyph], boxes: NDArray[np.integer]) -> None:
        self.glyphs = glyphs
        glyph_boxes = np.array([glyph.box for glyph in glyphs], np.float32)
        pieces, indices, shared = _overlaps(boxes, glyph_boxes)
        of_piece, of_glyph = shared / _areas(boxes)[pieces], shared / _areas(glyph_boxes)[indices]
        # Letters that touch share a piece, so it counts for more that the glyph is covered; but not by a frame's box.
        scores = of_glyph * of_piece**_LESSER_POWER * (_FRAME_AREA * of_piece).clip(max=1)
        self._pieces = _best(len(glyphs), indices, pieces, scores)
        self._owners = owners = _best(len(boxes), pieces, indices, of_piece * of_glyph**_LESSER_POWER)
        stretches = find_stretches(glyphs)
        self._evidence = maths_evidence(glyphs, stretches)
        most = np.zeros(len(boxes), np.float32)
        np.maximum.at(most, pieces, shared)
        is_inside = most > _LEAST_COVERED * (boxes[:, 2:] - boxes[:, :2]).prod(1)
        # For each piece: whether glyphs account for it, as they do not for a picture or a drawing, even around them;
        self.covered = is_inside | np.isin(range(len(boxes)), self._pieces[[glyph.text != RULE for glyph in glyphs]])
        # and 1 if it is surely maths, -1 if it is in a word of prose, and 0 if it may be either.
        self.maths_evidence = np.append(self._evidence, np.float32(0))[owners] * self.covered
        inked = [[index for index in stretch if self._pieces[index] >= 0] for stretch in stretches]
        ties = [pair for run in inked for pair in pairwise(run) if glyphs[pair[1]].box[2] > glyphs[pair[0]].box[0]]
        self.ties = self._pieces[np.array(ties, np.intp).reshape(-1, 2)]  # pairs of pieces of one formula and line
        # Also a number for its font, or -1; and that font's size, or 0.
        self.fonts = np.append(np.unique([glyph.font for glyph in glyphs], return_inverse=True)[1], -1)[owners]
        sizes = np.array([glyph.size for glyph in glyphs], np.float32)
        self.sizes = np.append(sizes, np.float32(0))[owners] * self.covered
        self.rows, self.phrases = rows_of(glyphs), phrases_of(glyphs)
        numbers = np.repeat(range(len(self.phrases)), list(map(len, self.phrases)))
        baselines = np.array([glyph.baseline for glyph in glyphs])
        self.baselines = np.append(baselines, np.nan)[owners]
        is_stuck = _is_stuck(self._pieces, boxes, glyph_boxes, sizes)
        is_stuck |= _joins_rows(self._pieces, baselines, sizes, (self._evidence <= 0) & (sizes > 0))
        self._pieces = _with_strays_placed(self._pieces, is_stuck, glyph_boxes, sizes, numbers)
        self.phrase_of = np.where(self.covered, np.append(numbers, -1)[owners], -1)  # for each piece, or -1
        lines = line_numbers(glyphs, self.rows, self._evidence < 0)
        self.line_of = np.where(self.covered, np.append(lines, np.nan)[owners], np.nan)
        order = np.flatnonzero(self.covered)[np.argsort(owners[self.covered], kind="stable")]
        is_next = np.diff(self.phrase_of[order]) == 0
        self.neighbours = np.stack([order[:-1], order[1:]], 1)[is_next]  # pairs of pieces in one phrase
        in_script = [is_only_of_prose(glyph.text[0]) for glyph in glyphs]
        self.in_script = np.append(in_script, False)[owners] & self.covered  # for each piece: that no formula has it
        self.entries = list(find_entries(glyphs, self.rows))
        leaders = [index for _, dots in self.entries for index in dots]
        self.in_leader = np.isin(owners, leaders) & self.covered  # for each piece
        self.in_dots = np.isin(owners, find_dots(glyphs)) & self.covered  # of any leader

    @classmethod
    def of(cls, page: Page, boxes: NDArray[np.integer]) -> "TextLayer | None":
        """The layer for the boxes of all a page's pieces; None if it is absent, garbled, turned, or a scan's stamp."""
        glyphs = [glyph for glyph in page.glyphs if not glyph.hidden]
        characters = [glyph for glyph in glyphs if glyph.text != RULE]
        is_upright = 2 * sum(glyph.upright for glyph in characters) > len(characters)
        if not is_upright or _is_garbled(characters) or not _fits_the_ink(characters, page.pixels):
            return None
        layer = cls(glyphs, boxes)
        is_stamp = (
            2 * len(characters) <= sum(glyph.text != RULE for glyph in page.glyphs) and layer.covered.mean() < 0.5
        )
        return None if is_stamp else layer

    def within(self, pieces: NDArray[np.integer]) -> list[Glyph]:
        """The glyphs of some pieces, in the order that they were drawn."""
        return [self.glyphs[index] for index in np.flatnonzero(np.isin(self._pieces, pieces)).tolist()]

    def glyphs_in(self, is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Mark the glyphs whose pieces are marked."""
        return np.append(is_chosen, False)[self._pieces]

    def grouped(self, groups: NDArray[np.intp]) -> NDArray[np.intp]:
        """Give each glyph the group that its piece is in, or -1."""
        return np.append(groups, -1)[self._pieces]

    def places_of(self, pieces: NDArray[np.integer]) -> NDArray[np.intp]:
        """The place of each piece's glyph in the order of drawing, or -1."""
        return np.where(self.covered[pieces], self._owners[pieces], -1)

    def pieces_of(self, places: range) -> NDArray[np.intp]:
        """The pieces of the glyphs at some places in that order."""
        return np.flatnonzero(self.covered & (self._owners >= places.start) & (self._owners < places.stop))

    def is_in_prose_font(self, pieces: NDArray[np.integer], line: NDArray[np.integer]) -> bool:
        """Whether some pieces are code, a bare number, or letters in a font of their line's words and of no maths."""
        glyphs = self.within(pieces)
        in_words = compress(self.glyphs, np.isin(self._pieces, line) & (self._evidence < 0))
        in_maths = compress(self.glyphs, self._evidence > 0)
        fonts = {glyph.font for glyph in in_words} - {glyph.font for glyph in in_maths if glyph.text.isalpha()}
        is_level = all(abs(glyph.baseline - glyphs[0].baseline) < NEARLY_LEVEL * glyph.size for glyph in glyphs)
        is_number = all(glyph.text.isdigit() or glyph.text in "/.%" for glyph in glyphs)
        return is_level and all(
            is_number or glyph.monospaced or glyph.text in _IN_PROSE or (glyph.text.isalpha() and glyph.font in fonts)
            for glyph in glyphs
        )

    def is_whole_formula(self, pieces: NDArray[np.integer]) -> bool:
        """Whether some pieces hold maths, and nothing around them may belong to it."""
        is_chosen = np.isin(self._pieces, pieces)
        places = np.flatnonzero(is_chosen)
        if not (self._evidence[places] > 0).any() or has_open_end([self.glyphs[at] for at in places.tolist()]):
            return False
        is_left_out = ((self._evidence > 0) & (self._pieces >= 0) & ~is_chosen)[places[0] : places[-1]]
        return not (
            is_left_out.any() or any(goes_on(self.glyphs, self._evidence, end) for end in (places[0], places[-1] + 1))
        )


def _is_stuck(
    pieces: NDArray[np.intp], boxes: NDArray[np.integer], glyph_boxes: NDArray[np.float32], sizes: NDArray[np.float32]
) -> NDArray[np.bool_]:
    """Mark the glyphs that are too pale to be a piece, or are stuck to a frame."""
    heights = np.maximum(glyph_boxes[:, 3] - glyph_boxes[:, 1], sizes)
    return np.asarray(np.append(boxes[:, 3] - boxes[:, 1], np.inf)[pieces] > _FRAME_HEIGHT * heights)


def _joins_rows(
    pieces: NDArray[np.intp], baselines: NDArray[np.float64], sizes: NDArray[np.float32], is_word: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Mark the glyphs of each piece that has letters of two lines of prose."""
    highest, lowest = (np.full(pieces.max() + 2, start) for start in (np.inf, -np.inf))
    np.minimum.at(highest, pieces[is_word], baselines[is_word])
    np.maximum.at(lowest, pieces[is_word], baselines[is_word])
    return np.asarray((lowest - highest)[pieces] > _NEXT_LINE * sizes)


def _with_strays_placed(
    pieces: NDArray[np.intp],
    is_stray: NDArray[np.bool_],
    glyph_boxes: NDArray[np.float32],
    sizes: NDArray[np.float32],
    phrases: NDArray[np.intp],
) -> NDArray[np.intp]:
    """Give each stray glyph the piece of the nearest in its phrase."""
    left, _, right, _ = glyph_boxes.T
    found = pieces.copy()
    for stray in np.flatnonzero(is_stray & (sizes > 0)):
        if len(placed := np.flatnonzero((phrases == phrases[stray]) & ~is_stray)):
            found[stray] = pieces[placed[np.maximum(left[placed] - right[stray], left[stray] - right[placed]).argmin()]]
    return found


def _best(
    count: int, keys: NDArray[np.intp], values: NDArray[np.intp], scores: NDArray[np.float32]
) -> NDArray[np.intp]:
    """For each key below `count`, its value with the highest score, or -1."""
    best, order = np.full(count, -1), np.argsort(scores)
    best[keys[order]] = values[order]
    return best


def _overlaps(
    boxes: NDArray[np.integer], glyph_boxes: NDArray[np.float32]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float32]]:
    """The pairs of a piece and a glyph whose boxes overlap, and the area that each pair shares."""
    grown = glyph_boxes + np.array([-1, -1, 1, 1], np.float32) * _SLACK / 2
    found = []
    for band in np.array_split(np.argsort(boxes[:, 1]), len(boxes) // _BAND + 1):
        part = boxes[band].astype(np.float32)[:, None]
        near = np.flatnonzero(
            (grown[:, 3] > part[..., 1].min(initial=np.inf)) & (grown[:, 1] < part[..., 3].max(initial=0))
        )
        width, height = (
            np.minimum(part[..., k + 2], grown[near, k + 2]) - np.maximum(part[..., k], grown[near, k]) for k in (0, 1)
        )
        pieces, glyphs = np.nonzero((width > 0) & (height > 0))
        found.append((band[pieces], near[glyphs], width[pieces, glyphs] * height[pieces, glyphs]))
    all_pieces, all_glyphs, shared = map(np.concatenate, zip(*found, strict=True))
    return all_pieces, all_glyphs, shared


def _areas(boxes: NDArray[np.number]) -> NDArray[np.float32]:
    return (boxes[:, 2:] - boxes[:, :2] + _SLACK).prod(1, np.float32)


def _is_garbled(glyphs: Sequence[Glyph]) -> bool:
    """Whether many characters are unknown, or the letters are not those of any language, as with a wrong encoding."""
    counts = Counter("".join(glyph.text for glyph in glyphs if not is_maths(glyph)))
    if counts[UNKNOWN] > _MOST_UNKNOWN * len(glyphs):
        return True
    latin = {letter: count for letter, count in counts.items() if unicodedata.name(letter, "").startswith("LATIN")}
    if (letters := sum(latin.values())) < max(_FEWEST_LATIN, counts.total() / _LATIN_ONE_IN):
        alphanumeric = (count for text, count in counts.items() if text.isalnum())
        return counts.total() > _FEWEST_OF_OTHER_TEXT and sum(alphanumeric) < _LEAST_ALPHANUMERIC * counts.total()
    return sum(count for letter, count in latin.items() if letter.lower() in _COMMON) < _LEAST_COMMON_LETTERS * letters


def _fits_the_ink(glyphs: Sequence[Glyph], pixels: NDArray[np.uint8]) -> bool:
    """Whether the boxes hug ink of their font's size. Those of OCR that lies under a scan's picture do not."""
    letters = [glyph for glyph in glyphs if glyph.text.isalnum() and glyph.upright]
    hugging = []
    for glyph in letters[:: len(letters) // _SAMPLE + 1]:
        left, top, right, bottom = (max(round(edge), 0) for edge in glyph.box)
        inside = pixels[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]  # a stem may fill a whole side
        reach = max(round(_EDGE * glyph.size), 2) + 1
        edges = inside[:reach], inside[-reach:], inside[:, :reach], inside[:, -reach:]
        is_sized = _LOWEST_LETTER * glyph.size < bottom - top < _TALLEST_LETTER * glyph.size
        hugging.append(is_sized and inside.size > 0 and min(int(np.ptp(edge)) for edge in edges) > _INK_CONTRAST)
    return sum(hugging) >= _LEAST_HUGGING * len(hugging)
