"""Printable names, and atomic writes."""

import contextlib
import itertools
import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from unrender.errors import UnrenderError

_ABANDONED = 600  # seconds without a write, after which a partial file counts as left by a crash


def printable(text: str) -> str:
    """With control characters, and bytes of a file name that are no characters, spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def check_writable(path: Path) -> None:
    """Refuse now what `write_atomically` would refuse once the work is done."""
    if path.is_dir():
        raise UnrenderError(f"cannot write {path}: it is a folder")
    if not _is_stream(path):
        with _partial_file(path) as (partial, _):
            partial.unlink()


def write_atomically(path: Path, data: bytes | str, like: Path | None = None) -> None:
    """Write a file so that, after a crash or a full disk, it holds either its old content or all of the new.

    A symbolic link stays one. The file keeps its mode and owner, or takes those of `like`.
    """
    data = data.encode() if isinstance(data, str) else data
    if _is_stream(path):
        path.write_bytes(data)
        return
    with _partial_file(path) as (partial, target):
        with partial.open("wb") as file:
            _copy_access(like or target, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)


def create_new(path: Path, text: str) -> bool:
    """Write a file only if its name is free, and return whether it was. Of several runs that try, one succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError), path.open("xb", buffering=0) as file:
            try:
                file.write(text.encode())
            except OSError:
                file.close()
                path.unlink()
                raise
            return True
    except OSError as error:
        raise UnrenderError(f"cannot write {path}: {error.strerror}") from error
    return False


def _is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, which must be written to and never replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())


@contextlib.contextmanager
def _partial_file(path: Path) -> Iterator[tuple[Path, Path]]:
    """An empty file beside the one that `path` leads to, and that one. The caller moves or removes the first."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        names = (target.with_name(f".{target.name}.{number or ''}partial") for number in itertools.count())
        partial = next(filter(_claim_partial, names))
        try:
            yield partial, target
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise UnrenderError(f"cannot write {path}: {error.strerror}") from error


def _claim_partial(partial: Path) -> bool:
    """Create it, unless another run is writing there."""
    with contextlib.suppress(FileNotFoundError):
        if time.time() - partial.lstat().st_mtime > _ABANDONED:
            partial.unlink()
    with contextlib.suppress(FileExistsError):
        partial.touch(exist_ok=False)
        return True
    return False


def _copy_access(source: Path, destination: Path) -> None:
    with contextlib.suppress(OSError):  # there may be no source yet, and not everyone may give a file away
        status = source.stat()
        destination.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
