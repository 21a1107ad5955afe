"""Put a page's regions in columns, and those in the order in which they are read. Lengths are in ems.

Gutters give a first order. The layout network overrules it where it is sure, block by block.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.geometry.columns import LIKELY, find_columns
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, boxes_of
from unrender.document.layout.network.answers import Relation
from unrender.document.layout.network.judge import Judgement
from unrender.document.model.box import PixelBox, around

_BY_GUTTERS = 1.5  # log-odds for the order that they give
_SUREST = 20.0
_BESIDE = 1.5  # the least height over which two blocks lie side by side, for the second to begin a column


class _Block(NamedTuple):
    column: int  # by the gutters
    regions: list[Region]
    phrases: Indices
    box: PixelBox


def ordered_columns(
    page: LabelledInk, judged: Judgement, regions: list[Region], from_right: bool = False
) -> list[list[Region]]:
    """The network has not seen pages that are read from the right."""
    boxes = boxes_of(regions)
    if from_right:
        boxes[:, ::2] = page.ink.owners.shape[1] - boxes[:, 2::-2]
    is_text = np.array([region.role not in ("display", "rule") for region in regions], np.bool_)
    columns = [[regions[at] for at in column] for column in find_columns(boxes, is_text, page.em, LIKELY)]
    blocks = [block for number, column in enumerate(columns) for block in _blocks(judged, number, column)]
    if from_right or not blocks or not all(len(block.phrases) for block in blocks):
        return columns
    odds = judged.between([block.phrases for block in blocks], Relation.BEFORE) - _BY_GUTTERS * np.sign(
        np.subtract.outer(*[np.arange(len(blocks))] * 2)
    )
    earlier = (1 / (1 + np.exp(-odds.clip(-_SUREST, _SUREST)))).sum(0)
    runs: list[list[_Block]] = []
    for block in (blocks[index] for index in np.argsort(earlier, kind="stable")):
        if not runs or block.column != runs[-1][-1].column or _is_beside(block, runs[-1], page.em):
            runs.append([])
        runs[-1].append(block)
    return [[region for block in run for region in block.regions] for run in runs]


def _blocks(judged: Judgement, number: int, column: list[Region]) -> list[_Block]:
    """List a column's from the top. A display's number, and what has no phrase, goes with the region before it."""
    found, key = defaultdict[int, list[Region]](list), None
    regions = sorted((region for region in column if region.role != "rule"), key=lambda region: sum(region.box[1::2]))
    keys = [-1 if region.role == "number" else judged.block_of(region.pieces) for region in regions]
    for region, own in zip(regions, keys, strict=True):
        key = own if own >= 0 else key if key is not None else next((other for other in keys if other >= 0), -1)
        found[key].append(region)
    return [
        _Block(
            number,
            regions,
            judged.phrases_in(np.concatenate([region.pieces for region in regions])),
            around(region.box for region in regions),
        )
        for regions in found.values()
    ]


def _is_beside(block: _Block, run: list[_Block], em: float) -> bool:
    """Whether it lies beside prose or a float of the run, across a gutter that was not found."""
    left, top, right, bottom = block.box
    return any(
        min(bottom, other.box[3]) - max(top, other.box[1]) > _BESIDE * em
        and (left > other.box[2] or right < other.box[0])
        and not any(region.role in ("display", "number") for region in (*block.regions, *other.regions))
        for other in run
    )
