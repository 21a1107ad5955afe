import contextlib
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest

from unrender.server import middleware
from unrender.server.access import is_loopback


def connect(client):
    return socket.create_connection(("127.0.0.1", client.base_url.port), timeout=15)


def start_upload(client, framing):
    connection = connect(client)
    connection.sendall(f"POST /v1/read HTTP/1.1\r\nHost: localhost\r\n{framing}\r\n\r\n".encode())
    return connection


def test_a_declared_size_over_the_limit_is_refused_before_any_of_it_is_sent(client):
    with start_upload(client, "Content-Length: 21000000") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_undeclared_size_is_refused_once_it_passes_the_limit(client):
    with start_upload(client, "Transfer-Encoding: chunked") as connection:
        connection.sendall((b"100000\r\n" + bytes(2**20) + b"\r\n") * 20)  # and no last chunk
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def until(status, send):
    for _ in range(500):
        if (reply := send()).status_code == status:
            return reply
        time.sleep(0.02)
    pytest.fail(f"no {status}")


def test_a_full_queue_says_when_to_retry(serve, held_reads, png):
    client = serve(room=1)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(client.post, "/v1/read", files={"file": held_reads.picture})
        assert held_reads.begun.wait(20)
        assert client.get("/health").status_code == 200
        refused = client.post("/v1/read", files={"file": png})
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert client.post("/v3/text").json()["error_info"]["id"] == "http_max_requests"
        held_reads.release.set()
        assert first.result().status_code == 200
    until(200, lambda: client.post("/v1/read", files={"file": png}))


def test_stalled_uploads_keep_nobody_out(client, png):
    with contextlib.ExitStack() as stack:
        for _ in range(middleware.MAX_WAITING + 6):
            connection = stack.enter_context(start_upload(client, "Content-Length: 10\r\nExpect: 100-continue"))
            assert connection.recv(100).startswith(b"HTTP/1.1 100")  # so the server is waiting for it
            connection.sendall(b"half")
        assert client.post("/v1/read", files={"file": png}).status_code == 200


def test_arriving_uploads_share_a_limit_of_memory_and_a_lost_client_frees_its_share(serve):
    client = serve(room=1)
    send = partial(client.post, "/v1/read", files={"file": bytes(2_000_000)})
    with start_upload(client, "Content-Length: 20000000") as connection:
        connection.sendall(bytes(19_000_000))
        # Whichever of the two passes the limit is refused.
        assert any(send().status_code == 429 or select.select([connection], [], [], 0)[0] for _ in range(500))
    until(422, send)


def test_a_stalled_upload_is_told_so_and_closed(client, monkeypatch):
    monkeypatch.setattr(middleware, "SILENT_SECONDS", 0.1)
    with start_upload(client, "Content-Length: 10") as connection, connection.makefile("rb") as reply:
        assert re.match(rb"HTTP/1.1 408.*stalled", reply.read(), re.DOTALL)


HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.mark.parametrize(("sent", "answers"), [(b"", 0), (HEALTH[:-4], 0), (HEALTH + HEALTH[:-4], 1)])
def test_a_header_that_never_ends_is_timed_out(client, monkeypatch, sent, answers):
    monkeypatch.setattr("unrender.server.connection.HEADER_SECONDS", 0.3)
    with connect(client) as connection, connection.makefile("rb") as reply:
        for request in re.split(rb"(?<=\r\n\r\n)", sent):
            connection.sendall(request)
            if request == HEALTH:
                assert reply.peek(1)  # answered, so the next request stops uvicorn's own timer
        assert reply.read().count(b"200 OK") == answers


def test_a_slow_read_outlasts_the_limit_on_headers(client, held_reads, monkeypatch):
    monkeypatch.setattr("unrender.server.connection.HEADER_SECONDS", 0.3)
    threading.Timer(0.6, held_reads.release.set).start()
    assert client.post("/v1/read", files={"file": held_reads.picture}).status_code == 200


def test_an_endless_header_is_refused(client):
    with connect(client) as connection:
        connection.sendall(HEALTH[:-2] + b"Cookie: " + b"a" * 100_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "proxy.test", "Origin": "https://proxy.test"}, 200),
        ({"Origin": "app://obsidian.md"}, 200),
        ({"Host": "rebound.test", "Origin": "http://rebound.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_servers_own_names_and_the_listed_origins_get_in(serve, png, headers, status):
    client = serve(origins=["https://proxy.test", "app://obsidian.md"])
    assert client.post("/v1/read", files={"file": png}, headers=headers).status_code == status


def test_a_listed_origin_passes_the_preflight_and_may_see_errors(serve):
    client, origin = serve("secret", ["https://notes.test"]), {"Origin": "https://notes.test"}
    asked = client.options("/v1/read", headers=origin | {"Access-Control-Request-Headers": "authorization"})
    assert (asked.status_code, asked.headers["Access-Control-Allow-Headers"]) == (204, "authorization")
    assert client.post("/v1/read", headers=origin).headers["Access-Control-Allow-Origin"] == "https://notes.test"
    assert "Access-Control-Allow-Origin" not in client.options("/v1/read", headers={"Origin": "https://x.test"}).headers


def test_the_token_goes_in_a_header_or_in_the_address(serve, png):
    client = serve(token="secret")
    for token, status in (("secret", 200), ("wrong", 401), ("%C3%A9", 401)):
        ways = [(f"/predict/?token={token}", {}), (f"/t/{token}/predict/", {})]
        ways += [("/predict/", {"Authorization": f"Bearer {token}"}), ("/predict/", {"app_key": token})]
        assert [client.post(path, files={"file": png}, headers=sent).status_code for path, sent in ways] == [status] * 4
    assert {client.get(path).status_code for path in ("/", "/health", "/static/page.js", "/openapi.json")} == {401}
    assert client.get("/?token=secret").headers["Location"] == "/t/secret/"


def test_the_command_listens_on_loopback_and_stops_quietly():
    command = [sys.executable, "-m", "unrender", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert httpx.get(address + "health", trust_env=False, timeout=30).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        assert server.stderr.read() == ""


def test_any_other_address_gets_a_token(cli, monkeypatch):
    """The socket is only pretended, so that no test listens beyond loopback."""
    gates = []
    monkeypatch.delenv("UNRENDER_TOKEN", raising=False)
    monkeypatch.setattr(socket.socket, "getsockname", lambda _: ("0.0.0.0", 8502))
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda server, sockets: gates.append(server.config.app) or sockets[0].close()
    )
    token = re.search(r"/t/(\S{20,})/", cli("serve", "--port", 0)[2])[1]
    assert gates[0]._access.token == token
    assert [is_loopback(host) for host in ("127.0.0.2", "::1", "0.0.0.0", "::", "10.0.0.1")] == [True] * 2 + [False] * 3


def test_a_port_in_use_is_named(cli, client):
    status, _, err = cli("serve", "--port", client.base_url.port)
    assert (status, "already in use" in err) == (1, True)
