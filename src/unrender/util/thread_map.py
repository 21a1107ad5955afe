"""Spread a stream of work over threads. Reading spends its time in ONNX Runtime, which releases the GIL."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 256
_AHEAD = 8  # items for each thread, so that a slow one leaves the others something to do
_SLOW = 0.05  # seconds


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    work: Callable[[T], R], items: Iterable[T], threads: int, cancel: Callable[[], None] | None = None
) -> Generator[R, None, None]:
    """Like `map`, but a bounded number of items ahead. `cancel` tells work in hand that nobody waits for it."""
    items = iter(items)
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # slow to import

    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[R]] = deque()
    try:
        while True:
            asked = time.monotonic()
            try:
                pending.append(pool.submit(work, next(items)))
            except StopIteration:
                break
            except Exception:  # the source's own: first hand over what came before it
                yield from (future.result() for future in pending)
                raise
            # A slow source, such as a watched folder, gets its result before it is asked again.
            ahead = 0 if time.monotonic() - asked > _SLOW else _AHEAD * threads
            while pending and (len(pending) > ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        if cancel:
            cancel()
        pool.shutdown(cancel_futures=True)
