"""Find a PDF's listings: lines of code, or of a program's output, which are kept as they were typed.

The finder takes much of them for maths, but the text layer knows their monospaced fonts. Lengths are in ems.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices, centred_in
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import RULE, UNKNOWN, Glyph

_AS_TYPED = str.maketrans("’‘−∗ˆ˜∼␣" + RULE, "'`-*^~~ _")
_ADDRESS = re.compile(r"@[\w-]+\.\w|://|www\.")
_WORD = re.compile(r"[(\"']?[^\W\d_]+[.,:;!?)\"']*")
_MONOSPACED = 0.85  # the least share of a row; some packages take a minus or a brace from another font
_TYPEWRITTEN, _WORDS = 0.9, 0.75  # the shares of monospaced glyphs, and of plain words, on a page of typewritten prose
_LEADING, _FURTHEST = 1.45, 4.2  # between baselines: in a paragraph, and across a listing's empty lines
_FEW_ROWS = 3  # which may be a figure's label, a table's cell or an address
_LONGEST_LABEL = 40  # characters
_FRAME, _HAIRLINE = 1.2, 0.2
_SMALLER = 0.9  # the most that a line's number has of its code's size, if both are monospaced
_INDENT = 0.3  # the least that sets a row off from the line above
_LEAST_STEP, _MOST_STEP = 0.9, 1.5  # advances from a glyph to the next, with no space between them
_ROUND_UP = 0.3  # lines by which a drop may fall short of a whole number of them


class _Row(NamedTuple):
    places: range  # in the text layer
    glyphs: list[Glyph]  # without the line's number

    @property
    def is_code(self) -> bool:
        shown = [glyph for glyph in self.glyphs if glyph.text != RULE]
        is_legible = all(glyph.upright and glyph.text != UNKNOWN for glyph in shown)
        return is_legible and sum(glyph.monospaced for glyph in shown) >= _MONOSPACED * len(shown)

    def drop_from(self, above: "_Row") -> float:
        return (self.glyphs[0].baseline - above.glyphs[0].baseline) / max(self.glyphs[0].size, 1)


def find_listings(page: LabelledInk, layer: TextLayer) -> list[Region]:
    """A listing's ink takes in its frame and the numbers of its lines. Its text is without them."""
    if not any(glyph.monospaced for glyph in layer.glyphs):
        return []
    rows, found = [_row(layer.glyphs, row) for row in layer.rows], []
    for above, run in () if _is_typewritten(rows) else _runs(rows):
        text, pieces = _text(run), layer.pieces_of(range(run[0].places.start, run[-1].places.stop))
        if len(pieces) and (len(run) > _FEW_ROWS or _stands_apart(page, pieces, text, above, run)):
            found.append(replace(page.region("code", np.union1d(pieces, _frame(page, layer, pieces))), text=text))
    return found


def _row(glyphs: Sequence[Glyph], places: list[int]) -> _Row:
    typed = [glyphs[index] for index in places]
    start = next((index for index, glyph in enumerate(typed) if not glyph.text.isdigit()), len(typed))
    is_numbered = 0 < start < len(typed) and (not typed[0].monospaced or typed[0].size < _SMALLER * typed[start].size)
    return _Row(range(places[0], places[-1] + 1), typed[start * is_numbered :])


def _is_typewritten(rows: Sequence[_Row]) -> bool:
    glyphs = [glyph for row in rows for glyph in row.glyphs]
    if sum(glyph.monospaced for glyph in glyphs) < _TYPEWRITTEN * len(glyphs):
        return False
    words = _text(rows).split()
    return sum(bool(_WORD.fullmatch(word)) for word in words) > _WORDS * len(words)


def _runs(rows: Sequence[_Row]) -> Iterator[tuple[_Row | None, list[_Row]]]:
    """Yield the rows of code that follow one another down a column, with the row that was drawn before them."""
    above, run = None, list[_Row]()
    for before, row in pairwise([None, *rows]):
        assert row
        is_next = bool(run) and 0 < row.drop_from(run[-1]) < _FURTHEST
        if is_next and all(glyph.text.isdigit() and not glyph.monospaced for glyph in row.glyphs):
            run[-1] = run[-1]._replace(places=range(run[-1].places.start, row.places.stop))  # an empty line's number
            continue
        if run and not (is_next and row.is_code):
            yield above, run
            run = []
        if row.is_code:
            above = above if run else before
            run.append(row)
    if run:
        yield above, run


def _stands_apart(page: LabelledInk, pieces: Indices, text: str, above: _Row | None, rows: Sequence[_Row]) -> bool:
    """Whether a few rows have a letter, and are no label, heading, cell, address or line of a paragraph."""
    first = rows[0].glyphs[0]
    is_in_paragraph = (
        len(rows) == 1
        and above is not None
        and 0 < rows[0].drop_from(above) < _LEADING
        and first.x < above.glyphs[0].x + _INDENT * first.size
        and above.glyphs[-1].text not in ".:"
    )
    is_announced = above is not None and above.glyphs[-1].text == ":" and 0 < rows[0].drop_from(above) < _FURTHEST
    is_short = (len(rows) == 1 or len(text) < _LONGEST_LABEL) and not is_announced
    is_other = is_short and page.chance(pieces, [Kind.FIGURE, Kind.FURNITURE, Kind.HEADING, Kind.NUMBER]) > 0.5
    is_cell = page.labels.in_table[pieces].mean() > 0.5
    return any(map(str.isalpha, text)) and not (is_in_paragraph or is_other or is_cell or _ADDRESS.search(text))


def _frame(page: LabelledInk, layer: TextLayer, pieces: Indices) -> Indices:
    """Find the lines that are drawn down a listing's side."""
    boxes = page.ink.boxes
    is_near = centred_in(np.add(page.ink.box(pieces), np.multiply((-1, -1, 1, 1), _FRAME * page.em)).tolist(), boxes)
    return np.flatnonzero(is_near & ~layer.covered & (boxes[:, 2] - boxes[:, 0] < _HAIRLINE * page.em))


def _text(rows: Sequence[_Row]) -> str:
    """Type the rows out, with their indents, their spaces and their empty lines."""
    steps = [
        b.x - a.x
        for row in rows
        for a, b in pairwise(row.glyphs)
        if _LEAST_STEP < (b.x - a.x) / max(a.advance, 1) < _MOST_STEP
    ]
    pitch = max(median(steps or [rows[0].glyphs[0].advance]), 1)
    leading = min(max(min((row.drop_from(above) for above, row in pairwise(rows)), default=1), 1), _LEADING)
    left, text = min(row.glyphs[0].x for row in rows), ""
    for above, row in zip([None, *rows], rows, strict=False):
        text += "\n" * max(int(row.drop_from(above) / leading + _ROUND_UP), 1) if above else ""
        pen = left
        for glyph in row.glyphs:
            text += " " * round((glyph.x - pen) / pitch) + glyph.text
            pen = glyph.x + pitch * len(glyph.text)
    return text.translate(_AS_TYPED)
