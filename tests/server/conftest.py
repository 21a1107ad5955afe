import contextlib
import socket
import threading
from types import SimpleNamespace

import httpx
import pytest

from unrender.reader import load_recognizer
from unrender.server.access import Access
from unrender.server.app import create_app
from unrender.server.connection import server_for


@pytest.fixture(scope="session")
def recognizer():
    return load_recognizer()


@pytest.fixture
def serve(recognizer):
    """Start a server on the loopback address and return a client for it. `{port}` in an origin is filled in."""
    with contextlib.ExitStack() as stack:

        def start(token="", origins=(), recognizer=recognizer, **options):
            listener = socket.create_server(("127.0.0.1", 0))
            port = listener.getsockname()[1]
            access = Access(token, frozenset(origin.format(port=port) for origin in origins))
            server = server_for(create_app(recognizer, access, 2, **options))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(vars(server).update, should_exit=True, force_exit=True)
            return stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False))

        yield start


@pytest.fixture
def client(serve):
    return serve()


@pytest.fixture
def held_reads(recognizer, png, monkeypatch):
    """A read of `picture` sets `begun`, and then waits for `release`."""
    held = SimpleNamespace(picture=png + b"held", begun=threading.Event(), release=threading.Event())
    read = recognizer.read

    def hold(picture, *rest, **options):
        if picture == held.picture:
            held.begun.set()
            held.release.wait(60)
        return read(picture, *rest, **options)

    monkeypatch.setattr(recognizer, "read", hold)
    yield held
    held.release.set()
