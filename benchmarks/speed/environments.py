"""An environment for each reader, and a process's time and peak memory."""

import json
import os
import subprocess
import sys
import venv
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
_TORCH = "torch==2.13.0"  # the pin selects a CPU build where pip is set up to find one
# The arguments of each `pip install`. pix2tex gets only what its network needs, so its size is a lower bound.
_INSTALLS = {
    "unrender": [],
    "pix2tex": [
        [_TORCH, "numpy", "pillow", "pyyaml", "einops", "entmax"],
        ["--no-deps", "pix2tex==0.1.4", "timm==0.5.4", "x-transformers==0.15.0"],
    ],
    "junia": [[_TORCH, "latex-ocr-junia==0.1.3"]],
}
# A child's peak starts from its parent's, so a small process stands between.
_LAUNCHER = """import json, os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:])
_, status, usage = os.wait4(child.pid, 0)
print(json.dumps([time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), status]))
"""


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    lines: list[str]


def python_for(name: str, folder: Path) -> Path:
    """Peers are installed once, and unrender anew from this checkout."""
    python, done = folder / name / "bin/python", folder / name / "installed"
    pip = [sys.executable, "-m", "pip", "--quiet", "--python", str(python), "install"]
    if not done.exists():
        venv.create(folder / name, symlinks=True, clear=True)
        for words in _INSTALLS[name]:
            subprocess.run([*pip, *words], check=True)
        done.touch()
    if name == "unrender":
        subprocess.run([*pip, str(ROOT)], check=True)
    return python


def installed_megabytes(python: Path) -> float:
    return sum(path.lstat().st_size for path in (python.parents[1] / "lib").rglob("*")) / 1e6


def copies(pictures: Path, count: int, folder: Path) -> Path:
    """A new folder that repeats the pictures until it holds `count`."""
    folder.mkdir()
    for index, path in enumerate(islice(cycle(sorted(pictures.iterdir())), count)):
        os.link(path, folder / f"{index:06}.png")
    return folder


def measure(*command: object) -> Measured:
    """Exit status 1, for a picture that got no answer, is accepted if there is output."""
    # junia's weights are a pickle, which PyTorch is told to read tensors from and nothing else.
    environment = os.environ | {"TORCH_FORCE_WEIGHTS_ONLY_LOAD": "1", "PYTHONPATH": ""}
    run = subprocess.run(
        [sys.executable, "-c", _LAUNCHER, *map(str, command)],
        capture_output=True,
        text=True,
        env=environment,
        check=True,
    )
    *lines, last = run.stdout.splitlines()
    seconds, peak, status = json.loads(last)
    if status and (not lines or "Traceback" in run.stderr):
        raise SystemExit(f"{command[0]} failed:\n{run.stderr}")
    return Measured(seconds, peak / 1e6, lines)
