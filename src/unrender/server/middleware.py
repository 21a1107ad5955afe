"""What every request passes before the application sees it: the access checks, the queue's length and the size."""

import asyncio
import contextlib

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unrender.server.access import Access, split_token
from unrender.server.errors import RefusalError

MAX_UPLOAD = 20_000_000
MAX_WAITING = 64  # uploads that are arriving, waiting or being read
_ENVELOPE = 16_384  # room for the rest of a form
_UPLOAD_SECONDS = 120
_TOO_LARGE = f"the upload is larger than {MAX_UPLOAD // 10**6} MB"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Vary": "Origin",
}


class Admission:
    def __init__(self, app: ASGIApp, access: Access, room: int = MAX_WAITING) -> None:
        self._app, self._access, self._room = app, access, room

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
            if self._access.token and (not path or (path == "/" and not token)):
                # The page's addresses are relative, so under this prefix each carries the token.
                return await RedirectResponse(f"/t/{self._access.token}/")(scope, receive, reply)
            await self._app({**scope, "path": path or "/"}, receive, reply)
        except RefusalError as refusal:
            is_person = scope["method"] == "GET" and "text/html" in headers.get("accept", "")
            response = PlainTextResponse(str(refusal), refusal.status) if is_person else refusal.response(path)
            await response(scope, receive, reply)

    async def _queued(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = Headers(scope=scope).get("content-length", "")
        if declared.isdecimal() and int(declared) > MAX_UPLOAD + _ENVELOPE:
            raise RefusalError(413, _TOO_LARGE)
        if not self._room:
            raise RefusalError(429, "the queue is full; try again in a moment")
        self._room -= 1
        try:
            with contextlib.suppress(ConnectionAbortedError):
                waiting = [{"type": "http.request", "body": await _body(receive)}]

                async def replay() -> Message:
                    return waiting.pop() if waiting else await receive()

                await self._app(scope, replay, send)
        finally:
            self._room += 1


async def _body(receive: Receive) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ConnectionAbortedError
                body += message.get("body", b"")
                if len(body) > MAX_UPLOAD + _ENVELOPE:
                    raise RefusalError(413, _TOO_LARGE)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError as error:
        raise RefusalError(408, f"the upload took more than {_UPLOAD_SECONDS} seconds") from error


def _preflight(headers: Headers) -> Response:
    allowed = headers.get("access-control-request-headers", "")
    return Response(None, 204, {"Access-Control-Allow-Methods": "GET, POST", "Access-Control-Allow-Headers": allowed})
