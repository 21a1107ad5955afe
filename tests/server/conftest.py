import contextlib
import socket
import threading
import time
import zipfile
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
    """Start a server on the loopback address and return a client for it. `{port}` in an origin is filled in.

    The client's `stop` ends the server before the test does.
    """
    with contextlib.ExitStack() as stack:

        def start(token="", origins=(), recognizer=recognizer, port=0, **options):
            listener = socket.create_server(("127.0.0.1", port))
            port = listener.getsockname()[1]
            access = Access(token, frozenset(origin.format(port=port) for origin in origins))
            server = server_for(create_app(recognizer, access, 2, **options))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()

            def stop(is_forced=False):
                vars(server).update(should_exit=True, force_exit=is_forced)
                thread.join()

            stack.callback(stop, is_forced=True)
            client = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False))
            client.stop = stop
            return client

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


@pytest.fixture
def prose(fake_pages, monkeypatch):
    """Every picture counts as prose."""
    monkeypatch.setattr("unrender.server.jobs.Job.read_unless_prose", lambda *_: None)


@pytest.fixture
def gate(fake_pages):
    """No page after `gate.last` is read, until that is raised."""
    gate = SimpleNamespace(last=1)

    def wait(page):
        is_cancelled = fake_pages.is_cancelled
        while page.number > gate.last and not is_cancelled():
            time.sleep(0.01)
        return page

    fake_pages.change = wait
    yield gate
    gate.last = float("inf")


@pytest.fixture
def book(page, client, prose, tiff_of):
    """Give the web page a file of so many pages, when it is called."""
    errors = []
    page.on("pageerror", errors.append)
    page.goto(str(client.base_url))
    yield lambda count=3: page.set_input_files(
        "#files", {"name": "my.book.tif", "mimeType": "", "buffer": tiff_of(count)}
    )
    assert errors == []


@pytest.fixture(scope="session")
def text_in():
    """Give a file's text, or that of all its parts if it is an archive."""

    def read(path):
        if not zipfile.is_zipfile(path):
            return path.read_text()
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(part).decode(errors="replace") for part in archive.namelist())

    return read


@pytest.fixture
def download(page, text_in):
    """Take a format from the web page. Returns the file's name and its text."""

    def take(format, anyway=False):
        with page.expect_download() as pending:
            page.click(f"#downloads [data-format='{format}']")
            if anyway:
                page.click("#anyway")
        return pending.value.suggested_filename, text_in(pending.value.path())

    return take
