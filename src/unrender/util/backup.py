"""Replace a document without losing what a person has changed in it.

A script that overwrites its output a thousand times must not get a thousand backups, so a document that nobody has
touched has to be known. A CSV has no place for a mark, so the last digits of the file's time hold a checksum of what
was written. Where a file system rounds them off, every document counts as changed, and nothing is lost.
"""

import contextlib
import itertools
import os
import zlib
from pathlib import Path

from unrender.util.files import write_atomically

_TICK = 100  # nanoseconds; the finest that NTFS keeps
_PERIOD = 10**6 * _TICK  # the most by which a file's time is set back


def replace_with_backup(path: Path, document: bytes) -> Path | None:
    """Write the document. Returns the numbered copy of the old file, if that held anything but an earlier output."""
    backup = None
    old = path.read_bytes() if path.is_file() else b""
    if old not in (b"", document) and path.stat().st_mtime_ns % _PERIOD != _mark(old):
        backup = back_up(path)
    write_atomically(path, document)
    with contextlib.suppress(OSError):
        if path.is_file():
            written = path.stat().st_mtime_ns
            os.utime(path, ns=(written, written - (written - _mark(document)) % _PERIOD))
    return backup


def back_up(path: Path) -> Path:
    """Copy a file to the first free name of the form `NAME.1.bak`."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    write_atomically(backup, path.read_bytes(), like=path)
    return backup


def _mark(document: bytes) -> int:
    return zlib.crc32(document) * _TICK % _PERIOD
