"""From the names on a command line to their results, in order."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from unrender.cli.common import complain
from unrender.inputs.folders import list_folder
from unrender.inputs.image import MAX_BYTES, Picture
from unrender.reader import Result

_NAMED = 3  # of the files that are passed over


def expand(names: Sequence[str]) -> list[str]:
    """Each folder's pictures take its place. A folder without any stays, to get an error."""
    return [path for name in names for path in (name != "-" and os.path.isdir(name) and _pictures(name)) or [name]]


def _pictures(folder: str) -> list[str]:
    """List a folder, and say what is left out, with a line for each reason."""
    listing = list_folder(folder)
    for reason, paths in listing.passed_over.items():
        names = ", ".join(os.path.relpath(path, folder) for path in paths[:_NAMED]) + ", ..." * (len(paths) > _NAMED)
        complain(f"{folder}: passed over {len(paths):,} file{'s' * (len(paths) > 1)} ({reason}): {names}")
    return listing.pictures


def results(read_many: Callable[[Sequence[Picture]], Iterator[Result]], sources: Sequence[str]) -> Iterator[Result]:
    for kind, group in groupby(sources, _kind):
        if kind == "file":
            yield from read_many(list(group))
        elif kind == "folder":
            yield from (Result(source=source, error="the folder holds no pictures") for source in group)
        else:
            piped = [sys.stdin.buffer.read(MAX_BYTES + 1) for _ in group]
            yield from (replace(result, source="-") for result in read_many(piped))


def _kind(source: str) -> str:
    return "stdin" if source == "-" else "folder" if os.path.isdir(source) and os.access(source, os.R_OK) else "file"
