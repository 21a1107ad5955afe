"""Names and atomic writes of files, and JSON descriptions that carry a format version."""

import json
import os
from pathlib import Path
from typing import Any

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


def describe(kind: str, version: int, **fields: object) -> str:
    return json.dumps({"format": f"unrender-{kind}", "version": version, **fields}, indent=1) + "\n"


def parse_description(text: str | bytes, kind: str, version: int, source: Path) -> dict[str, Any]:
    """Check what `describe` wrote. `version` is the newest that this release knows."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnrenderError(f"{source} is damaged: it is not valid JSON") from error
    if not isinstance(fields, dict) or fields.get("format") != f"unrender-{kind}":
        raise UnrenderError(f"{source} does not describe an unrender {kind}")
    if not isinstance(found := fields.get("version"), int) or found < 1:
        raise UnrenderError(f"{source} is damaged: it has no format version")
    if found > version:
        raise UnrenderError(
            f"{source} has the newer {kind} format {found}, and this release reads up to {version}: upgrade unrender"
        )
    return fields


def read_description(folder: Path, kind: str, version: int) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    try:
        return parse_description(path.read_bytes(), kind, version, path)
    except OSError as error:
        raise UnrenderError(f"{folder} is not a {kind} folder: {path.name}: {error.strerror}") from error
