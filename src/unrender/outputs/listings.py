"""All results in one CSV, Markdown or LaTeX file. File names and answers stay text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterable

from unrender.latex.packages import preamble_for
from unrender.outputs.records import OCCASIONAL, Record, caption_of
from unrender.util.files import printable

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")
_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,bm,mathrsfs}\n"


def _cell(field: str, value: object) -> str:
    """A spreadsheet would run a cell that starts with a sign. Braces keep the formula the same, and `./` the path."""
    text = "" if value is None else printable(value) if field == "source" and isinstance(value, str) else str(value)
    if not _STARTS_A_FORMULA.match(text):
        return text
    return {"latex": "{%s}", "source": "./%s"}.get(field, "'%s") % text


def _csv(records: Iterable[Record]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    for number, record in enumerate(records):
        cells = {field: _cell(field, value) for field, value in record.items() if field not in OCCASIONAL}
        writer.writerows([list(cells)] * (not number) + [list(cells.values())])
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel misreads UTF-8


def _markdown(records: Iterable[Record]) -> bytes:
    blocks = []
    for record in records:
        caption = caption_of(record)
        fence = "`" * (1 + max(map(len, re.findall("`+", caption)), default=0))
        blocks.append(f"{fence} {caption} {fence}")
        if record["latex"]:  # a viewer without maths would take `<b>` for a tag, and `](` for a link
            blocks.append("$$\n" + record["latex"].replace("<", "< ").replace("](", "] (") + "\n$$")
    return ("\n\n".join(blocks) + "\n").encode()


def _tex(records: Iterable[Record]) -> bytes:
    blocks = []
    for record in records:
        caption = caption_of(record).encode("ascii", "backslashreplace").decode()
        caption = re.sub(r"[^\w .,:/()+=-]|_", lambda found: rf"\symbol{{{ord(found[0])}}}", caption)
        blocks.append(rf"\noindent\texttt{{{caption}}}" + (f"\n\\[ {record['latex']} \\]" if record["latex"] else ""))
    body = "\n\n".join(blocks)
    return f"{_PREAMBLE}{preamble_for(body)}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n".encode()


WRITERS: dict[str, Callable[[Iterable[Record]], bytes]] = {".csv": _csv, ".md": _markdown, ".tex": _tex}
