"""Rasterise with other programs than pdfium. Each has its own way with thin strokes and rules."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from unrender.errors import UnrenderError
from unrender.preprocess.ops import Pixels
from unrender.render.tex import Document

Program = Literal["ghostscript", "poppler"]
_GHOSTSCRIPT = "gs -q -dSAFER -dBATCH -dNOPAUSE -sDEVICE=pgmraw -dTextAlphaBits=4 -dGraphicsAlphaBits={bits} -r{dpi}"
_COMMANDS = {
    "ghostscript": _GHOSTSCRIPT + " -dFirstPage={first} -dLastPage={last} -o page-%06d.pgm job.pdf",
    "poppler": "pdftoppm -gray -r {dpi} -f {first} -l {last} job.pdf page",
}
_PACKAGES = {"ghostscript": "ghostscript", "poppler": "poppler-utils"}


def rasterise_pages(document: Document, pages: range, program: Program, dpi: int) -> Iterator[Pixels]:
    """Rasterise each of the pages, which count from 0."""
    bits = 4 if dpi % 2 else 1  # rules with and without anti-aliasing are both common
    command = _COMMANDS[program].format(dpi=dpi, bits=bits, first=pages.start + 1, last=pages.stop).split()
    if not shutil.which(command[0]):
        raise UnrenderError(f"{command[0]} is not installed; on Debian or Ubuntu: apt-get install {_PACKAGES[program]}")
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        Path(name, "job.pdf").write_bytes(document.data)
        try:
            subprocess.run(command, cwd=name, check=True, capture_output=True, timeout=30 + len(pages))
        except subprocess.SubprocessError as error:
            raise UnrenderError(f"{command[0]} failed: {error}") from error
        for path in sorted(Path(name).glob("page-*.pgm")):
            with Image.open(path) as image:
                yield np.asarray(image)
