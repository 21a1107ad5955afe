"""Find the images in a folder."""

import os
from collections import defaultdict, deque
from pathlib import Path
from typing import NamedTuple

_SUFFIXES = frozenset(".png .jpg .jpeg .jfif .webp .avif .bmp .gif .tif .tiff .heic .heif .svg .pdf .inkml".split())


class Listing(NamedTuple):
    pictures: list[str]  # in order of name
    passed_over: dict[str, list[str]]  # the paths for each reason


def is_picture_name(name: str) -> bool:
    return os.path.splitext(name.strip())[1].lower() in _SUFFIXES


def pictures_in(folder: str) -> list[str]:
    return list_folder(folder).pictures


def list_folder(folder: str) -> Listing:
    """The pictures in a folder and in those below it, linked ones too, and what was left out."""
    pictures, passed_over = [], defaultdict(list)
    waiting, seen = deque([folder]), set()
    while waiting:
        parent = waiting.popleft()
        real = Path(parent).resolve()
        if real in seen or real in Path(folder).resolve().parents:
            passed_over["linked twice or in a loop"].append(parent)
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(parent), key=lambda entry: entry.name)
        except OSError:
            pictures.append(parent)  # to get an error of its own
            continue
        for entry in entries:
            if entry.name.startswith("."):  # such as macOS's `._x.png`
                passed_over["hidden"].append(entry.path)
            elif os.path.isdir(entry):  # links come last, so that a folder goes by its own name
                (waiting.append if entry.is_symlink() else waiting.appendleft)(entry.path)
            elif not os.path.isfile(entry) and os.path.exists(entry):
                passed_over["a pipe or a device"].append(entry.path)
            elif is_picture_name(entry.name):
                pictures.append(entry.path)
            else:
                passed_over["not in a format that is read"].append(entry.path)
    return Listing(sorted(pictures), passed_over)
