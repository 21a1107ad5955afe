"""Split the lines of a table into cells, in each way in which it may have been written."""

import json
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from unrender.inputs.folders import is_picture_name

JSON = ""  # JSON Lines, in the place of a separator
SEPARATORS = (JSON, "\t", ",", ";", "|")
_LOST_BACKSLASH = re.compile(r"[\b\f]|[\t\r][a-z]{2}|\to\b|\n(?:u|eq?|abla|ot)\b")  # \frac, \theta, \nu and the like
_MOST_KEYS = 200


class Cells(NamedTuple):
    line: int
    cells: Sequence[str] = ()
    fault: str = ""  # why it has none
    quoted: Container[int] = ()  # the columns that were in quotes

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def split_rows(lines: Sequence[str], separator: str) -> list[Cells]:
    """The rows that are not empty."""
    rows = _objects(lines) if separator == JSON else _separated(lines, separator)
    return [row for row in rows if row.fault or "".join(row.cells).strip()]


def _separated(lines: Sequence[str], separator: str) -> Iterator[Cells]:
    """CSV, but unlike in the `csv` module, an unquoted cell keeps its blanks while a quote may follow some."""
    cell = rf' *"([^"]*(?:""[^"]*)*)"|(?! *")([^{separator}\n]*)'
    row_pattern = re.compile(rf"(?:(?:{cell})[{separator}])*(?:{cell})\n")
    cell_pattern = re.compile(rf"(?:{cell})[{separator}\n]")
    text, start, line = "\n".join(lines) + "\n", 0, 0
    while line < len(lines):
        found = row_pattern.match(text, start)
        row = found[0] if found else lines[line] + "\n"
        # A quote that is never closed must cost only its own line, not the rows up to the next quote.
        swallowed = (name for later in row.split("\n")[1:] for name in later.split(separator)[:-1])
        if found and not any(is_picture_name(name.strip(' "')) for name in swallowed):
            parts = [match.groups() for match in cell_pattern.finditer(row)]
            cells = [plain if quoted is None else quoted.replace('""', '"') for quoted, plain in parts]
            yield Cells(line + 1, cells, quoted={column for column, (_, plain) in enumerate(parts) if plain is None})
        else:
            row = lines[line] + "\n"
            yield Cells(line + 1, fault="its quotes do not pair up")
        start, line = start + len(row), line + row.count("\n")


def _objects(lines: Sequence[str]) -> Iterator[Cells]:
    """JSON Lines as a table, under a header of its keys."""
    objects = {}
    for number, line in enumerate(lines, 1):
        try:
            objects[number] = dict(json.loads(line).items()) if line.strip() else {}
        except (ValueError, AttributeError, RecursionError):
            yield Cells(number, fault="it is no JSON object; a backslash must be doubled")
    keys = list(dict.fromkeys(key for fields in objects.values() for key in fields))[:_MOST_KEYS]
    yield Cells(0, keys)
    for number, fields in objects.items():
        if any(isinstance(text, str) and _LOST_BACKSLASH.search(text) for text in fields.values()):
            yield Cells(number, fault="a backslash must be doubled, or JSON reads it as a control character")
        else:
            yield Cells(number, ["" if fields.get(key) is None else str(fields[key]) for key in keys])
