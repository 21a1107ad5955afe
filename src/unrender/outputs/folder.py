"""A folder with a Markdown file for each document, which a later run continues at the page where this one stopped.

Each `NAME.md` has a journal, `.unrender/NAME.jsonl`. Its first line says which file the name belongs to, and how that
was read. While pages are missing, each further line holds the blocks of one that is done, as they are before the
pages are linked. A picture there has the path of its file, and no pixels.

Runs may overlap, so a name belongs to the one that creates its journal. Some pages of a document never take the place
of the whole, or of a reading that is under way: they become a document of their own, `NAME-pages-2.md`.

A journal of the earlier form holds a page's Markdown instead, and that of the page `before` it if a paragraph has moved
there. Such pages are kept as they are.
"""

import contextlib
import hashlib
import itertools
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import msgspec

from unrender.document.model.page import PageResult
from unrender.document.model.spans import Picture
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError
from unrender.util.backup import back_up, replace_with_backup
from unrender.util.files import create_new, write_atomically
from unrender.writers import markdown
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.options import DEFAULT, Options

_JOURNALS = ".unrender"
_LONGEST_STEM = 200  # bytes, which leaves room for a number and the suffixes
_LONGEST_CHOICE = 20  # characters of `--pages` in a name
_Header = dict[str, object]


class MarkdownFolder:
    def __init__(
        self,
        path: Path,
        sources: Sequence[tuple[str, str | bytes]],
        settings: dict[str, object],
        options: Options = DEFAULT,
    ) -> None:
        """`sources` holds the names and pictures of all shards, so that each shard gives a document the same name."""
        chosen = {name: value for name, value in vars(options).items() if value != getattr(DEFAULT, name)}
        self._path, self._settings, self._options = path, settings | chosen, options
        known = {_first_line(journal).get("source"): journal.stem for journal in (path / _JOURNALS).glob("*.jsonl")}
        self._stems = _stems(((_owner(picture, path), name) for name, picture in sources), known)
        self._planned = {stem.casefold() for stem in self._stems.values()}

    def entry(self, picture: str | bytes) -> "Entry":
        owner = _owner(picture, self._path)
        header = {"source": owner, "sha256": _checksum(picture), **self._settings}
        return Entry(partial(self._place, self._stems[owner], header), self._options)

    def _place(self, stem: str, header: _Header) -> tuple[Path, _Header]:
        """Where a reading belongs as the folder stands now, and its journal's first line there."""
        path = self._own_or_free(stem, header["source"])
        if (pages := header["pages"]) and _must_stay(path, pages):
            choice = re.sub(r"[^0-9,]+", "-", "".join(str(pages).split()))[:_LONGEST_CHOICE]
            header = header | {"source": f"{header['source']}#pages={pages}"}
            path = self._own_or_free(f"{path.stem}-pages-{choice}", header["source"])
        return path, header

    def _own_or_free(self, stem: str, source: object) -> Path:
        """Another run may have taken the name since this one began."""
        numbered = (f"{stem}-{number}" for number in itertools.count(2))
        stems = itertools.chain([stem], (other for other in numbered if other.casefold() not in self._planned))
        return next(
            path
            for path in (self._path / f"{other}.md" for other in stems)
            if not os.path.lexists(_journal_of(path)) or _first_line(_journal_of(path)).get("source") == source
        )


