"""Read the pages of many or long documents in processes. Most of a page's work is Python, in which threads wait."""

import contextlib
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from unrender.document.model.page import PageResult
from unrender.document.read import read_opened
from unrender.errors import UnrenderError
from unrender.inputs.pages import Pages
from unrender.inputs.worker import IdleWorkers
from unrender.reader import load_recognizer
from unrender.util.process_map import map_in_processes

_WORTH_A_PROCESS, _MOST_PROCESSES = 4, 8  # pages; and each takes about 450 MB


class Settings(NamedTuple):
    model: Path | None
    beam: int | None
    language: str | None
    pages: str | None


class Plan(NamedTuple):
    """The pages to read of a file, or why it cannot be opened."""

    path: str
    numbers: Sequence[int] = ()
    error: str | None = None


def processes_for(plans: Iterator[Plan], threads: int) -> tuple[int, Iterator[Plan]]:
    """How many the pages are worth. Only so many plans are made as that takes, and all are handed back."""
    most, pages, made = min(threads, _MOST_PROCESSES), 0, []
    while pages < most * _WORTH_A_PROCESS and (plan := next(plans, None)):
        made.append(plan)
        pages += len(plan.numbers)
    return min(most, pages // _WORTH_A_PROCESS), chain(made, plans)


def read_in_processes(
    plans: Iterator[Plan], settings: Settings, count: int
) -> Generator[Iterator[PageResult], None, None]:
    """Yield the unlinked pages of each plan, which must all be taken before the next plan's."""
    plans, ahead = tee(plans)
    places = ((plan.path, number) for plan in ahead for number in plan.numbers)
    with contextlib.closing(map_in_processes(partial(_read, settings), places, 1, count, "--threads")) as pages:
        for plan in plans:
            own = (replace(page, total=len(plan.numbers)) for page in islice(pages, len(plan.numbers)))
            yield iter([PageResult.failed(0, plan.error)]) if plan.error else own


def _read(settings: Settings, places: list[tuple[str, int]]) -> list[PageResult]:
    return [_reader(settings)(*place) for place in places]


@cache
def _reader(settings: Settings) -> Callable[[str, int], PageResult]:
    """That of one process, which keeps its last file open."""
    warnings.filterwarnings("ignore", module="PIL")  # as `main` does
    recognizer, idle, held = load_recognizer(settings.model, settings.beam), IdleWorkers(), dict[str, Pages]()

    def read(path: str, number: int) -> PageResult:
        if path not in held:
            if held:
                held.popitem()[1].close()
            try:
                held[path] = Pages(path, settings.pages, idle)
            except UnrenderError as error:
                return PageResult.failed(0, str(error))
        held[path].numbers = [number]
        return next(read_opened(recognizer, held[path], language=settings.language))

    return read
