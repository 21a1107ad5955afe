"""Bound the work on one page, in the units of a formula's budget. What it cannot afford is kept as pictures."""

import copy
from dataclasses import replace

from unrender.document.ink.region import Region
from unrender.pipeline.budget import Budget, MeteredBackend
from unrender.pipeline.recognizer import Recognizer
from unrender.preprocess.ink import Ink
from unrender.runtime.backend import Encoded

_FOR_LINES, _FOR_FORMULAS = 280_000, 150_000
_LINE, _SEEN_PIECE, _TYPED_PIECE = 100, 5, 3  # what a line costs, and each of its pieces by OCR or from a text layer
_ASKED = 50  # by the recogniser, for a stretch of a line as long as that is high
_SHORTEST = 2.5  # heights; a shorter stretch costs it as much
_FORMULA = 100  # beside the network's work


class _PageBackend(MeteredBackend):
    def encode(self, ink: Ink) -> Encoded:
        self._budget.spend(_FORMULA)
        return super().encode(ink)


def with_page_budget(recognizer: Recognizer) -> Recognizer:
    """Make a copy that refuses formulas once those of one page have cost too much in all."""
    metered = copy.copy(recognizer)
    metered.backend = _PageBackend(recognizer.backend, Budget(limit=_FOR_FORMULAS))
    return metered


class LineBudget:
    """Pays for a page's lines first, and with what is left for the recogniser's second readings."""

    def __init__(self) -> None:
        self._left = float(_FOR_LINES)

    def affordable(self, region: Region, has_text_layer: bool) -> Region:
        """Turn a region whose lines cost more than is left into a figure."""
        per_piece = _TYPED_PIECE if has_text_layer else _SEEN_PIECE
        lines = [line for row in region.cells for cell in row for line in cell.lines] or [region]
        if region.role == "figure" or self._pays(sum(_LINE + per_piece * len(line.pieces) for line in lines)):
            return region
        return replace(region, role="figure", cells=(), reason="the page holds more than can be read")

    def may_ask(self, length: float) -> bool:
        return self._pays(_ASKED * max(length, _SHORTEST))

    def _pays(self, cost: float) -> bool:
        if can_pay := cost <= self._left:
            self._left -= cost
        return can_pay
