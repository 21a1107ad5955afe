"""What every request passes before the application sees it: the access checks, the queue's length and the size."""

import asyncio
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unrender.server.access import Access, split_token
from unrender.server.errors import RefusalError

MAX_UPLOAD = 20_000_000
MAX_WAITING = 64  # uploads that are waiting or being read
UPLOAD_SECONDS, SILENT_SECONDS = 120, 20
EXPORT_PATH, MAX_EXPORT = "/page/export", 100_000_000  # a document's figures may be larger than its file
_FORM = 16_384  # room for the rest of a form
_FULL = "the queue is full; try again in a moment"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Vary": "Origin, Accept",
}


class Admission:
    def __init__(self, app: ASGIApp, access: Access, room: int = MAX_WAITING) -> None:
        self._app, self._access, self._room = app, access, room
        self._free_bytes = room * (MAX_UPLOAD + _FORM)  # for the uploads that are still arriving

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, (token, path) = Headers(scope=scope), split_token(scope["path"])
        added = dict(_HEADERS)
        if (origin := headers.get("origin", "")).lower() in self._access.origins:
            added |= {"Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": "*"}

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            self._access.check_site(headers)
            if scope["method"] == "OPTIONS" and origin:
                return await _preflight(headers)(scope, receive, reply)
            self._access.check_token(headers, scope["query_string"].decode("latin-1"), token)
            if scope["method"] == "POST":
                return await self._queued({**scope, "path": path}, receive, reply)
            if self._access.token and (not path or (path == "/" and not token)) and not wants_json(headers):
                # The page's addresses are relative, so under this prefix each carries the token.
                return await RedirectResponse(f"/t/{self._access.token}/")(scope, receive, reply)
            await self._app({**scope, "path": path or "/"}, receive, reply)
        except RefusalError as refusal:
            is_person = scope["method"] == "GET" and "text/html" in headers.get("accept", "")
            response = PlainTextResponse(str(refusal), refusal.status) if is_person else refusal.response(path)
            await response(scope, receive, reply)

    async def _queued(self, scope: Scope, receive: Receive, send: Send) -> None:
        """An upload takes a place in the queue only once it is whole, so one that stalls keeps nobody out."""
        declared = Headers(scope=scope).get("content-length", "")
        most = MAX_EXPORT if scope["path"] == EXPORT_PATH else MAX_UPLOAD
        _check_size(int(declared) if declared.isdecimal() else 0, most)
        self._check_room()
        if (body := await self._whole_body(receive, most)) is None:
            return
        self._check_room()
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        self._room -= 1
        try:
            await self._app(scope, replay, send)
        finally:
            self._room += 1

    def _check_room(self) -> None:
        if not self._room:
            raise RefusalError(429, _FULL)

    async def _whole_body(self, receive: Receive, most: int) -> bytes | None:
        """None if the client leaves."""
        body, deadline = bytearray(), time.monotonic() + UPLOAD_SECONDS
        try:
            while True:
                async with asyncio.timeout(min(SILENT_SECONDS, deadline - time.monotonic())):
                    message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body += (piece := message.get("body", b""))
                self._free_bytes -= len(piece)
                _check_size(len(body), most)
                if self._free_bytes < 0:
                    raise RefusalError(429, _FULL)
                if not message.get("more_body"):
                    return bytes(body)
        except TimeoutError as error:
            cause = f"the upload stalled for {SILENT_SECONDS} seconds, or took more than {UPLOAD_SECONDS}"
            raise RefusalError(408, cause) from error
        finally:
            self._free_bytes += len(body)


def _check_size(size: int, most: int) -> None:
    if size > most + _FORM:
        raise RefusalError(413, f"the upload is larger than {most // 10**6} MB")


def wants_json(headers: Headers) -> bool:
    accepted = headers.get("accept", "").lower()
    return "application/json" in accepted and "text/html" not in accepted


def _preflight(headers: Headers) -> Response:
    allowed = headers.get("access-control-request-headers", "")
    methods = "GET, POST, DELETE"
    return Response(None, 204, {"Access-Control-Allow-Methods": methods, "Access-Control-Allow-Headers": allowed})
