"""Read a table of pictures and their labels, as spreadsheets and scripts write it.

The column of names is the one that names the folder's files, and so is the separator found.
"""

import csv
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from unrender.data.formula_lists import read_lines, strip_delimiters
from unrender.errors import UnrenderError
from unrender.inputs.folders import SUFFIXES, pictures_in

MAX_ROWS = 100_000
_SEPARATORS = "\t,;|"
_HEADINGS = ("latex", "tex", "label", "formula", "equation", "truth", "ground_truth", "gt", "answer", "target", "text")
_LOST_BACKSLASH = re.compile(r"[\b\f]|[\t\r][a-z]{2}|\to\b|\n(?:u|eq?|abla|ot)\b")  # \frac, \theta, \nu and the like
_MOST_LINES = 200  # of one quoted label
_MOST_KEYS = 200
_SAMPLE = 300  # lines on which the separators are tried


class Row(NamedTuple):
    line: int
    picture: Path
    label: str


class Fault(NamedTuple):
    line: int
    cause: str


class _Record(NamedTuple):
    line: int
    cells: list[str]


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
        parts = _folded(name).split("/") if _is_file_name(name) else [_folded(name)]
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((self._paths[tail] for tail in tails if tail in self._paths), [])

    def likeness(self, cell: str) -> int:
        """A row's number may be a picture's name too, so a name with a suffix counts for more."""
        return bool(self.find(cell)) * (1 + _is_file_name(cell))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _is_file_name(cell: str) -> bool:
    return PurePosixPath(cell.strip()).suffix.lower() in SUFFIXES


def read_table(path: Path, pictures: Path) -> tuple[list[Row], list[Fault]]:
    """CSV, TSV or JSON Lines. A row that cannot be used becomes a fault."""
    if not pictures.is_dir():
        raise UnrenderError(f"{pictures} is not a folder")
    lines, folder = read_lines(path), _Folder(pictures)
    if (filled := sum(bool(line.strip()) for line in lines)) > MAX_ROWS:
        raise UnrenderError(f"{path} has more than {MAX_ROWS:,} rows")
    if 2 * sum(line.lstrip().startswith(('{"', '{ "')) for line in lines) > filled:
        separator, found = "", list(_objects(lines))
    else:
        separator = max(_SEPARATORS, key=lambda mark: _fitness(list(_split(lines[:_SAMPLE], mark)), folder))
        found = list(_split(lines, separator))
    records = [record for record in found if isinstance(record, _Record)]
    faults = [fault for fault in found if isinstance(fault, Fault)]
    if not (votes := _votes(records, folder)):
        raise UnrenderError(f"no row of {path} names a picture in {pictures} and gives a label")
    names = votes.most_common(1)[0][0]
    first = next(i for i, record in enumerate(records) if _is_data(_cell(record, names), folder))
    labels, runs_on = _label_column(path, records[:first], records[first:], names)
    rows: dict[Path, Row] = {}
    for record in records[first:]:
        label = separator.join(record.cells[labels:]) if runs_on and separator else _cell(record, labels)
        row = _row(record.line, _cell(record, names).strip(), label, folder)
        if isinstance(row, Row) and (earlier := rows.setdefault(row.picture, row)) is not row:
            row = Fault(row.line, f"{row.picture.name} already has a label, on line {earlier.line}")
        faults += [row] if isinstance(row, Fault) else []
    return list(rows.values()), sorted(faults)


def _cell(record: _Record, column: int) -> str:
    return record.cells[column] if column < len(record.cells) else ""


def _is_data(name: str, folder: _Folder) -> bool:
    return _is_file_name(name) or bool(folder.find(name))


def _votes(records: Sequence[_Record], folder: _Folder) -> Counter[int]:
    votes: Counter[int] = Counter()
    for record in records[:_SAMPLE]:
        if len(record.cells) > 1:
            votes += Counter({column: folder.likeness(cell) for column, cell in enumerate(record.cells)})
    return votes


def _fitness(found: Sequence[_Record | Fault], folder: _Folder) -> int:
    return max(_votes([record for record in found if isinstance(record, _Record)], folder).values(), default=0)


def _label_column(path: Path, above: Sequence[_Record], data: Sequence[_Record], names: int) -> tuple[int, bool]:
    """And whether labels run on to the end of the row, as those with a separator and without quotes do."""
    usual = min(len(record.cells) for record in data if len(record.cells) > 1)
    filled = {column for record in data for column, cell in enumerate(record.cells) if cell.strip()} - {names}
    for record in reversed(above):
        headings = [cell.strip().casefold().replace(" ", "_") for cell in record.cells]
        for column in (headings.index(heading) for heading in _HEADINGS if heading in headings):
            if column in filled:
                return column, column == len(headings) - 1 > names
    if len(others := [column for column in filled if column < usual]) == 1:
        return others[0], others[0] == usual - 1
    raise UnrenderError(f"cannot tell which column of {path} holds the labels; give it the heading latex")


def _row(line: int, name: str, label: str, folder: _Folder) -> Row | Fault:
    if len(paths := folder.find(name)) != 1:
        cause = f"{len(paths)} pictures have the name {name}" if paths else f"there is no picture {name}"
        return Fault(line, cause if name else "it names no picture")
    return Row(line, paths[0], label) if (label := strip_delimiters(label)) else Fault(line, "it has no label")


def _split(lines: Sequence[str], separator: str) -> Iterator[_Record | Fault]:
    """A quote that is never closed costs only its own line."""
    start = 0
    while start < len(lines):
        ahead = (lines[number] + "\n" for number in range(start, min(start + _MOST_LINES, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, taken = next(reader), reader.line_num
            swallowed = (cell for line in lines[start + 1 : start + taken] for cell in line.split(separator)[:-1])
            if any(_is_file_name(cell.strip(' "')) for cell in swallowed):
                raise csv.Error
        except csv.Error:
            cells, taken = [], 1
            yield Fault(start + 1, "its quotes do not pair up")
        if any(cell.strip() for cell in cells):
            yield _Record(start + 1, cells)
        start += taken


def _objects(lines: Sequence[str]) -> Iterator[_Record | Fault]:
    """JSON Lines as a table, under a header of its keys."""
    objects = {}
    for number, line in enumerate(lines, 1):
        try:
            objects[number] = dict(json.loads(line).items()) if line.strip() else {}
        except (ValueError, AttributeError, RecursionError):
            yield Fault(number, "it is no JSON object; a backslash must be doubled")
    keys = list(dict.fromkeys(key for fields in objects.values() for key in fields))[:_MOST_KEYS]
    yield _Record(0, keys)
    for number, fields in objects.items():
        if any(isinstance(text, str) and _LOST_BACKSLASH.search(text) for text in fields.values()):
            yield Fault(number, "a backslash must be doubled, or JSON reads it as a control character")
        elif fields:
            yield _Record(number, ["" if fields.get(key) is None else str(fields[key]) for key in keys])
