"""A read ends when its client leaves, or when the server stops."""

import contextlib
import socket
import threading

import httpx
import pytest

from unrender.errors import CancelledError
from unrender.server.access import Access
from unrender.server.app import create_app
from unrender.server.connection import server_for


@pytest.fixture
def endless(recognizer, monkeypatch):
    """The picture `endless` is read until that is cancelled. Yields semaphores for reads begun and cancelled."""
    read, begun, cancelled = recognizer.read, threading.Semaphore(0), threading.Semaphore(0)

    def work(picture, selection, is_cancelled):
        if picture == b"endless":
            begun.release()
            for _ in range(4000):
                if is_cancelled():
                    cancelled.release()
                    raise CancelledError
                threading.Event().wait(0.01)
        return read(picture, selection, is_cancelled)

    monkeypatch.setattr(recognizer, "read", work)
    return begun, cancelled


def upload(port):
    request = httpx.Request("POST", f"http://127.0.0.1:{port}/v1/read", files={"file": b"endless"})
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall(f"POST /v1/read HTTP/1.1\r\n{head}\r\n".encode() + request.read())
    return connection


def test_clients_that_leave_free_the_threads_for_the_next(client, endless, png, formula):
    begun, cancelled = endless
    with contextlib.ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(upload(client.base_url.port))
        assert begun.acquire(timeout=20) and begun.acquire(timeout=20)
    assert cancelled.acquire(timeout=20) and cancelled.acquire(timeout=20)
    assert client.post("/v1/read", files={"file": png}).json()["latex"] == formula


def test_a_server_that_stops_ends_the_reads_in_hand(recognizer, endless):
    begun, cancelled = endless
    listener, server = (
        socket.create_server(("127.0.0.1", 0)),
        server_for(create_app(recognizer, Access("", frozenset()), 1)),
    )
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    server.config.timeout_graceful_shutdown = None  # or uvicorn would end them, later and with a traceback
    with upload(listener.getsockname()[1]):
        has_begun, server.should_exit = begun.acquire(timeout=20), True
        assert has_begun and cancelled.acquire(timeout=20)
    thread.join()
