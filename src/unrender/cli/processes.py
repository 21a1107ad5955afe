"""Read many files in several processes. Threads would wait for each other in the third of the work that is Python."""

import multiprocessing
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from itertools import chain, islice

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture
from unrender.reader import Result
from unrender.util.process_map import ONE_THREAD, environment_defaults, stop_with_parent
from unrender.util.thread_map import map_in_order

ReadMany = Callable[[Iterable[Picture]], Iterator[Result]]
_BATCH = 4  # files


def read_in_processes(read_many: ReadMany, paths: Iterable[Picture], processes: int) -> Iterator[Result]:
    """Do as `read_many`, which must be fit to pickle and should use one thread."""
    paths, others = iter(paths), multiprocessing.active_children()
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _begin)

    def ask(batch: list[Picture]) -> list[Result]:
        if hasattr(signal, "pthread_sigmask"):  # a worker inherits it, and so never hears Ctrl-C, even while it starts
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        return pool.submit(_read, read_many, batch).result()

    def end() -> None:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in set(multiprocessing.active_children()).difference(others):
            worker.kill()

    try:
        with environment_defaults(ONE_THREAD):
            batches = iter(lambda: list(islice(paths, _BATCH)), [])
            with closing(map_in_order(ask, batches, 2 * processes, end)) as done:
                yield from chain.from_iterable(done)
    except BrokenExecutor as error:
        raise UnrenderError("a worker was killed, perhaps for lack of memory; try fewer --threads") from error


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.filterwarnings("ignore", module="PIL")
    stop_with_parent()


def _read(read_many: ReadMany, batch: list[Picture]) -> list[Result]:
    return list(read_many(batch))
