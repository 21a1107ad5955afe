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

ROOT = r"\sqrt"
ALIASES = {r"\cdot": ".", r"\cdots": r"\ldots"}  # CROHME labels them alike
_HELD_OUT = 0.04


class InkmlFile(NamedTuple):
    name: str  # its path within the folder
    path: Path
    label: str = ""  # in the plain form; empty if the file is damaged
    writer: str = ""
    symbols: frozenset[str] = frozenset()


def read_folder(folder: Path) -> list[InkmlFile]:
    """Read the label, the writer and the symbols of every InkML file under a folder."""
    paths = [Path(path) for path in pictures_in(str(folder)) if path.lower().endswith(inkml.SUFFIX)]
    if not paths:
        raise UnrenderError(f"{folder} is no folder with {inkml.SUFFIX} files")
    return [_read_file(path.relative_to(folder).as_posix(), path) for path in paths]


def _read_file(name: str, path: Path) -> InkmlFile:
    try:
        _, label, writer, symbols = inkml.parse(contents(path))
    except UnrenderError:
        return InkmlFile(name, path)
    return InkmlFile(name, path, plain_label(label), writer, frozenset(token_of_label(label) for label, _ in symbols))


def symbols_in(files: Sequence[InkmlFile]) -> frozenset[str]:
    """Collect the tokens of which these files hold a handwritten sample."""
    found = frozenset().union(*(file.symbols for file in files)).intersection(KINDS)
    return found | {name for name, other in ALIASES.items() if other in found}


def writers_to_hold_out(files: Sequence[InkmlFile]) -> set[str]:
    """Choose writers for the development split.

    They are those whose formulas the fewest others wrote, since a held-out formula is dropped from training.
    """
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


@cache
def token_of_label(label: str) -> str:
    """The token for a symbol's label."""
    return label if label == ROOT else plain_label(label)
