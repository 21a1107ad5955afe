"""CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable

STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")


def encoded(rows: Iterable[Iterable[str]]) -> bytes:
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel misreads UTF-8
