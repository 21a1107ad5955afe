"""Folders of labelled InkML files, such as CROHME's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from unrender.errors import UnrenderError
from unrender.inputs import inkml
from unrender.inputs.folders import pictures_in
from unrender.inputs.image import contents
from unrender.latex.handwriting_form import plain_label
from unrender.latex.symbols import KINDS

_HELD_OUT = 0.04


class Written(NamedTuple):
    name: str  # its path within the folder
    path: Path
    label: str = ""  # in the plain form; empty if the file is damaged
    writer: str = ""
    symbols: frozenset[str] = frozenset()


def read_folder(folder: Path) -> list[Written]:
    paths = [Path(path) for path in pictures_in(str(folder)) if path.lower().endswith(inkml.SUFFIX)]
    if not paths:
        raise UnrenderError(f"{folder} is no folder with {inkml.SUFFIX} files")
    return [_written(path.relative_to(folder).as_posix(), path) for path in paths]


def _written(name: str, path: Path) -> Written:
    try:
        _, label, writer, symbols = inkml.parse(contents(path))
    except UnrenderError:
        return Written(name, path)
    return Written(name, path, plain_label(label), writer, frozenset(name_of(label) for label, _ in symbols))


def symbols_in(files: Sequence[Written]) -> frozenset[str]:
    found = frozenset().union(*(file.symbols for file in files)).intersection(KINDS)
    return found | {name for name, other in STAND_INS.items() if other in found}


def writers_to_hold_out(files: Sequence[Written]) -> set[str]:
    """Those whose formulas the fewest others wrote, since a held-out formula is dropped from training."""
    copies, by_writer = Counter(file.label for file in files), defaultdict(list)
    for file in files:
        if file.writer:
            by_writer[file.writer].append(copies[file.label])
    chosen, room = set(), _HELD_OUT * len(files)
    for writer, counts in sorted(by_writer.items(), key=lambda item: sum(item[1]) / len(item[1]))[:-1]:
        if room > 0:
            chosen.add(writer)
            room -= len(counts)
    return chosen


ROOT = r"\sqrt"
STAND_INS = {r"\cdot": ".", r"\cdots": r"\ldots"}  # CROHME labels them alike


@cache
def name_of(label: str) -> str:
    """The token for a symbol's label."""
    return label if label == ROOT else plain_label(label)


WRITTEN_COMMANDS = (r"\frac", ROOT, ROOT + "[")
