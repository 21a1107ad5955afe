"""Find the ink of a page that may be written by hand: level, and without the lines of ruled or squared paper."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from unrender.document.ink.pieces import Ink, find_ink
from unrender.document.prepare.view import View
from unrender.inputs.page import Page
from unrender.preprocess.components import Integers
from unrender.preprocess.deskew import line_sharpness
from unrender.preprocess.grain import without_grain
from unrender.preprocess.lighting import evenly_lit
from unrender.preprocess.ops import Pixels, min_max_filter

_ANGLES, _SAMPLES, _BANDS = np.arange(-60, 61) / 5, 6000, 600  # degrees; pixels of ink; and bands to the page's height
_STRIPS, _ALONG = 4, 25  # in which a ruling is sought; and the percentile of a strip's row that is its darkness
_DRIFTS = 150  # a ruling may drift from level by the page's height over this
_DARKER = 1.3  # writing is so much darker than the ruling that it crosses
_MOST_PIECES, _FEWEST_LETTERS = 2000, 12
_PAGE_OF_PRINT = 300  # letters; fewer may be bits of a ruling
_LETTER, _IN_LINE = (0.3, 1.1), 0.03  # ems: the least and greatest height of one; and between two in one line of print
_NEIGHBOURS = 3.0  # ems
_PRINTED = 0.45  # the share of letters whose head and foot are both level with a neighbour's


def handwritten_ink(page: Page) -> tuple[View, Ink] | None:
    """None for a page whose letters stand as evenly as print's."""
    lit = replace(page, image=evenly_lit(without_grain(page.image)))
    ink = find_ink(lit.pixels)
    if not len(ink) or (len(letters := _letters(ink)) > _PAGE_OF_PRINT and _is_even(letters, ink.em)):
        return None
    rows, columns = (axis[:: ink.areas.sum() // _SAMPLES + 1] for axis in np.nonzero(ink.owners >= 0))
    angle = float(_ANGLES[line_sharpness(columns, rows, _ANGLES, max(len(ink.owners) / _BANDS, 1)).argmax()])
    darkness = View(replace(page, image=Image.fromarray(ink.darkness)), angle).page.pixels
    ink = find_ink(255 - _unruled(_unruled(darkness).T).T)
    is_written = len(ink) <= _MOST_PIECES and len(letters := _letters(ink)) >= _FEWEST_LETTERS
    return (View(page, angle), ink) if is_written and not _is_even(letters, ink.em) else None


def _letters(ink: Ink) -> Integers:
    heights = (ink.boxes[:, 3] - ink.boxes[:, 1]) / ink.em
    return ink.boxes[(heights > _LETTER[0]) & (heights < _LETTER[1])][:_MOST_PIECES]


def _is_even(letters: Integers, em: float) -> bool:
    """Print may lie on its side."""
    apart = np.abs(letters.T[:, None] - letters.T[..., None])
    is_level = (np.maximum(apart[:2], apart[2:]) <= max(_IN_LINE * em, 1)) & (apart[1::-1] < _NEIGHBOURS * em)
    return bool((is_level.sum(2) > 1).sum(1).max() > max(_PRINTED * len(letters), _FEWEST_LETTERS / 2))


def _unruled(darkness: Pixels) -> Pixels:
    """Clear the level lines that run through all strips of the page but one, as no fraction's bar does."""
    strips = np.array_split(min_max_filter(darkness, 3, np.maximum), _STRIPS, 1)
    lines = np.stack([np.percentile(strip, _ALONG, axis=1) for strip in strips])
    drift = len(darkness) // _DRIFTS + 1
    nearby = sliding_window_view(np.pad(lines, ((0, 0), (drift, drift))), 2 * drift + 1, 1).max(2)
    rulings = np.minimum(lines, _DARKER * np.sort(nearby, 0)[1]).T.repeat([strip.shape[1] for strip in strips], 1)
    return darkness * (darkness > _DARKER * rulings)
