"""Run a renderer in a process of its own, so that a file can neither hang nor crash the caller."""

import json
import subprocess
import sys
from pathlib import Path

from unrender.errors import UnrenderError

SECONDS = 20


def run_worker(kind: str, data: bytes, *arguments: object) -> bytes:
    """The output of the script for a `kind` of file, such as `pdf_worker.py` for "PDF"."""
    script = Path(__file__).with_name(f"{kind.lower()}_worker.py")
    command = [sys.executable, "-P", str(script), json.dumps(arguments)]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise UnrenderError(f"the {kind} takes more than {SECONDS} seconds to draw") from error
    if run.returncode:
        cause = run.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {run.returncode}"
        raise UnrenderError(f"the {kind} cannot be drawn ({cause})")
    return run.stdout
