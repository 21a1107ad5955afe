"""Vary an example in ways that leave its truth as it is, so that each page teaches many times. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Floats
from unrender.document.ink.pieces import Kind
from unrender.training.layout.examples import Example, bits

_SIZES = (16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 224, 256, 288, 320, 384)  # of a page, in phrases
_MOST_PHRASES = _SIZES[-1]  # the work grows with their square
_NARROWEST_GAP = 0.7  # between columns
_AXES = [0, 1, 0, 1, 1]  # along which the sides of a box and its baseline are measured
_OF_FINDER = len(Kind) + 3  # the first so many looks


def varied(example: Example, rng: np.random.Generator) -> Example:
    """Some phrases are repeated to reach one of a few sizes, since each new size sets up new kernels."""
    example = _cropped(example, rng) if rng.random() < 0.22 else example
    kept = _kept(example, rng)
    graph, truth = example.only(kept)
    boxes, page = _moved(_spread(graph.boxes, truth, graph.page[0], rng), graph.page, rng)
    looks = graph.looks + rng.normal(0, rng.choice((0.02, 0.12)), graph.looks.shape).astype(np.float32)
    if rng.random() < 0.15:  # the finder errs more on real pages
        is_blurred = rng.random(len(looks)) < rng.random()
        looks[is_blurred, :_OF_FINDER] = looks[rng.integers(len(looks), size=is_blurred.sum()), :_OF_FINDER]
    wording, marks = graph.wording, graph.marks.copy()
    marks[:, 2] = _drawing_order(marks[:, 2], boxes, truth["block"], rng)
    if rng.random() < 0.17:  # all of the page is a picture, or only one table
        is_pictured = (truth["table"] == truth["table"].max()) | (rng.random() < 0.7)
        wording, marks[is_pictured, 1:] = wording * ~is_pictured[:, None], -1
    repeated = rng.integers(len(kept), size=_SIZES[np.searchsorted(_SIZES, len(kept))] - len(kept))
    found = Example(graph._replace(boxes=boxes, page=page, looks=looks, wording=wording, marks=marks), truth)
    return found.only(np.append(np.arange(len(kept)), repeated))


def _cropped(example: Example, rng: np.random.Generator) -> Example:
    """Make a small page of some blocks that are read one after another, as a screenshot or a short note has them."""
    truth = example.truth
    if truth["order"].max() < 0:
        return example
    units = np.unique(np.where(truth["table"] < 0, truth["order"], -2 - truth["table"]), return_inverse=True)[1]
    read = units[np.argsort(truth["order"])][np.sort(truth["order"]) >= 0]
    read = read[np.diff(read, prepend=-1) != 0]
    first = max(np.flatnonzero(read == rng.choice(units[truth["order"] >= 0]))[0] - rng.integers(3), 0)
    is_kept = np.isin(units, read[first : first + rng.integers(1, 8)])
    is_kept &= truth["row"] < rng.choice((3, 4, 6, 10, 99, 99))
    if is_kept.sum() < 2:
        return example
    graph, truth = example.only(np.flatnonzero(is_kept))
    start = graph.boxes[:, :2].min(0) - rng.uniform(0.3, rng.choice((2, 10)), 2)
    page = graph.boxes[:, 2:4].max(0) - start + rng.uniform(0.3, rng.choice((2, 10)), 2)
    page[1] += rng.choice((0, rng.uniform(0, 40)))
    boxes = (graph.boxes - start[_AXES]).astype(np.float32)
    return Example(graph._replace(boxes=boxes, page=page.astype(np.float32)), truth)


def _kept(example: Example, rng: np.random.Generator) -> NDArray[np.intp]:
    """Leave out the furniture, or some cells, or a stretch of a crowded page."""
    truth = example.truth
    is_kept = (truth["roles"] != bits("furniture")) | (rng.random() > 0.08)
    if rng.random() < 0.2:
        is_empty = rng.random(truth["block"].max() + 2) < rng.uniform(0, 0.3)
        is_kept &= ~(is_empty[truth["block"]] & (truth["column"] > 0) & (truth["is_header"] == 0))
    kept = np.flatnonzero(is_kept) if is_kept.sum() > 1 else np.arange(len(truth))
    start = int(np.clip(rng.integers(-_MOST_PHRASES, len(kept)), 0, max(len(kept) - _MOST_PHRASES, 0)))
    return kept[start : start + _MOST_PHRASES]


def _spread(boxes: Floats, truth: NDArray[np.void], width: float, rng: np.random.Generator) -> Floats:
    """Move the columns of each table apart, or together, as far as there is room."""
    boxes = boxes.copy()
    for table in np.unique(truth["table"][truth["column"] > 0]) if rng.random() < 0.6 else ():
        cells = truth["table"] == table
        own, first, end = boxes[cells], truth["column"][cells], truth["column_end"][cells]
        is_beside = (boxes[:, 3] > own[:, 1].min()) & (boxes[:, 1] < own[:, 3].max()) & (boxes[:, 0] > own[:, 2].max())
        room = max(boxes[is_beside, 0].min(initial=width) - own[:, 2].max() - 2, 0)
        gaps = [
            own[first >= column, 0].min(initial=width) - own[end <= column, 2].max(initial=0)
            for column in range(1, end.max())
        ]
        narrower = (np.array(gaps) - _NARROWEST_GAP).clip(0) * rng.random(len(gaps)) * (rng.random() < 0.6)
        wider = rng.dirichlet(np.ones(len(gaps))) * rng.random() * (room + narrower.sum()) * (rng.random() < 0.6)
        shifts = np.cumsum([0, *(wider - narrower)])
        boxes[cells, 0:3:2] += (shifts[first, None] + shifts[end - 1, None]) / 2
    return boxes


def _moved(boxes: Floats, page: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Stretch the page, change its margins, and shake and tilt it a little."""
    stretch = np.exp(rng.normal(0, 0.05) + rng.normal(0, (0.07, 0.04)))
    margins = np.stack([boxes[:, :2].min(0), page - boxes[:, 2:4].max(0)])
    wider = margins * rng.uniform(-0.7, 0.9, (2, 2)) * (rng.random() < 0.6)
    shaken = rng.normal(0, rng.choice((0.005, 0.04)), (len(boxes), 2))
    shaken += boxes[:, 1::-1] * (1, -1) * rng.normal(0, 0.002) * (rng.random() < 0.3)
    moved = (boxes + (wider[0] + shaken)[:, _AXES]) * stretch[_AXES]
    return moved.astype(np.float32), ((page + wider.sum(0)) * stretch).astype(np.float32)


def _drawing_order(ranks: Floats, boxes: Floats, blocks: NDArray[np.int16], rng: np.random.Generator) -> Floats:
    """Programs draw in the order of reading, or frame by frame in any order, or line by line across the page."""
    way = rng.random()
    if way < 0.45:
        return ranks
    if way < 0.75:
        frames = (rng.random(blocks.max() + 2) < rng.uniform(0.05, 0.6)).cumsum()
        order = np.lexsort((ranks, rng.random(frames[-1] + 1)[frames[blocks]]))
    else:
        order = np.lexsort((boxes[:, 0], (2 * boxes[:, 4]).round())[:: 1 if way < 0.94 else -1])
    return np.where(ranks < 0, -1, np.argsort(order)).astype(np.float32)
