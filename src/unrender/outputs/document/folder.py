"""A folder with a Markdown file for each document, which a later run continues at the page where this one stopped.

Each `NAME.md` has a journal, `.unrender/NAME.jsonl`. Its first line says which file the name belongs to, and how that
was read. While pages are missing, each further line holds the blocks of one that is done, as they are before the
pages are linked. A picture there has the path of its file, and no pixels.

A journal of the earlier form holds a page's Markdown instead, and that of the page `before` it if a paragraph has moved
there. Such pages are kept as they are.
"""

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

import msgspec

from unrender.document.model.page import PageResult
from unrender.document.model.spans import Picture
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError
from unrender.outputs.backup import replace_with_backup
from unrender.outputs.document.figures import FigureFolder
from unrender.util.files import write_atomically
from unrender.writers import markdown

_JOURNALS = ".unrender"
_LONGEST_STEM = 200  # bytes, which leaves room for a number and the suffixes


class MarkdownFolder:
    def __init__(self, path: Path, sources: Sequence[tuple[str, str | bytes]], settings: dict[str, object]) -> None:
        """`sources` holds the names and pictures of all shards, so that each shard gives a document the same name."""
        self._path, self._settings = path, settings
        known = {_first_line(journal).get("source"): journal.stem for journal in (path / _JOURNALS).glob("*.jsonl")}
        self._stems = _stems(((_owner(picture, path), name) for name, picture in sources), known)

    def entry(self, picture: str | bytes) -> "Entry":
        owner = _owner(picture, self._path)
        header = {"source": owner, "sha256": _checksum(picture), **self._settings}
        return Entry(self._path / f"{self._stems[owner]}.md", header)


class Entry:
    """One document's file."""

    def __init__(self, path: Path, header: dict[str, object]) -> None:
        self.path, self._header = path, header
        self._journal = path.parent / _JOURNALS / f"{path.stem}.jsonl"
        self._figures = FigureFolder(path.name, lambda name, png: write_atomically(path.parent / name, png))
        first, *rest = _lines(self._journal) or [{}]
        self.is_done = first == {**header, "done": True} and path.is_file()
        self._read: dict[int, str] = {}  # each page's line, which takes far less memory than its blocks
        self._written: dict[int, str] = {}  # the Markdown of those from a journal of the earlier form
        for line in rest if first == header else ():
            self._take(line)
        self._has_begun, self._is_whole = False, True

    @property
    def pages(self) -> set[int]:
        """Those that it has."""
        return {*self._read, *self._written}

    def add(self, page: PageResult) -> None:
        """A page that failed, or that came with a warning, is read again by the next run."""
        if not self._has_begun:  # this also removes a line that was cut off
            earlier = [{"page": number, "markdown": text} for number, text in self._written.items()]
            write_atomically(self._journal, _text([self._header, *earlier]) + "".join(self._read.values()))
            self._has_begun = True
        self._read[page.number] = line = _text([{"read": self._with_figures_saved(msgspec.to_builtins(page))}])
        if page.warnings or page.errors:
            self._is_whole = False
            return
        try:
            with self._journal.open("a") as file:
                file.write(line)
        except OSError as error:
            raise UnrenderError(f"cannot write {self._journal}: {error.strerror}") from error

    def finish(self) -> Path | None:
        """Write the file. Returns the copy of an earlier one that may have been changed by hand."""
        numbers = sorted(self._read)
        pages = link_pages(_page_of(json.loads(self._read[number])) for number in numbers)
        texts = self._written | dict(zip(numbers, markdown.write(pages), strict=True))
        backup = replace_with_backup(self.path, "".join(text for _, text in sorted(texts.items())).encode())
        if self._is_whole:
            write_atomically(self._journal, _text([{**self._header, "done": True}]))
        return backup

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
            return node | {"name": self._figures(msgspec.convert(node, Picture)), "png": ""}
        if isinstance(node, dict):
            return {name: self._with_figures_saved(value) for name, value in node.items()}
        return list(map(self._with_figures_saved, node)) if isinstance(node, list | tuple) else node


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


def _lines(journal: Path) -> list[dict[str, Any]]:
    """Those before the first that is damaged."""
    lines = []
    with contextlib.suppress(OSError, ValueError, TypeError), journal.open("rb") as file:
        for line in file:
            lines.append(dict(json.loads(line)))
    return lines


def _first_line(journal: Path) -> dict[str, Any]:
    return next(iter(_lines(journal)), {})


def _text(lines: Iterable[object]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)
