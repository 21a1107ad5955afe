"""Work through batches in several processes, for work that is too much Python for threads."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from unrender.errors import UnrenderError
from unrender.util.thread_map import map_in_order, usable_cores

T = TypeVar("T")
R = TypeVar("R")

# NumPy would give each worker a thread for every core, and they would spin in wait.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
_SECONDS_TO_CLEAN_UP = 1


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
    """Yield what `work` returns for each item, in order and with a progress bar. One worker is this process."""
    from tqdm import tqdm  # slow to import, in every worker too

    workers = min(workers or usable_cores(), -(-len(items) // size))
    if workers > 1:
        results = map_in_processes(work, items, size, workers, "--workers")
    else:
        results = (result for batch in _batches(items, size) for result in work(batch))
    with contextlib.closing(results):
        yield from tqdm(results, title, len(items), unit=" formulas", disable=None, smoothing=0)


def map_in_processes(
    work: Callable[[list[T]], Iterable[R]], items: Iterable[T], size: int, processes: int, option: str
) -> Generator[R, None, None]:
    """Yield in order what `work`, which must be fit to pickle, gives for each batch of `size` items.

    The workers end with the generator, even on Ctrl-C. `option` is the flag by which the user asks for fewer.
    """
    others, lock = multiprocessing.active_children(), threading.Lock()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _begin)

    def ask(batch: list[T]) -> list[R]:
        if hasattr(signal, "pthread_sigmask"):  # a worker inherits it, and so never hears Ctrl-C, even while it starts
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        with lock:  # it may start a worker, which `end` must not miss
            future = pool.submit(_run, work, batch)
        return future.result()

    def end() -> None:
        with lock:
            for worker in set(multiprocessing.active_children()).difference(others):
                worker.terminate()
            # Wait for its thread, which closes a pipe that Python writes to at exit: "Bad file descriptor".
            pool.shutdown(wait=True, cancel_futures=True)

    try:
        done = map_in_order(ask, _batches(items, size), 2 * processes, end)
        with environment_defaults(_ONE_THREAD), contextlib.closing(done):
            for results in done:
                yield from results
    except BrokenExecutor as error:
        raise UnrenderError(f"a worker was killed, perhaps for lack of memory; try fewer {option}") from error


def _batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    stop_with_parent()


def _unwind(*_: object) -> None:
    """End a worker by an exception, which stops its TeX and removes its files. The alarm kills one that lingers."""
    is_unwinding = signal.alarm(_SECONDS_TO_CLEAN_UP) > 0  # the pool sends a second signal
    if not is_unwinding:
        raise SystemExit(1)


def _run(work: Callable[[list[T]], Iterable[R]], batch: list[T]) -> list[R]:
    try:
        signal.signal(signal.SIGTERM, _unwind)  # not in `_begin`, whose exceptions the pool prints
        return list(work(batch))
    except SystemExit:
        os._exit(1)  # or the pool would take it for the batch's error, and send the next
