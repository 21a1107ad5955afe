"""Who may use the server: the names that it answers to, the web sites that may call it, and its token."""

import hmac
import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import Headers

from unrender.server.errors import RefusalError

_PREFIX = re.compile(r"/t/([^/]+)(/.*)?", re.DOTALL)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost" or host.endswith(".localhost")


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def split_token(path: str) -> tuple[str, str]:
    """The token of `/t/TOKEN/rest`, and the rest."""
    match = _PREFIX.fullmatch(path)
    return (match[1], match[2] or "") if match else ("", path)


@dataclass(frozen=True)
class Access:
    token: str = ""
    origins: frozenset[str] = frozenset()  # other than the server's own
    host: str = "127.0.0.1"  # where it listens

    def check_site(self, headers: Headers) -> None:
        """A web site can aim a visitor's browser here by our address (see Origin) or by its own name (see Host)."""
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not self._answers_to(_host_of("//" + host)):
            raise RefusalError(
                403, f"this server does not answer to {host!r}; start it with --allow-origin for that name"
            )
        if origin and origin not in (f"http://{host}", f"https://{host}", *self.origins):
            raise RefusalError(403, f"{origin!r} may not call this server; start it with --allow-origin to let it")

    def _answers_to(self, name: str) -> bool:
        if name and (is_loopback(name) or name == self.host.lower() or name in map(_host_of, self.origins)):
            return True
        is_ours = _address(name) or name.partition(".")[0] == socket.gethostname().lower().partition(".")[0]
        return bool(self.token and is_ours)

    def check_token(self, headers: Headers, query: str, in_path: str) -> None:
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        offered = [in_path, headers.get("app_key", ""), *parse_qs(query).get("token", [])]
        offered += [bearer.strip()] * (scheme.lower() == "bearer")
        if self.token and not any(hmac.compare_digest(text.encode(), self.token.encode()) for text in offered):
            raise RefusalError(
                401, "this server needs its token: use the whole address that it printed when it started"
            )
