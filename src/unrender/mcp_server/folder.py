"""The one folder that an assistant may read from."""

import os
from collections.abc import Iterator
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.inputs.folders import is_picture_name


class Folder:
    """Holds the pictures and PDFs in it and below it. Hidden ones, and links that lead out of it, are no part of it."""

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise UnrenderError(f"{path} is not a folder")
        self._named, self._real = Path(os.path.abspath(path)), path.resolve()

    def file(self, name: str) -> Path:
        """Find a file. The refusal is the same whatever the reason, so it tells nothing of what lies outside."""
        path = self._inside(name)
        if not (path and is_picture_name(path.name) and os.path.isfile(path)):
            raise UnrenderError("the folder has no such picture or PDF; list_files names those that it has")
        return path

    def names(self, below: str = "") -> Iterator[str]:
        """Yield the files' paths within the folder: those of each subfolder together, and in order."""
        if not (start := self._inside(below)) or not os.path.isdir(start):
            raise UnrenderError("the folder has no such subfolder")
        for parent, folders, files in os.walk(start):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for path in (Path(parent, name) for name in sorted(files) if is_picture_name(name)):
                if self._inside(str(path)) and os.path.isfile(path):
                    yield path.relative_to(self._real).as_posix()

    def _inside(self, name: str) -> Path | None:
        """The name is judged before it is followed, since on Windows following one may call another computer."""
        path = Path(os.path.normpath(self._real / name))
        if "\0" in name or not (_is_shown(path, self._real) or _is_shown(path, self._named)):
            return None
        real = Path(os.path.realpath(path))
        return real if _is_shown(real, self._real) else None


def _is_shown(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not any(part.startswith(".") for part in path.relative_to(root).parts)
