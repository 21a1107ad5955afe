"""Printable names, and atomic writes."""

import os
from pathlib import Path

from unrender.errors import UnrenderError


def printable(text: str) -> str:
    """With control characters, and bytes of a file name that are no characters, spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def check_writable(path: Path) -> None:
    """Refuse now what `write_atomically` would refuse once the work is done."""
    if path.is_dir():
        raise UnrenderError(f"cannot write {path}: it is a folder")
    probe = path.with_name(f".{path.name}.probe")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise UnrenderError(f"cannot write {path}: {error.strerror}") from error


def write_atomically(path: Path, data: bytes | str) -> None:
    """After a crash or a full disk, `path` holds either its old content or all of the new."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UnrenderError(f"cannot write {path}: {error.strerror}") from error
