"""Run a renderer in a process of its own, so that a file can neither hang nor crash the caller."""

import contextlib
import json
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import msgspec

from unrender.errors import UnrenderError

SECONDS = 20
_LENGTHS = struct.Struct("<QQ")
# Runs a module of this folder without importing the package around it.
_LAUNCH = "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), None, '__main__')"


def run_worker(kind: str, data: bytes, *arguments: object) -> bytes:
    """The output of the script for a `kind` of file, such as `svg_worker.py` for "SVG"."""
    command = [*_command(kind), json.dumps(arguments)]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise _too_slow(kind) from error
    if run.returncode:
        raise _crashed(kind, run.stderr, run.returncode)
    return run.stdout


class Worker:
    """A script that stays open and answers requests, one at a time and each within the time limit.

    A request is a line of JSON, followed by as many bytes as its field `bytes` says. A reply is two lengths, and then a
    table in MessagePack and a payload of those lengths: as JSON, a page's glyphs would take ten times as long.
    """

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (a pipe could fill up)
        self._process = subprocess.Popen(
            _command(kind), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr
        )

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: dict[str, object], data: bytes = b"") -> tuple[dict[str, Any], bytes]:
        """Send a request and return the reply. A worker that hangs or crashes is closed."""
        timer = threading.Timer(SECONDS, self._process.kill)
        timer.start()
        try:
            reply, payload = self._exchange(request, data)
        except (OSError, ValueError, EOFError, struct.error, msgspec.DecodeError) as error:
            is_late = timer.finished.wait(0.1)
            self._stderr.seek(0)
            stderr = self._stderr.read()
            self.close()
            raise _too_slow(self._kind) if is_late else _crashed(self._kind, stderr, self._process.wait()) from error
        finally:
            timer.cancel()
        if "error" in reply:
            raise UnrenderError(reply["error"])
        return reply, payload

    def close(self) -> None:
        self._process.kill()
        self._stderr.close()
        with contextlib.suppress(OSError), self._process:
            pass  # leaving closes the pipes, and waits

    def _exchange(self, request: dict[str, object], data: bytes) -> tuple[dict[str, Any], bytes]:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        stdin.write(json.dumps(request | {"bytes": len(data)}).encode() + b"\n")
        stdin.write(data)
        stdin.flush()
        of_reply, of_payload = _LENGTHS.unpack(stdout.read(_LENGTHS.size))
        reply = msgspec.msgpack.decode(stdout.read(of_reply))
        if len(payload := stdout.read(of_payload)) < of_payload:
            raise EOFError
        return reply, payload


class IdleWorkers:
    """Workers that wait for the next file, since starting one takes as long as drawing a page.

    One user's files may share them, but not those of a server's clients.
    """

    def __init__(self) -> None:
        self._lock, self._is_closed = threading.Lock(), False
        self._waiting: list[Worker] = []

    def take(self) -> Worker | None:
        with self._lock:
            return self._waiting.pop() if self._waiting else None

    def keep(self, worker: Worker) -> bool:
        """Returns whether it was kept."""
        with self._lock:
            if is_kept := worker.is_open and not self._is_closed:
                self._waiting.append(worker)
            return is_kept

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        while worker := self.take():
            worker.close()


def _command(kind: str) -> list[str]:
    return [sys.executable, "-P", "-c", _LAUNCH, str(Path(__file__).parent), f"{kind.lower()}_worker"]


def _too_slow(kind: str) -> UnrenderError:
    return UnrenderError(f"the {kind} takes more than {SECONDS} seconds to draw")


def _crashed(kind: str, stderr: bytes, status: int) -> UnrenderError:
    cause = stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {status}"
    return UnrenderError(f"the {kind} cannot be drawn ({cause})")
