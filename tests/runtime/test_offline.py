"""Reading stays on this computer. strace refuses every socket, so that nothing gets out even if a test fails."""

import base64
import os
import runpy
import socket
import subprocess
import sys

import pillow_heif
import pytest

from unrender.runtime.offline import onnxruntime

PROGRAM = """
import socket, sys, unrender
from starlette.testclient import TestClient
from unrender.reader import load_recognizer
from unrender.pipeline.recognizer import Recognizer
from unrender.server.access import Access
from unrender.server.app import create_app

for result in unrender.Reader().read_many(sys.argv[1:], verify=True):
    assert unrender.convert(result.latex, "mathml")
    print(result.latex)
client = TestClient(create_app(load_recognizer(), Access("", frozenset()), 1), "http://localhost")
print(client.post("/v1/read", files={"file": open(sys.argv[1], "rb")}).json()["latex"])
try:
    socket.socket(socket.AF_INET, socket.SOCK_SEQPACKET)
except PermissionError:
    print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace")
def test_reading_opens_no_network_socket_and_leaves_no_file(tmp_path, picture, png, formula):
    (home := tmp_path / "home").mkdir()
    pictures = [tmp_path / name for name in ("a.png", "a.pdf", "a.heic", "a.avif", "a.svg")]
    picture.save(pictures[0])
    picture.save(pictures[1], resolution=100)
    pillow_heif.from_pillow(picture.convert("RGB")).save(pictures[2], quality=90)
    picture.save(pictures[3])
    image = f'<image href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
    pictures[4].write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="99">{image}</svg>')
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-e", "inject=socket:error=EACCES"]
    # Few variables are passed on, since ONNX Runtime also keeps quiet where they show a CI service.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    run = subprocess.run(
        [*tracer, "-o", tmp_path / "calls", sys.executable, "-c", PROGRAM, *pictures],
        cwd=home,
        env=environment | {"HOME": home, "TMPDIR": home, "ORT_DISABLE_TELEMETRY": "0"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.stdout.splitlines() == [formula] * (len(pictures) + 1) + ["refused"], run.stderr
    calls = [line for line in (tmp_path / "calls").read_text().splitlines() if "socket(AF_INET" in line]
    assert [socket.SOCK_SEQPACKET.name in call for call in calls] == [True]  # the program's own, to prove the tracer
    assert list(home.iterdir()) == []


def test_events_are_switched_off_in_a_program_that_imported_onnx_runtime_first(monkeypatch):
    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    runpy.run_path(sys.modules["unrender.runtime.offline"].__file__)
    assert calls == ["off"]