class Entry:
    """One document's file. Its `path` may change until it is finished."""

    def __init__(self, place: Callable[[], tuple[Path, _Header]], options: Options) -> None:
        self._place, self._options = place, options
        self.path, self._header = place()
        self.displaced: Path | None = None  # the copy of the other pages that the file held
        first, *rest = list(_lines(_journal_of(self.path))) or [{}]
        self.is_done = first == {**self._header, "done": True} and self.path.is_file()
        self._read: dict[int, str] = {}  # each page's line, which takes far less memory than its blocks
        self._written: dict[int, str] = {}  # the Markdown of those from a journal of the earlier form
        for line in rest if first == self._header else ():
            self._take(line)
        self._has_begun, self._is_whole = False, True

    @property
    def pages(self) -> set[int]:
        """Those that it has."""
        return {*self._read, *self._written}

    def add(self, page: PageResult) -> None:
        """A page that failed, or that came with a warning, is read again by the next run."""
        self._claim()
        if not self._has_begun:  # this also removes a line that was cut off
            earlier = [{"page": number, "markdown": text} for number, text in self._written.items()]
            write_atomically(_journal_of(self.path), _text([self._header, *earlier]) + "".join(self._read.values()))
            self._has_begun = True
        self._read[page.number] = line = _text([{"read": self._with_figures_saved(msgspec.to_builtins(page))}])
        if page.warnings or page.errors:
            self._is_whole = False
            return
        try:
            with _journal_of(self.path).open("a") as file:
                file.write(line)
        except OSError as error:
            raise UnrenderError(f"cannot write {_journal_of(self.path)}: {error.strerror}") from error

    def finish(self) -> Path | None:
        """Write the file. Returns the copy of an earlier one that may have been changed by hand."""
        self._claim()
        numbers = sorted(self._read)
        pages = link_pages(_page_of(json.loads(self._read[number])) for number in numbers)
        texts = self._written | dict(zip(numbers, markdown.write(pages, options=self._options), strict=True))
        backup = replace_with_backup(self.path, "".join(text for _, text in sorted(texts.items())).encode())
        if self._is_whole:
            write_atomically(_journal_of(self.path), _text([{**self._header, "done": True}]))
        return backup

    def _claim(self) -> None:
        """Make sure of a name before writing under it, and copy any other choice of pages that is there."""
        before = self.path
        while True:
            self.path, self._header = self._place()
            journal = _journal_of(self.path)
            if create_new(journal, _text([self._header])) or self._place()[0] == self.path:
                break
        self._has_begun &= self.path == before
        pages = self._header["pages"]
        if pages and _first_line(journal).get("pages", pages) != pages and self.path.is_file():
            self.displaced = back_up(self.path)
            self.path.unlink()

    def _take(self, line: dict[str, Any]) -> None:
        """A line that makes no sense is passed over, so that its page is read again."""
        if isinstance(line.get("page"), int) and isinstance(line.get("markdown"), str):
            self._written[line["page"]] = line["markdown"]
            if isinstance(line.get("before"), str):
                self._written[line["page"] - 1] = line["before"]
        with contextlib.suppress(msgspec.ValidationError):
            self._read[_page_of(line).number] = _text([line])

    def _with_figures_saved(self, node: Any) -> Any:
        """Save each picture in a page's JSON, and leave its path there."""
        if isinstance(node, dict) and node.get("kind") == "picture":
            figures = FigureFolder(self.path.name, lambda name, png: write_atomically(self.path.parent / name, png))
            return node | {"name": figures(msgspec.convert(node, Picture)), "png": ""}
        if isinstance(node, dict):
            return {name: self._with_figures_saved(value) for name, value in node.items()}
        return list(map(self._with_figures_saved, node)) if isinstance(node, list | tuple) else node


def _journal_of(path: Path) -> Path:
    return path.parent / _JOURNALS / f"{path.stem}.jsonl"


def _must_stay(path: Path, pages: object) -> bool:
    """Whether what has this name is too much to give way to these pages: the whole document, or work in hand."""
    first = _first_line(_journal_of(path))
    if first.get("pages", pages) == pages:
        return False
    return first["pages"] is None if path.is_file() else not first.get("done")


def _page_of(line: dict[str, Any]) -> PageResult:
    return msgspec.convert(line.get("read"), PageResult)


def _stems(sources: Iterable[tuple[str, str]], known: dict[Any, str]) -> dict[str, str]:
    """Name each owner after its file. A name that another has, in any case of letters, gets a number."""
    wanted = {owner: _shortened(PurePath(name).stem) for owner, name in sources}
    stems, taken = dict(known), {stem.casefold() for stem in known.values()}
    for owner, stem in wanted.items():
        if owner not in stems and stem.casefold() not in taken:
            stems[owner] = stem
            taken.add(stem.casefold())
    numbers = {stem: itertools.count(2) for stem in wanted.values()}
    for owner, stem in wanted.items():
        while owner not in stems:
            if (numbered := f"{stem}-{next(numbers[stem])}").casefold() not in taken:
                stems[owner] = numbered
                taken.add(numbered.casefold())
    return stems


def _shortened(stem: str) -> str:
    """Cut a long name between two characters."""
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    return stem


def _owner(picture: str | bytes, folder: Path) -> str:
    """A file is known by the way to it from the folder, which holds when both are moved; all else by its checksum."""
    if not isinstance(picture, str):
        return f"sha256:{_checksum(picture)}"
    with contextlib.suppress(ValueError):  # on another drive
        return PurePath(os.path.relpath(os.path.realpath(picture), os.path.realpath(folder))).as_posix()
    return os.path.realpath(picture)


def _checksum(picture: str | bytes) -> str | None:
    if isinstance(picture, bytes):
        return hashlib.sha256(picture).hexdigest()
    with contextlib.suppress(OSError), open(picture, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _lines(journal: Path) -> Iterator[dict[str, Any]]:
    """Yield those before the first that is damaged."""
    with contextlib.suppress(OSError, ValueError, TypeError), journal.open("rb") as file:
        for line in file:
            yield dict(json.loads(line))


def _first_line(journal: Path) -> dict[str, Any]:
    return next(_lines(journal), {})


def _text(lines: Iterable[object]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)
