"""A folder with a Markdown file for each document, which a later run continues at the page where this one stopped.

Each `NAME.md` has a journal, `.unrender/NAME.jsonl`. Its first line says which file the name belongs to, and how that
was read. While pages are missing, each further line holds the Markdown of one that is done, and
that of the page `before` it, if a paragraph has moved there.
"""

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

from unrender.document.model.blocks import PageResult
from unrender.document.structure.page_breaks import turned
from unrender.errors import UnrenderError
from unrender.outputs.backup import replace_with_backup
from unrender.outputs.document.figures import FigureFolder
from unrender.util.files import write_atomically
from unrender.writers.markdown import to_markdown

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
    """One document's file. `pages` has the Markdown of those that need not be read again."""

    def __init__(self, path: Path, header: dict[str, object]) -> None:
        self.path, self._header = path, header
        self._journal = path.parent / _JOURNALS / f"{path.stem}.jsonl"
        self._figures = FigureFolder(path.name, lambda name, png: write_atomically(path.parent / name, png))
        first, *rest = _lines(self._journal) or [{}]
        self.is_done = first == {**header, "done": True} and path.is_file()
        self.pages: dict[int, str] = {}
        for line in filter(_is_page, rest if first == header else ()):
            self._note(line)
        self._last: PageResult | None = None  # that was added, if it need not be read again
        self._has_begun, self._is_whole = False, True

    def add(self, page: PageResult) -> None:
        """A page that failed, or that came with a warning, is read again by the next run."""
        if not self._has_begun:  # this also removes a line that was cut off
            earlier = [{"page": number, "markdown": text} for number, text in self.pages.items()]
            write_atomically(self._journal, _text([self._header, *earlier]))
            self._has_begun = True
        if page.warnings or any(block.error for block in page.blocks):
            self.pages[page.number], self._is_whole = to_markdown(page.blocks, self._figures), False
            return
        before, page = turned(self._last, page) if self._last else (None, page)
        line = {"page": page.number, "markdown": to_markdown(page.blocks, self._figures)}
        if before and before is not self._last:
            line["before"] = to_markdown(before.blocks, self._figures)
        self._note(line)
        self._last = page
        try:
            with self._journal.open("a") as file:
                file.write(_text([line]))
        except OSError as error:
            raise UnrenderError(f"cannot write {self._journal}: {error.strerror}") from error

    def finish(self) -> Path | None:
        """Write the file. Returns the copy of an earlier one that may have been changed by hand."""
        backup = replace_with_backup(self.path, "".join(text for _, text in sorted(self.pages.items())).encode())
        if self._is_whole:
            write_atomically(self._journal, _text([{**self._header, "done": True}]))
        return backup

    def _note(self, line: dict[str, Any]) -> None:
        self.pages[line["page"]] = line["markdown"]
        if isinstance(line.get("before"), str):
            self.pages[line["page"] - 1] = line["before"]


def _stems(sources: Iterable[tuple[str, str]], known: dict[Any, str]) -> dict[str, str]:
    """Name each owner after its file. A name that another has, in any case of letters, gets a number."""
    wanted = {owner: os.fsdecode(os.fsencode(PurePath(name).stem)[:_LONGEST_STEM]) for owner, name in sources}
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


def _is_page(line: dict[str, Any]) -> bool:
    return isinstance(line.get("page"), int) and isinstance(line.get("markdown"), str)


def _text(lines: Iterable[object]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)
