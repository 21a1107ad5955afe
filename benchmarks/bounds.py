"""The time and memory that hard pictures cost, and how soon Ctrl-C and a client that leaves end the work."""

import argparse
import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
import numpy as np
from PIL import Image

from unrender.inputs.image import open_opaque
from unrender.inputs.selection import Selection
from unrender.render.raster import as_in_paper, render

ROOT = Path(__file__).parents[1]
EXAMPLE, SLOW = ROOT / "examples/formula.png", ROOT / "tests/faults/slow"
UNRENDER = [sys.executable, "-m", "unrender"]
# A process's peak memory includes that of the one it was forked from, so a small one starts it.
_MEASURE = (
    "import resource, subprocess, sys, time; began = time.perf_counter();"
    "run = subprocess.run(sys.argv[1:], capture_output=True, text=True);"
    "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, run.returncode)"
)
_ROW = r"y_{N}&=\frac{a+N}{b}x^{2}-\sqrt{c+Nz}+\alpha(t)-\sum_{k=1}^{n}\beta_{k}f(x_{k})+e^{-t}\cos\omega t"


def hard_pictures(folder: Path, others: list[Path]) -> Iterator[Path]:
    rng = np.random.default_rng(0)
    (rows,) = render(
        [r"\begin{aligned}" + r"\\".join(_ROW.replace("N", str(n % 9)) for n in range(17)) + r"\end{aligned}"]
    )
    assert rows is not None
    drawn = {
        "a formula of 1,021 tokens": as_in_paper(rows),
        "noise, 500 × 400": rng.integers(0, 256, (400, 500), np.uint8),
        "coloured noise, 2,000 × 1,500": rng.integers(0, 256, (1500, 2000, 3), np.uint8),
        "sparse dots, 2,000 × 1,500": np.where(rng.random((1500, 2000)) < 5e-4, 0, 255).astype(np.uint8),
        "1 × 49,000,000": np.tile(np.array([[0], [255]], np.uint8), (24_500_000, 1)),
        "49,000,000 × 1": np.tile(np.array([0, 255], np.uint8), (1, 24_500_000)),
    }
    yield from sorted(SLOW.glob("*.png"))
    for name, pixels in drawn.items():
        Image.fromarray(pixels).save(path := folder / f"{name}.png")
        yield path
    for other in others:
        open_opaque(other, Selection(1)).save(path := folder / f"{other.stem}.png")
        yield other if other.suffix != ".pdf" else path


def whole_process(picture: Path) -> tuple[float, float, bool]:
    """The least seconds of three runs, the megabytes, and whether there was an answer."""
    command = [sys.executable, "-c", _MEASURE, *UNRENDER, str(picture)]
    runs = [subprocess.run(command, capture_output=True, check=True).stdout.split() for _ in range(3)]
    return min(float(run[0]) for run in runs), int(runs[0][1]) / 1000, runs[0][2] == b"0"


def interrupted(*options: str) -> float:
    """The seconds from Ctrl-C to the end of a run over many slow pictures."""
    command = [*UNRENDER, *[str(SLOW / "dots.png")] * 100, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(2.3)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        return time.perf_counter() - began


def served() -> tuple[float, float]:
    """The seconds to an answer after six clients have left slow uploads, and from Ctrl-C to a busy server's end."""
    environment = os.environ | {"UNRENDER_TOKEN": ""}
    with subprocess.Popen([*UNRENDER, "serve", "--port", "0"], stderr=subprocess.PIPE, env=environment) as server:
        assert server.stderr
        port = int(re.findall(rb":(\d+)/", server.stderr.readline())[0])
        url = f"http://127.0.0.1:{port}/v1/read"
        request = httpx.Request("POST", url, files={"file": (SLOW / "dots.png").read_bytes()})
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())

        @contextlib.contextmanager
        def six_uploads() -> Iterator[None]:
            with contextlib.ExitStack() as stack:
                for _ in range(6):
                    client = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
                    client.sendall(f"POST /v1/read HTTP/1.1\r\n{head}\r\n".encode() + request.read())
                time.sleep(0.2)
                yield

        with httpx.Client(trust_env=False) as client:
            client.get(url.replace("v1/read", "health"))
            with six_uploads():
                began = time.perf_counter()
            client.post(url, files={"file": EXAMPLE.read_bytes()}).raise_for_status()
            answered = time.perf_counter() - began
        with six_uploads():
            began = time.perf_counter()
            server.send_signal(signal.SIGINT)
            server.wait()
        return answered, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, nargs="*", help="further ones; of a PDF, its first page as a picture")
    others = parser.parse_args().pictures
    usual, megabytes, _ = whole_process(EXAMPLE)
    print("| a whole process for | time, against the example | peak MB | outcome |\n|---|---|---|---|")
    print(f"| the example formula | {usual:.2f} s | {megabytes:.0f} | an answer |")
    with tempfile.TemporaryDirectory() as folder:
        for path in hard_pictures(Path(folder), others):
            seconds, megabytes, is_read = whole_process(path)
            outcome = "an answer" if is_read else "an error"
            print(f"| {path.stem} | {seconds / usual:.1f} | {megabytes:.0f} | {outcome} |", flush=True)
    ends = interrupted(), interrupted("--threads", "1"), interrupted("--beam", "100")
    print("\nCtrl-C ends a run in {:.2f} s; on one thread in {:.2f} s; with a beam of 100 in {:.2f} s.".format(*ends))
    print(
        "After six clients have left, the next is answered in {:.2f} s. Ctrl-C ends a busy server in {:.2f} s.".format(
            *served()
        )
    )


if __name__ == "__main__":
    main()
