"""Exact: do two formulas set the same glyphs, in the same order and the same vertical arrangement?"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, pairwise, takewhile
from pathlib import Path

from matplotlib import dviread

from unrender.render.tex import typeset

_TOLERANCE = 1.5  # points
_AXIS = 3.0  # points from the baseline to the middle of a line
# Full stop, comma and slash in the maths italic, and their codes in the text fonts.
_PUNCTUATION = {58: ord("."), 59: ord(","), 61: ord("/")}
_TEXT_FAMILY = {"cmmi": "cmr", "cmmib": "cmbx"}


@dataclass(frozen=True)
class Layout:
    glyphs: tuple[tuple[str, float, int], ...]  # font family, size, code
    steps: tuple[float, ...]  # the rise from each glyph to the next
    rules: tuple[int, ...]  # how many glyphs each rule spans


def exact(gold: Layout, predicted: Layout) -> bool:
    return (
        gold.glyphs == predicted.glyphs
        and gold.rules == predicted.rules
        and all(a * b > 0 or abs(a - b) < _TOLERANCE for a, b in zip(gold.steps, predicted.steps, strict=True))
    )


def layouts(formulas: Sequence[str]) -> list[Layout | None]:
    """Compile to DVI; None where a formula does not compile."""
    found: list[Layout | None] = [None] * len(formulas)
    for document in typeset(formulas, "dvi").documents:
        index_of = {page: index for index, page in document.pages.items()}
        with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
            path = Path(folder, "job.dvi")
            path.write_bytes(document.data)
            with dviread.Dvi(str(path), 72.27) as dvi:
                for number, page in zip(range(max(index_of) + 1), dvi, strict=False):
                    if number in index_of:
                        found[index_of[number]] = _layout(page)
    return found


@cache
def _glyph(font: bytes, size: float, code: int) -> tuple[str, float, int]:
    family = re.sub(r"\d+$", "", font.decode())
    if family in _TEXT_FAMILY and code in _PUNCTUATION:
        family, code = _TEXT_FAMILY[family], _PUNCTUATION[code]
    return family, round(size, 1), code


def _layout(page: dviread.Page) -> Layout:
    text = page.text
    return Layout(
        tuple(_glyph(glyph.font.texname, glyph.font.size, glyph.glyph) for glyph in text),
        tuple(round(after.y - before.y, 2) for before, after in pairwise(text)),
        tuple(_span(rule, text) for rule in page.boxes),
    )


def _span(rule: dviread.Box, text: list[dviread.Text]) -> int:
    """How many glyphs in a row lie over or under a rule. Those of other lines do not count."""
    within = [rule.x <= glyph.x + glyph.width / 2 <= rule.x + rule.width for glyph in text]
    nearest = min(compress(range(len(text)), within), key=lambda i: abs(text[i].y + _AXIS - rule.y), default=None)
    if nearest is None:
        return 0
    return sum(takewhile(bool, within[nearest:])) + sum(takewhile(bool, reversed(within[:nearest])))
