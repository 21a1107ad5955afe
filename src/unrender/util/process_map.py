"""Work through a long list in batches, on all cores, with a progress bar."""

import contextlib
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

from unrender.errors import UnrenderError

T = TypeVar("T")
R = TypeVar("R")

# NumPy would give each worker a thread for every core, and they would spin in wait.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


def stop_with_parent() -> None:
    """Call this in a worker. Left alone after a kill, it would go on using a core and writing files."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def environment_defaults(variables: Mapping[str, str]) -> Iterator[None]:
    """Processes started within get these variables, except those that the user has set."""
    unset = {name: value for name, value in variables.items() if name not in os.environ}
    os.environ.update(unset)
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]


def map_batches(
    work: Callable[[Sequence[T]], list[R]], items: Sequence[T], size: int, workers: int | None, title: str
) -> Iterator[R]:
    """Yield what `work` returns for each item, in order."""
    from tqdm import tqdm  # slow to import, in every worker too

    batches = [items[start : start + size] for start in range(0, len(items), size)]
    workers = min(workers or os.cpu_count() or 1, len(batches))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), stop_with_parent) if workers > 1 else None
    try:
        with environment_defaults(ONE_THREAD):
            done = pool.map(work, batches) if pool else map(work, batches)
        with tqdm(desc=title, total=len(items), unit=" formulas", disable=None) as bar:
            for results in done:
                bar.update(len(results))
                yield from results
    except BrokenExecutor as error:
        raise UnrenderError("a worker was killed, perhaps for lack of memory; try fewer --workers") from error
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
