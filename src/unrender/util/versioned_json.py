"""JSON descriptions that carry the name and the version of their format."""

import json
from pathlib import Path
from typing import Any

from unrender.errors import UnrenderError
from unrender.util.migrations import migrated


def describe(kind: str, version: int, **fields: object) -> str:
    return json.dumps({"format": f"unrender-{kind}", "version": version, **fields}, indent=1) + "\n"


def parse_description(text: str | bytes, kind: str, version: int, source: Path) -> dict[str, Any]:
    """Check what `describe` wrote, and bring it up to date. `version` is the newest that this release knows."""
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
    return migrated(fields)


def read_description(folder: Path, kind: str, version: int) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    try:
        return parse_description(path.read_bytes(), kind, version, path)
    except OSError as error:
        raise UnrenderError(f"{folder} is not a {kind} folder: {path.name}: {error.strerror}") from error
