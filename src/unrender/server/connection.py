"""Connections: uvicorn's settings, and the limits on a request's header that uvicorn lacks."""

import asyncio

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEADER_SECONDS = 20.0
_GRACE_SECONDS = 0.3  # for the requests in hand when the server stops
MAX_HEADER = 100_000  # bytes


def server_for(app: ASGIApp) -> uvicorn.Server:
    """It keeps no access log, since an address may hold the token."""
    config = uvicorn.Config(
        app, http=_Protocol, ws="none", lifespan="off", log_level="error", access_log=False, timeout_graceful_shutdown=5
    )
    return uvicorn.Server(config)


class _Protocol(HttpToolsProtocol):
    """Closes a connection whose next header is late or endless. uvicorn's own timer stops at the first byte."""

    _timer: asyncio.TimerHandle
    _header_bytes: int | None = None  # while a header is arriving

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(HEADER_SECONDS, self._close_unless_answering)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._timer.cancel()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._timer.cancel()
        self._timer = self.loop.call_later(HEADER_SECONDS, self._close_unless_answering)

    def shutdown(self) -> None:
        """Hang up on a request that is not answered at once, which ends its work."""
        super().shutdown()
        self.loop.call_later(_GRACE_SECONDS, self.transport.close)

    def _close_unless_answering(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._header_bytes = 0

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._header_bytes = None

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER:
                self.send_400_response(f"the header is larger than {MAX_HEADER // 1000} kB")
