"""A bounded load test: many clients ask a server of its own on the loopback address, and a tenth ask badly."""

import argparse
import http.client
import io
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from unrender.evaluation.cases import load_cases
from unrender.render.raster import as_in_paper, render

_COMMAND = (sys.executable, "-m", "unrender")
_HEADERS = {"Content-Type": "multipart/form-data; boundary=edge"}


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _form(data: bytes, field: str = "file") -> bytes:
    return (
        f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="a.png"\r\n\r\n'.encode()
        + data
        + b"\r\n--edge--\r\n"
    )


def _bad_bodies(png: bytes) -> list[bytes]:
    blank = _png(Image.new("L", (200, 50), 255))
    return [_form(b""), _form(b"words"), _form(png[:200]), _form(blank), _form(png, "other"), _form(png)[:60], b"{}"]


def _by_command(pictures: list[bytes]) -> tuple[list[str | None], float]:
    """The command line's answers, and its pictures a second."""
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        for index, data in enumerate(pictures):
            Path(folder, f"{index:06}.png").write_bytes(data)
        began = time.perf_counter()
        lines = subprocess.run([*_COMMAND, "--json", folder], capture_output=True, text=True).stdout.splitlines()
        return [json.loads(line)["latex"] for line in lines], len(pictures) / (time.perf_counter() - began)


def _started() -> tuple[subprocess.Popen[bytes], int]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([*_COMMAND, "serve", "--port", str(port)], stderr=subprocess.PIPE)
    assert server.stderr is not None
    server.stderr.readline()  # its address, once it listens
    return server, port


def _megabytes(process: subprocess.Popen[bytes]) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a list of formulas")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--requests", type=int, default=5000)
    arguments = parser.parse_args()
    drawn = render([case.label for case in load_cases(arguments.labels, None, None, 1500)])
    pictures = [_png(Image.fromarray(as_in_paper(pixels))) for pixels in drawn if pixels is not None and pixels.size]
    answers, command_rate = _by_command(pictures)
    good = [(_form(data), latex) for data, latex in zip(pictures, answers, strict=True) if latex]
    bad = _bad_bodies(pictures[0])
    numbers, memory = iter(range(arguments.requests)), {}
    server, port = _started()

    def client(_: int) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        for number in numbers:
            body, latex = (bad[number % len(bad)], None) if number % 10 == 9 else good[number % len(good)]
            connection.request("POST", "/v1/read", body, _HEADERS)
            reply = connection.getresponse()
            fields = json.loads(reply.read())
            if latex:
                outcomes["good, own answer" if fields.get("latex") == latex else f"WRONG: good, {reply.status}"] += 1
            else:
                is_refused = 400 <= reply.status < 500 and fields.get("error")
                outcomes["bad, 4xx with a cause" if is_refused else f"WRONG: bad, {reply.status}"] += 1
            if (number + 1) % (arguments.requests // 5) == 0:
                memory[number + 1] = round(_megabytes(server))
        return outcomes

    try:
        began = time.perf_counter()
        with ThreadPoolExecutor(arguments.clients) as pool:
            outcomes = sum(pool.map(client, range(arguments.clients)), Counter[str]())
        rate = outcomes["good, own answer"] / (time.perf_counter() - began)
    finally:
        server.terminate()
    print(f"{arguments.clients} clients: {dict(outcomes)}\nthe server's MB after so many requests: {memory}")
    print(f"{rate:.0f} good answers a second, {rate / command_rate:.0%} of the command line's {command_rate:.0f}")
    sys.exit(any(outcome.startswith("WRONG") for outcome in outcomes))


if __name__ == "__main__":
    main()
