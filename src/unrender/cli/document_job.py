"""Read the documents that a command line names, on every core, and say on stderr how that goes."""

import argparse
import contextlib
import io
import os
import sys
import threading
from collections.abc import Container, Generator, Iterable, Iterator
from typing import NamedTuple, Never

from PIL import Image
from tqdm import tqdm

from unrender.cli.common import complain, shows_progress
from unrender.cli.page_processes import Plan, Settings, processes_for, read_in_processes
from unrender.cli.sources import expand
from unrender.document.model.page import PageResult
from unrender.document.read import read_opened
from unrender.errors import UnrenderError
from unrender.inputs.image import MAX_BYTES, Picture, contents
from unrender.inputs.pages import Pages, is_one_picture
from unrender.inputs.worker import IdleWorkers
from unrender.reader import load_recognizer
from unrender.util.thread_map import map_in_order, usable_cores
from unrender.writers.figure_folder import is_saved_figure
from unrender.writers.inline import is_doubtful

_QUOTED = 60  # characters of a doubtful formula


class Task(NamedTuple):
    name: str
    picture: str | bytes  # a path, or what can be taken only once
    done: Container[int] = ()  # the pages that an earlier run has read


class DocumentJob:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments, self._threads = arguments, arguments.threads or usable_cores()
        self._recognizer = load_recognizer(arguments.model, arguments.beam)
        self._ended, self._idle = threading.Event(), IdleWorkers()
        self._warned: set[str] = set()
        self.tasks = list(_named(arguments.images) if arguments.images else _pasted())
        self.failed = self.answered = False

    def read(self, tasks: list[Task]) -> Iterator[tuple[Task, Iterator[PageResult]]]:
        """Yield each task with its unlinked pages, which must all be taken before the next."""
        is_hidden = not shows_progress(self._arguments.output)
        bar = tqdm(total=len(tasks), unit=" files" if len(tasks) > 1 else " pages", disable=is_hidden)
        with bar, contextlib.closing(self._idle), contextlib.closing(self._spread(tasks)) as read:
            for task, pages in zip(tasks, read, strict=True):
                yield task, _counted(self._reported(task.name, pages), bar, as_pages=len(tasks) == 1)
                bar.update(len(tasks) > 1)

    def _spread(self, tasks: list[Task]) -> Generator[Iterable[PageResult], None, None]:
        """Many pages go to processes. Else files of one page are read side by side, as are others' pages."""
        arguments = self._arguments
        ahead: Iterable[list[PageResult] | None] = [None] * len(tasks)
        if self._threads > 1 and all(map(_is_on_disk, tasks)):
            count, plans = processes_for(map(self._plan, tasks), self._threads)
            if count > 1:
                yield from read_in_processes(
                    plans, Settings(arguments.model, arguments.beam, arguments.language, arguments.pages), count
                )
                return
        if len(tasks) > 1 and self._threads > 1:
            ahead = map_in_order(self._if_short, tasks, self._threads, self._ended.set)
        for task, pages in zip(tasks, ahead, strict=True):
            yield self._pages(task) if pages is None else pages

    def _plan(self, task: Task) -> Plan:
        if is_one_picture(path := os.path.realpath(task.name)):
            return Plan(path, [] if 1 in task.done else [1])
        try:
            with self._opened(task) as opened:
                return Plan(path, opened.numbers)
        except UnrenderError as error:
            return Plan(path, error=str(error))

    def _opened(self, task: Task) -> Pages:
        if isinstance(task.picture, str) and os.path.isdir(task.picture) and os.access(task.picture, os.R_OK):
            raise UnrenderError("the folder holds no pictures")
        opened = Pages(task.picture, self._arguments.pages, self._idle)
        opened.numbers = [number for number in opened.numbers if number not in task.done]
        return opened

    def _if_short(self, task: Task) -> list[PageResult] | None:
        with contextlib.suppress(UnrenderError), self._opened(task) as opened:
            if len(opened) <= 1:
                return list(read_opened(self._recognizer, opened, 1, self._ended.is_set, self._arguments.language))
        return None

    def _pages(self, task: Task) -> Iterator[PageResult]:
        """A file that cannot be opened has one page, of number 0, with the error."""
        try:
            with self._opened(task) as opened:
                yield from read_opened(self._recognizer, opened, self._threads, language=self._arguments.language)
        except UnrenderError as error:
            yield PageResult.failed(0, str(error))

    def _reported(self, name: str, pages: Iterable[PageResult]) -> Iterator[PageResult]:
        for page in pages:
            yield page
            place = name + f", page {page.number}" * (page.number > 1 or page.total > 1)
            errors = page.errors
            self.failed, self.answered = self.failed or bool(errors), self.answered or not errors
            for message in errors + [warning for warning in page.warnings if warning not in self._warned]:
                complain(f"{place}: {message}")
            self._warned.update(page.warnings)
            for formula in (formula for block in page.blocks for formula in block.formulas if is_doubtful(formula)):
                quoted = formula.latex[:_QUOTED] + "…" * (len(formula.latex) > _QUOTED)
                complain(f"{place}: check ${quoted}$; its confidence is only {formula.confidence:.2f}")


def _is_on_disk(task: Task) -> bool:
    """Whether another process would find the same by its name, as it would not behind a descriptor."""
    return task.picture == task.name and os.path.exists(task.name) == os.path.exists(os.path.realpath(task.name))


def _counted(pages: Iterable[PageResult], bar: "tqdm[Never]", as_pages: bool) -> Iterator[PageResult]:
    for done, page in enumerate(pages, 1):
        yield page
        if as_pages:
            bar.total = page.total
            bar.update()
        else:
            bar.set_postfix_str(f"page {done} of {page.total}" * (done < page.total))


def _named(names: list[str]) -> Iterator[Task]:
    """The figures that an earlier run has saved in a folder are no documents."""
    for name in expand(names):
        if name == "-":
            yield Task(name, sys.stdin.buffer.read(MAX_BYTES + 1))
        elif os.path.exists(name) and not (os.path.isfile(name) or os.path.isdir(name)):
            yield Task(name, _piped(name))
        elif not is_saved_figure(name) or name in names:
            yield Task(name, name)


def _piped(name: str) -> str | bytes:
    """What a pipe holds; or its name if it cannot be opened, so that it fails in its turn and stops no other."""
    try:
        return contents(name)
    except UnrenderError:
        return name


def _pasted() -> Iterator[Task]:
    from unrender.cli.clipboard import paste

    for picture in paste():
        yield Task(picture, picture) if isinstance(picture, str) else Task("clipboard", _bytes_of(picture))


def _bytes_of(picture: Picture) -> bytes:
    if isinstance(picture, Image.Image):
        picture.save(file := io.BytesIO(), "PNG", compress_level=1)
        return file.getvalue()
    assert isinstance(picture, bytes)
    return picture
