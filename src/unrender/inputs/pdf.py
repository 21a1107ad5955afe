"""Draw a place in a PDF. pdfium runs in a process of its own, so that a file can neither hang nor crash the caller."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs.selection import Selection

SECONDS = 20
_WORKER = Path(__file__).with_name("pdf_worker.py")


class RenderedPage(NamedTuple):
    image: Image.Image
    pages: int
    size: tuple[float, float]  # of the page, in points


def render_page(data: bytes, selection: Selection, preview: bool = False) -> RenderedPage:
    """For reading or, with `preview`, smaller and whole for a person."""
    command = [sys.executable, "-P", str(_WORKER), json.dumps([*selection, preview])]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise UnrenderError(f"the PDF takes more than {SECONDS} seconds to draw") from error
    header, _, pixels = run.stdout.partition(b"\n")
    if run.returncode:
        cause = run.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {run.returncode}"
        raise UnrenderError(f"the PDF cannot be drawn ({cause})")
    reply = json.loads(header)
    if "error" in reply:
        raise UnrenderError(reply["error"])
    return RenderedPage(
        Image.frombytes(reply["mode"], tuple(reply["pixels"]), pixels), reply["pages"], tuple(reply["points"])
    )
