"""Read a table of pictures and their labels, as spreadsheets and scripts write it.

One rule finds its layout: the separator and the column are those that name the most pictures.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from unrender.data.formula_lists import read_lines, strip_delimiters
from unrender.data.split_labels import Columns, rejoined
from unrender.data.table_rows import SEPARATORS, Cells, split_rows
from unrender.errors import UnrenderError
from unrender.inputs.folders import is_picture_name, pictures_in

MAX_ROWS = 100_000
_HEADINGS = ("latex", "tex", "label", "formula", "equation", "truth", "ground_truth", "gt", "answer", "target", "text")
_SAMPLE = 300  # lines from which the layout is found


class Row(NamedTuple):
    line: int
    picture: Path
    label: str


class Fault(NamedTuple):
    line: int
    cause: str


class _Folder:
    """Finds a picture by its path, by its name alone, or by that without its suffix, in any letter case."""

    def __init__(self, folder: Path) -> None:
        self._paths: dict[str, list[Path]] = defaultdict(list)
        self._exact = {Path(path).relative_to(folder).as_posix(): Path(path) for path in pictures_in(str(folder))}
        for name, path in self._exact.items():
            for key in {name, path.name, name.removesuffix(path.suffix), path.stem}:
                self._paths[_folded(key)].append(path)
        if not self._exact:
            raise UnrenderError(f"{folder} holds no pictures")

    def find(self, cell: str) -> list[Path]:
        name = cell.strip().replace("\\", "/")
        if name in self._exact:
            return [self._exact[name]]
        # A path may begin above the folder, as on the machine that wrote it. A fraction such as a/1 is no path.
        parts = _folded(name).split("/") if is_picture_name(name) else [_folded(name)]
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        paths = next((self._paths[tail] for tail in tails if tail in self._paths), [])
        return [path for path in paths if path.suffix.lower() not in (".svg", ".avif")] or paths  # 1.png before 1.svg


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def read_table(path: Path, pictures: Path) -> tuple[list[Row], list[Fault]]:
    """CSV, TSV or JSON Lines. A row that cannot be used becomes a fault."""
    if not pictures.is_dir():
        raise UnrenderError(f"{pictures} is not a folder")
    lines, folder = read_lines(path), _Folder(pictures)
    if sum(bool(line.strip()) for line in lines) > MAX_ROWS:
        raise UnrenderError(f"{path} has more than {MAX_ROWS:,} rows")
    if not (layout := _layout(lines, folder)):
        raise UnrenderError(f"no row of {path} names a picture in {pictures} and gives a label")
    separator, names = layout
    table = split_rows(lines, separator)
    faults, table = [Fault(row.line, row.fault) for row in table if row.fault], [row for row in table if row.cells]
    first = next(i for i, row in enumerate(table) if _is_data(row, names, folder))
    if not (columns := _columns(table[:first], table[first:], names)):
        raise UnrenderError(f"cannot tell which column of {path} holds the labels; give it the heading latex")
    rows: dict[Path, Row] = {}
    for row in rejoined(table[first:], separator, columns):
        name, label = row.at(columns.names).strip(), row.at(columns.labels)
        if row.fault:
            faults.append(Fault(row.line, row.fault))
        elif len(paths := folder.find(name)) != 1:
            cause = f"{len(paths)} pictures have the name {name}" if paths else f"there is no picture {name}"
            faults.append(Fault(row.line, cause if name else "it names no picture"))
        elif not (label := strip_delimiters(label)):
            faults.append(Fault(row.line, "it has no label"))
        elif earlier := rows.get(paths[0]):
            faults.append(Fault(row.line, f"{paths[0].name} already has a label, on line {earlier.line}"))
        else:
            rows[paths[0]] = Row(row.line, paths[0], label)
    return list(rows.values()), sorted(faults)


def _layout(lines: Sequence[str], folder: _Folder) -> tuple[str, int] | None:
    """The separator, and the column of names. A row's number may be a name too, so one with a suffix counts double."""
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    votes: Counter[tuple[str, int]] = Counter()
    for separator in SEPARATORS:
        for row in split_rows(sample, separator):
            for column, cell in enumerate(row.cells):
                if len(row.cells) > 1 and folder.find(cell):
                    votes[separator, column] += 1 + is_picture_name(cell)
    return max(votes, key=votes.__getitem__, default=None)


def _is_data(row: Cells, names: int, folder: _Folder) -> bool:
    """Whether it names a picture. A label without quotes may have pushed the name out of its column."""
    has_moved = any(is_picture_name(cell) and folder.find(cell) for cell in row.cells)
    return bool(is_picture_name(row.at(names)) or folder.find(row.at(names)) or has_moved)


def _columns(above: Sequence[Cells], data: Sequence[Cells], names: int) -> Columns | None:
    """Find the column of labels, by its heading or as the only one that is filled."""
    filled = {column for row in data for column, cell in enumerate(row.cells) if cell.strip()} - {names}
    for row in reversed(above):
        headings = [cell.strip().casefold().replace(" ", "_") for cell in row.cells]
        for column in (headings.index(heading) for heading in _HEADINGS if heading in headings):
            if column in filled:
                return Columns(min(names, len(headings) - 1), column, len(headings))
    width = min(len(row.cells) for row in data if len(row.cells) > 1)
    others = [column for column in filled if column < width]
    return Columns(names, others[0], width) if len(others) == 1 else None
