"""Draw a worker's chunks ahead of it, in processes that take the time which training leaves idle.

Workers wait for each other at every step, and a GPU needs many cores to feed it.
"""

import itertools
import os
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, IterableDataset, get_worker_info

from unrender.errors import UnrenderError
from unrender.preprocess.ink import CELL_PX
from unrender.training.batches import Sample, Sampler
from unrender.util.process_map import stop_with_parent
from unrender.util.thread_map import usable_cores

T = TypeVar("T")
Chunk = list[list[Sample]]
_NICENESS = 10
_KEPT = 300  # batches, for each count of uses


class Chunks(Dataset[Chunk | UnrenderError]):
    """A worker's chunks, each by the number of the first worker's chunk beside it."""

    def __init__(self, sampler: Sampler, rank: int) -> None:
        self._sampler, self._rank = sampler, rank

    def __getitem__(self, first: int) -> Chunk | UnrenderError:
        """An error is returned, since the loader would put a traceback into its message."""
        try:
            chunk = self._sampler.chunk(first + self._rank, fonts_of=first)
        except UnrenderError as error:
            return error
        random.Random(first).shuffle(chunk)  # alike in all workers, so that their steps take equally long
        return chunk


class _Stream(IterableDataset[T | UnrenderError]):
    def __init__(self, draw: Callable[[random.Random], Iterator[T]], rng: random.Random) -> None:
        self._draw, self._rng = draw, rng

    def __iter__(self) -> Iterator[T | UnrenderError]:
        process = get_worker_info()
        try:
            yield from self._draw(random.Random(f"{self._rng.random()} {process.id}") if process else self._rng)
        except UnrenderError as error:
            yield error


def drawers(device: torch.device, workers: int) -> int:
    """Choose how many processes draw for each worker. A lone worker on the processor keeps to its one core."""
    if sys.platform != "linux":  # they are forked, so that they share the formulas
        return 0
    if device.type == "cuda":
        return max(usable_cores() // min(workers, torch.cuda.device_count()) - 1, 1)
    return int(workers > 1)


def drawn_ahead(chunks: Chunks, first: int, step: int, processes: int) -> Iterator[Chunk]:
    """Yield the chunks from `first` on. They are the same however many processes draw them."""
    return _loaded(chunks, processes, itertools.count(first, step))


def drawn_endlessly(draw: Callable[[random.Random], Iterator[T]], rng: random.Random, processes: int) -> Iterator[T]:
    """Yield what `draw` yields: here, or in turn from processes that each have a generator of their own."""
    return _loaded(_Stream(draw, rng), processes)


def _loaded(source: Dataset[T | UnrenderError], processes: int, numbers: Iterable[int] | None = None) -> Iterator[T]:
    for drawn in DataLoader(
        source,
        batch_size=None,
        sampler=numbers,
        collate_fn=lambda drawn: drawn,
        num_workers=processes,
        multiprocessing_context="fork" if processes else None,
        worker_init_fn=_begin_drawing,
    ):
        if isinstance(drawn, UnrenderError):
            raise drawn
        yield drawn


def used_again(chunks: Iterator[Chunk], uses: int) -> Iterator[list[Sample]]:
    """Yield each batch; and while no new one is ready, one of the least used, moved against the grid, up to `uses`."""
    rng, spare = random.Random(0), [deque[list[Sample]](maxlen=_KEPT) for _ in range(uses)]  # by their uses so far
    spare[0] += next(chunks)  # in this thread, with which the drawing processes end
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, chunks)
        while True:
            if not spare[0] and (coming.done() or not any(spare)):
                spare[0] += coming.result()
                coming = pool.submit(next, chunks)
            used = next(used for used, batches in enumerate(spare) if batches)
            batch = spare[used].popleft()
            for later in spare[used + 1 : used + 2]:
                later.append(batch)
            yield [_shifted(sample, rng) for sample in batch] if used else batch


def _shifted(sample: Sample, rng: random.Random) -> Sample:
    shift = [rng.randrange(CELL_PX) for _ in range(2)]
    ink = np.pad(sample.ink, [(pixels, -pixels % CELL_PX) for pixels in shift])
    return sample._replace(ink=ink, anchors=sample.anchors + np.array(shift, np.float32))


def _begin_drawing(_: int) -> None:
    stop_with_parent()
    os.nice(_NICENESS)
