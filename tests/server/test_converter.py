import threading
from concurrent.futures import ThreadPoolExecutor

from unrender import convert
from unrender.server import converter

LONG = r"\sigma+" * 200


def ask(client, latex):
    return client.post("/v1/convert", json={"latex": latex, "format": "mathml"})


def test_a_long_formula_is_converted_in_another_process_within_a_limit(client, monkeypatch):
    monkeypatch.setattr(converter, "convert", None)  # in this process
    assert ask(client, LONG).json() == {"mathml": convert(LONG, "mathml")}
    refused = ask(client, LONG + r"\foo")
    assert (refused.status_code, r"\foo" in refused.json()["error"]) == (422, True)
    monkeypatch.setattr(converter, "SECONDS", 0.001)
    assert "seconds to convert" in ask(client, LONG).json()["error"]


def test_long_conversions_hold_up_neither_reads_nor_short_ones(client, png, monkeypatch):
    begun, release = threading.Event(), threading.Event()
    monkeypatch.setattr(converter, "_in_a_process", lambda *_: begun.set() or str(release.wait(60)))
    with ThreadPoolExecutor(3) as pool:
        held = [pool.submit(ask, client, LONG) for _ in range(3)]
        assert begun.wait(20)
        assert ask(client, "x").status_code == client.post("/v1/read", files={"file": png}).status_code == 200
        assert not any(future.done() for future in held)
        release.set()


def test_a_conversion_does_not_wait_for_reads(client, held_reads):
    with ThreadPoolExecutor(3) as pool:
        held = [pool.submit(client.post, "/v1/read", files={"file": held_reads.picture}) for _ in range(3)]
        assert held_reads.begun.wait(20)
        assert ask(client, "x").status_code == 200
        assert not any(future.done() for future in held)
        held_reads.release.set()
