"""Read lists of formulas: one on each line, or `NAME⇥FORMULA` in a `.tsv` file."""

import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from unrender.errors import UnrenderError

MAX_BYTES = 1_000_000_000
_OPENERS: dict[str, Callable[[Path, str], Any]] = {".xz": lzma.open, ".gz": gzip.open}
# im2latex labels have a blank between all characters, which TeX does not accept inside a length.
_SPACED_LENGTH = re.compile(
    r"\\[hv]space (\* )?\{[^{}]*\}|(?<=kern )[-+.\d ]+[a-z] [a-z]\b|(?<=skip )[-+.\d ]+[a-z] [a-z]\b"
)
_DELIMITED = re.compile(r"\$\$([^$]*)\$\$|\$([^$]*)\$|\\\[(.*)\\\]|\\\((.*)\\\)")


def list_name(path: Path) -> str:
    return path.name.split(".")[0]


def is_named(path: Path) -> bool:
    return ".tsv" in path.name.lower()


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, which may be compressed with xz or gzip."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UnrenderError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > MAX_BYTES:
        raise UnrenderError(f"{path} holds more than {MAX_BYTES // 10**9} GB of text")
    try:
        text = data.decode("utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    if "\0" in text:
        raise UnrenderError(f"{path} is not a text file")
    # A lone carriage return ends a line only where nothing else does: im2latex has stray ones.
    lines = text.split("\n" if "\n" in text else "\r")
    return [line.removesuffix("\r") for line in (lines if lines[-1] else lines[:-1])]


def strip_delimiters(formula: str) -> str:
    """A formula without the `$` around it, and with its lengths in one piece."""
    formula = formula.lstrip()
    if match := _DELIMITED.fullmatch(formula.rstrip()):
        formula = "".join(filter(None, match.groups()))
    formula = _SPACED_LENGTH.sub(lambda length: length[0].replace(" ", ""), formula).strip()
    return re.sub(r"(?<!\\)((?:\\\\)*)\\$", r"\1", formula)  # what is left of a final `\ `


def read_labels(path: Path) -> list[tuple[str, str]]:
    """Names and formulas. In a plain list a formula's name is its line number."""
    named = is_named(path)
    labels = []
    for number, line in enumerate(read_lines(path), 1):
        if not named:
            labels.append((str(number), strip_delimiters(line)))
        elif line.strip():
            name, _, formula = line.partition("\t")
            labels.append((name.strip(), strip_delimiters(formula)))
    return labels
