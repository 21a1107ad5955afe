"""Pictures of a typeset page as users have them: whole or in part, at any size, clean or scanned."""

import math
import random
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unrender.document.ink.pieces import Ink, Kind, find_ink
from unrender.document.ink.rules import with_rules_detached
from unrender.preprocess.ops import bounds, runs
from unrender.synthesis.pages.capture import on_screen, scanned
from unrender.synthesis.pages.sheets import Sheet

Window = tuple[slice, slice]  # of a sheet's `owners`


class View(NamedTuple):
    ink: Ink
    marks: NDArray[np.void]  # as a sheet's, but one for each piece, and in the picture's pixels


def random_views(sheet: Sheet, rng: random.Random) -> list[View]:
    """Picture the whole page, some runs of its lines, and a formula alone."""
    windows = [np.s_[0 : sheet.owners.shape[0], 0 : sheet.owners.shape[1]]] * (rng.random() < 0.8)
    kinds = sheet.marks["kind"].astype(np.uint8)[sheet.owners[::2, ::2]]
    body = (kinds != Kind.SPECK) & (kinds != Kind.FURNITURE)
    if body.any():
        windows += [_some_lines(body, sheet.em * sheet.scale / 2, rng) for _ in range(3)]
    views = [_view(sheet, window, rng) for window in windows]
    formulas = sheet.marks["formula"][sheet.marks["kind"] == Kind.DISPLAY]
    if len(formulas) and rng.random() < 0.7:
        inside = (sheet.marks["formula"] == rng.choice(formulas))[sheet.owners[::2, ::2]]
        if inside.any():
            views.append(_view(sheet, _doubled(*bounds(inside)), rng))
    return [view for view in views if len(view.ink) > 1]


def _some_lines(body: NDArray[np.bool_], em: float, rng: random.Random) -> Window:
    """Choose a few lines of one column, as a screenshot does. `body` is at half the scale of the sheet."""
    columns = slice(*rng.choice(runs(body.max(0), 0.7 * em)))
    lines = runs(body[:, columns].max(1))
    first = rng.randrange(len(lines))
    last = min(first + round(rng.triangular(0, 12, 2)), len(lines) - 1)
    return _doubled(slice(lines[first][0], lines[last][1]), columns)


def _doubled(rows: slice, columns: slice) -> Window:
    return np.s_[2 * rows.start - 2 : 2 * rows.stop + 2, 2 * columns.start - 2 : 2 * columns.stop + 2]


def _view(sheet: Sheet, window: Window, rng: random.Random) -> View:
    is_scan = rng.random() < (0.85 if sheet.is_old else 0.13)
    is_whole = window[0].stop - window[0].start == len(sheet.owners)
    em = rng.uniform(20, 34) if is_scan else rng.choice((rng.uniform(11, 22), rng.uniform(18, 32), rng.uniform(24, 34)))
    em *= 1.5 if (is_scan or not is_whole) and rng.random() < 0.15 else 1
    scale = em / sheet.em
    top, bottom, left, right = (end / sheet.scale for part in window for end in (part.start, part.stop))
    turn = math.radians(rng.gauss(0, 0.5)) * is_scan
    stretch = rng.uniform(0.92, 1.12) if rng.random() < 0.4 else 1
    pad = (0 if is_whole else rng.uniform(0.1, 2) * em) + rng.random()
    forward = np.array([[stretch, -turn], [turn, 1]]) * scale
    shift = pad - forward @ (left, top)
    width, height = (round(side + 2 * pad) for side in ((right - left) * scale * stretch, (bottom - top) * scale))

    pixels = np.full((height, width), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, pixels.ctypes.data, width)
    spill = rng.choice((0, 0, 0, 0.4 * em)) + 1  # a careless crop takes slivers of the lines around
    clip = raw.FS_RECTF(0, max(pad - spill, 0), width, min(height - pad + spill, height))
    if not is_whole:
        clip.left, clip.right = max(pad - 2, 0), min(width - pad + 2, width)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, sheet.page, raw.FS_MATRIX(*forward.T.ravel(), *shift), clip, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    ink = with_rules_detached(find_ink((scanned if is_scan else on_screen)(pixels, em, rng)))

    # Each piece takes the mark that most of a sample of its pixels lie on.
    places = np.flatnonzero(ink.owners >= 0)
    places = places[(ink.areas[ink.owners.ravel()[places]] < em) | (np.arange(len(places)) % 3 == 0)]
    rows, columns = np.divmod(places, width)
    x, y = (np.linalg.inv(forward) * sheet.scale @ (np.stack([columns, rows]) + 0.5 - shift[:, None])).astype(np.intp)
    found = np.zeros(len(places), np.intp)
    for dx, dy in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)):
        missing = np.flatnonzero(found == 0)
        found[missing] = sheet.owners.take((y[missing] + dy) * sheet.owners.shape[1] + x[missing] + dx, mode="clip")
    keys, votes = np.unique(ink.owners.ravel()[places].astype(np.intp) << 16 | found, return_counts=True)
    keys = keys[np.argsort(votes * (keys & 0xFFFF > 0), kind="stable")]
    owners = np.zeros(len(ink), np.intp)
    owners[keys >> 16] = keys & 0xFFFF
    middles = (ink.boxes[:, 1] + ink.boxes[:, 3]) / 2
    marks = sheet.marks[owners * ((middles > pad) & (middles < height - pad))]  # a sliver is a speck
    across = (ink.boxes[:, 0] + ink.boxes[:, 2]) / 2 - shift[0]
    marks["baseline"] = marks["baseline"] * scale + shift[1] + turn * across / stretch
    marks["size"] *= scale
    return View(ink, marks)
