"""Bound the work on one page, in the units of a formula's budget. What it cannot afford is kept as pictures."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unrender.document.ink.region import Region
from unrender.pipeline.budget import Budget, MeteredBackend
from unrender.pipeline.recognizer import Recognizer
from unrender.preprocess.ink import Ink
from unrender.runtime.backend import Encoded

_FOR_LINES, _FOR_FORMULAS = 280_000, 150_000
_LINE, _SEEN_PIECE, _TYPED_PIECE = 100, 19, 3  # what a line costs, and each of its pieces by OCR or from a text layer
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


def affordable(regions: Sequence[Region], has_text_layer: bool) -> Iterator[Region]:
    """Turn each region whose lines cost more than is left into a figure."""
    left, per_piece = _FOR_LINES, _TYPED_PIECE if has_text_layer else _SEEN_PIECE
    for region in regions:
        lines = [line for row in region.cells for cell in row for line in cell.lines] or [region]
        cost = 0 if region.role == "figure" else sum(_LINE + per_piece * len(line.pieces) for line in lines)
        if cost <= left:
            left -= cost
            yield region
        else:
            yield replace(region, role="figure", cells=(), reason="the page holds more than can be read")
