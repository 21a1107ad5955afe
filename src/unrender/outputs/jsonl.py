"""A JSON Lines file that grows by a line for each picture, so that an interrupted run can go on."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from os.path import normpath
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.outputs.records import Record
from unrender.util.files import write_atomically

_START = b'{"source": '


class JsonlFile:
    def __init__(self, path: Path, format: str, selection: dict[str, object], extras: Sequence[str]) -> None:
        """`selection` holds the page and the region, where they are given. Each line repeats them.

        `extras` names further fields that an answer must have to count as done.
        """
        self._path, self._format, self._selection = path, format, json.loads(json.dumps(selection))
        self._extras = set(extras)

    def resume(self, sources: Sequence[str]) -> set[str]:
        """The sources that have their answer. A cut-off line, and lines for the other sources, are removed."""
        if not self._path.exists():
            return set()
        with self._reporting("read"):
            written, wanted, done = self._path.stat().st_mtime, set(map(normpath, sources)), set()
            kept = []
            for line, record in self._lines():
                if normpath(record["source"]) in wanted and self._is_for_this_selection(record):
                    is_whole = record.get(self._format) and self._extras <= record.keys()
                    if not (is_whole and _still_holds(record["source"], written)):
                        continue
                    done.add(normpath(record["source"]))
                kept.append(line)
            if sum(map(len, kept)) != self._path.stat().st_size:
                write_atomically(self._path, b"".join(kept))
        return {source for source in sources if normpath(source) in done}

    def extend(self, records: Iterable[Record]) -> None:
        with self._reporting("write"):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            file = self._path.open("ab", buffering=0)
        with file:
            for record in records:
                line = json.dumps(record | self._selection).encode() + b"\n"
                with self._reporting("write"):
                    while line:
                        line = line[file.write(line) :]

    def put_in_order(self, sources: Sequence[str]) -> None:
        """Move what was read again back to its place. Lines of other runs come first."""
        ranks = {normpath(source): rank for rank, source in enumerate(sources)}
        with self._reporting("read"):
            ranked = [
                (ranks.get(normpath(r["source"]), -1) if self._is_for_this_selection(r) else -1, line)
                for line, r in self._lines()
            ]
        if (ordered := sorted(ranked, key=lambda pair: pair[0])) != ranked:
            write_atomically(self._path, b"".join(line for _, line in ordered))

    def _is_for_this_selection(self, record: Record) -> bool:
        return all(record.get(key) == self._selection.get(key) for key in ("page", "region"))

    def _lines(self) -> Iterator[tuple[bytes, Record]]:
        with self._path.open("rb") as file:
            for number, raw in enumerate(file, 1):
                line = raw.removeprefix(b"\xef\xbb\xbf").strip(b"\0 \r\n")
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = None
                if isinstance(record, dict) and isinstance(record.get("source"), str) and "latex" in record:
                    yield line + b"\n", record
                elif line and (record is not None or line[: len(_START)] != _START[: len(line)]):
                    raise UnrenderError(
                        f"{self._path}, line {number}: not one of unrender's results; choose another file"
                    )

    @contextlib.contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnrenderError(f"cannot {verb} {self._path}: {error.strerror}") from error


def _still_holds(source: str, written: float) -> bool:
    """Whether an answer from that time is still good. That of a picture that is gone is all that is left of it."""
    if source == "-" or not os.path.isfile(source):
        return source != "-"
    status = os.stat(source)
    return max(status.st_mtime, status.st_ctime) <= written  # a file that is moved into place keeps its mtime
