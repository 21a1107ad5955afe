"""Read lines of prose with Tesseract, where it is installed, for the scripts that the recogniser lacks."""

import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.errors import UnrenderError

INSTALL = "install Tesseract with that language, as with: apt install tesseract-ocr-rus"
_NO_LANGUAGES = ("osd", "equ", "snum")  # its detectors of orientation, equations and serial numbers
_SECONDS, _SECONDS_A_LINE = 20, 1
_ONE_LINE = "7"  # its mode of segmenting a page
_WORD_LEVEL, _COLUMNS = "5", 12  # in its table


class Found(NamedTuple):
    text: str  # a word, in the order in which it is read
    left: int
    right: int
    confidence: float


@cache
def languages() -> tuple[str, ...]:
    """List those that are installed, by Tesseract's names. There are none without it."""
    try:
        names = _run(["--list-langs"], b"", _SECONDS).splitlines()[1:]
    except UnrenderError:
        return ()
    return tuple(name for name in names if name not in _NO_LANGUAGES)


def check_language(language: object) -> None:
    """Raise `UnrenderError` unless it is None, or names installed languages as in `rus` or `rus+eng`."""
    if language is None:
        return
    if not (isinstance(language, str) and all(language.split("+"))):
        raise UnrenderError("a language is named as Tesseract names it, such as rus or rus+eng")
    if not languages():
        raise UnrenderError(f"a language needs Tesseract, which was not found; {INSTALL}")
    if missing := [name for name in language.split("+") if name not in languages()]:
        raise UnrenderError(f"Tesseract has no language {missing[0]!r}; it has {', '.join(languages())}")


def read_lines(lines: Sequence[NDArray[np.uint8]], language: str) -> list[list[Found]]:
    """Read grey pictures of one line each, dark on light, in one run. Raises `UnrenderError` if that fails."""
    found: list[list[Found]] = [[] for _ in lines]
    if not lines:
        return found
    first, *rest = map(Image.fromarray, lines)
    first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=rest)
    options = ["stdin", "stdout", "-l", language, "--psm", _ONE_LINE, "-c", "tessedit_create_tsv=1"]
    for row in _run(options, file.getvalue(), _SECONDS + _SECONDS_A_LINE * len(lines)).split("\n"):
        cells = row.rstrip("\r").split("\t")
        if len(cells) == _COLUMNS and cells[0] == _WORD_LEVEL and cells[-1].strip():
            _, page, *_, left, _, width, _, confidence, text = cells
            found[int(page) - 1].append(Found(text.strip(), int(left), int(left) + int(width), float(confidence) / 100))
    return found


def _run(options: list[str], given: bytes, seconds: float) -> str:
    if not (program := shutil.which("tesseract")):
        raise UnrenderError("Tesseract was not found")
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run([program, *options], input=given, capture_output=True, timeout=seconds, env=one_thread)
    except subprocess.TimeoutExpired as error:
        raise UnrenderError(f"Tesseract took over {seconds:.0f} seconds") from error
    except OSError as error:
        raise UnrenderError(f"Tesseract could not be run: {error.strerror}") from error
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UnrenderError(f"Tesseract failed: {cause or f'status {done.returncode}'}")
    return done.stdout.decode(errors="replace")
