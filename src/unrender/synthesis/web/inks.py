"""Label each glyph and rule of a printed page for the finder, by the part that it lies in. Lengths are in points."""

import ctypes
import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unrender.document.ink.pieces import Kind
from unrender.synthesis.pages.marks import Trait
from unrender.synthesis.pages.sheets import MARK, Sheet, owners_on, things_on
from unrender.synthesis.web.labels import Part
from unrender.synthesis.web.sheets import Material, print_sheets

_OLD = 0.2  # the share of pages that are mostly scanned
_THICKEST_RULE, _CORNERS = 2.5, 5  # a filled path that is thicker, and has no more segments, is a shade
_NEAR, _SAME_LINE = 1.0, 0.55  # from a thing's middle to its part; and ems between baselines
_VAGUE = ("title", "authors", "heading", "furniture")
_KINDS = {
    "title": Kind.HEADING,
    "heading": Kind.HEADING,
    "furniture": Kind.FURNITURE,
    "decoration": Kind.RULE,
    "display": Kind.NUMBER,
}


class _Thing(NamedTuple):
    box: tuple[float, float, float, float]
    is_text: bool
    is_shade: bool
    baseline: float
    size: float  # 0 for what is no level text


def printed_sheets(rng: random.Random, material: Material, count: int) -> Iterator[Sheet]:
    """Print pages, and yield those that have text. Each is valid until the next."""
    printed = print_sheets(rng, material, count)
    with pdfium.PdfDocument(printed[0].pdf) as shown, pdfium.PdfDocument(printed[0].pdf) as numbered:
        for _, number, parts, _ in (sheet for sheet in printed if sheet.parts):
            things = things_on(page := numbered[number - 1])
            described = [_describe(thing, page.get_height()) for thing in things]
            marks = _marks(described, parts)
            if (sizes := marks["size"][marks["size"] > 0]).size:
                em = float(np.median(sizes))
                owners, scale = owners_on(page, things, marks["kind"][1:] != Kind.SPECK, em)
                yield Sheet(shown[number - 1], marks, owners, scale, em, rng.random() < _OLD)


def _describe(thing: raw.FPDF_PAGEOBJECT, height: float) -> _Thing:
    sides, size, matrix = [ctypes.c_float() for _ in range(4)], ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFPageObj_GetBounds(thing, *sides)
    left, bottom, right, top = (side.value for side in sides)
    box = left, height - top, right, height - bottom
    if raw.FPDFPageObj_GetType(thing) in (
        raw.FPDF_PAGEOBJ_TEXT,
        raw.FPDF_PAGEOBJ_FORM,
    ):  # Chromium puts turned text in one
        raw.FPDFTextObj_GetFontSize(thing, size)
        raw.FPDFPageObj_GetMatrix(thing, matrix)
        return _Thing(box, True, False, height - matrix.f, size.value * abs(matrix.d))
    fill = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(thing, fill, ctypes.c_int())
    is_thick = min(right - left, top - bottom) > _THICKEST_RULE
    return _Thing(box, False, is_thick and fill.value > 0 and raw.FPDFPath_CountSegments(thing) <= _CORNERS, 0, 0)


def _marks(things: Sequence[_Thing], parts: Sequence[Part]) -> NDArray[np.void]:
    """A line is what has one baseline in a paragraph, in a table or among the furniture, as on TeX's pages."""
    marks = np.array([(Kind.SPECK, 0, -1, -1, 0, 0)] * (len(things) + 1), MARK)
    owners, lines = _parts_of(things, parts), defaultdict[Hashable, list[int]](list)
    for number in sorted(range(1, len(marks)), key=lambda number: -things[number - 1].size):
        thing, part = things[number - 1], owners[number - 1]
        if part is None or not (thing.is_text or part.nature in ("maths", "drawing")):
            marks["kind"][number] = Kind.SPECK if thing.is_shade else Kind.RULE
            continue
        kind, traits = _kind_of(part), Trait.TABLE * (part.table >= 0) | Trait.LOOSE * (part.nature == "loose")
        traits |= (
            Trait.BOLD * part.is_bold
            | Trait.ITALIC * part.is_italic
            | Trait.VAGUE * (part.role in _VAGUE and kind != Kind.INLINE)
        )
        baseline = part.baseline or thing.baseline
        if (
            kind in (Kind.DISPLAY, Kind.NUMBER, Kind.FIGURE, Kind.RULE)
            or not baseline
            or (thing.is_text and not thing.size)
        ):
            marks[number] = kind, traits | Trait.UNLINED * (kind != Kind.FIGURE), -1, part.formula, 0, 0
            continue
        firsts = lines[
            ("table", part.table) if part.table >= 0 else "margin" if part.role == "furniture" else part.block
        ]
        level = (at for at in firsts if abs(marks["baseline"][at] - baseline) < _SAME_LINE * marks["size"][at])
        if first := next(level, 0):
            marks[number] = kind, traits, first, part.formula, *marks[["baseline", "size"]][first]
        else:
            marks[number] = kind, traits, number, part.formula, baseline, thing.size
            firsts.append(number)
    return marks


def _kind_of(part: Part) -> Kind:
    if part.nature == "maths":
        return Kind.DISPLAY if part.role == "display" else Kind.INLINE
    return Kind.FIGURE if part.nature == "drawing" else _KINDS.get(part.role, Kind.PROSE)


def _parts_of(things: Sequence[_Thing], parts: Sequence[Part]) -> list[Part | None]:
    """Find the one that each lies deepest in. A path must lie in it wholly, as a table's line does not."""
    boxes, own = np.array([part.box for part in parts]), np.array([thing.box for thing in things]).reshape(-1, 4)
    middles = np.tile((own[:, :2] + own[:, 2:]) / 2, 2)
    own = np.where(np.array([thing.is_text for thing in things])[:, None], middles, own)[:, None]
    outside = np.maximum(boxes[:, :2] - own[..., :2], own[..., 2:] - boxes[:, 2:]).max(2)
    return [parts[at] if row[at] < _NEAR else None for row, at in zip(outside, outside.argmin(1), strict=True)]
