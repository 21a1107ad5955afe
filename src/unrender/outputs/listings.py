"""All results in one CSV, Markdown or LaTeX file. File names and answers stay text in each."""

import re
from collections.abc import Callable, Iterable

from unrender.latex.packages import preamble_for
from unrender.outputs.records import OCCASIONAL, Record, caption_of
from unrender.util.files import printable
from unrender.writers import csv_file

_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,bm,mathrsfs}\n"


def _cell(field: str, value: object) -> str:
    """A spreadsheet would run a cell that starts with a sign. Braces keep the formula the same, and `./` the path."""
    text = "" if value is None else printable(value) if field == "source" and isinstance(value, str) else str(value)
    if not csv_file.STARTS_A_FORMULA.match(text):
        return text
    return {"latex": "{%s}", "source": "./%s"}.get(field, "'%s") % text


def _csv(records: Iterable[Record]) -> bytes:
    rows = [{field: _cell(field, value) for field, value in r.items() if field not in OCCASIONAL} for r in records]
    return csv_file.encoded([*rows[:1], *(row.values() for row in rows)])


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
