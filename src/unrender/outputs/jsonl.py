"""A JSON Lines file that grows by a line for each picture, so that an interrupted run can go on."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from os.path import normpath
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture, contents
from unrender.outputs.records import Record
from unrender.util.files import write_atomically

_START = b'{"source": '
_CHECKSUM = "sha256"


class JsonlFile:
    def __init__(self, path: Path, format: str, selection: dict[str, object], extras: Sequence[str]) -> None:
        """`selection` holds the page, the region and `tags`, where they are given. Each line repeats them.

        `extras` names further fields that an answer must have to count as done.
        """
        self._path, self._format, self._selection = path, format, json.loads(json.dumps(selection))
        self._extras = set(extras)
        self._checksums: dict[str, str | None] = {}

    def resume(self, sources: Sequence[str]) -> set[str]:
        """The sources that have their answer. A cut-off line, and lines for the other sources, are removed."""
        if not self._path.is_file():
            return set()
        with self._reporting("read"):
            written, wanted, done, kept = self._path.stat().st_mtime, set(map(normpath, sources)), set(), []
            for line, record in self._lines():
                source = record["source"]
                if _CHECKSUM not in record:  # its only evidence is the file's time, which the next write changes
                    record[_CHECKSUM] = _checksum(source) if _is_older(source, written) else None
                    line = _line(record)
                if normpath(source) in wanted and self._is_for_this_selection(record):
                    if not (self._is_whole(record) and _still_holds(record)):
                        continue
                    done.add(normpath(source))
                kept.append(line)
            if (content := b"".join(kept)) != self._path.read_bytes():
                write_atomically(self._path, content)
        return {source for source in sources if normpath(source) in done}

    def checksummed(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        """Pass the pictures on to the reader, and note each file's checksum at the moment it is taken."""
        for picture in pictures:
            if isinstance(picture, str):
                self._checksums[picture] = _checksum(picture)
            yield picture

    def extend(self, records: Iterable[Record]) -> None:
        with self._reporting("write"):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            file = self._path.open("ab", buffering=0)
        with file:
            for record in records:
                line = _line(record | self._selection | {_CHECKSUM: self._checksums.get(record["source"])})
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

    def _is_whole(self, record: Record) -> bool:
        """Whether it holds an answer, with all that this run asks for."""
        has_fields = record.get(self._format) and self._extras <= record.keys() and "warning" not in record
        return bool(has_fields) and record.get("tags") == self._selection.get("tags")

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


def _line(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"


def _checksum(source: str) -> str | None:
    """The SHA-256 of a file. A pipe has none, since it can be read only once."""
    with contextlib.suppress(UnrenderError):
        if source != "-" and os.path.isfile(source):
            return hashlib.sha256(contents(source)).hexdigest()
    return None


def _still_holds(record: Record) -> bool:
    """Whether the answer is for the picture as it is now. That of a picture that is gone is all that is left of it."""
    source, checksum = record["source"], record[_CHECKSUM]
    is_gone = source != "-" and not os.path.exists(source)
    return is_gone or (checksum is not None and checksum == _checksum(source))


def _is_older(source: str, time: float) -> bool:
    """A file that is moved into place keeps its mtime, so its ctime counts too."""
    return os.path.isfile(source) and max(os.path.getmtime(source), os.path.getctime(source)) <= time
