"""Serve a web page for pasting pictures, and HTTP interfaces: our own, and those of pix2tex, Pix2Text and Mathpix."""

import argparse
import os
import re
import secrets
import socket
import sys

from unrender.cli.common import add_reader_options
from unrender.errors import UnrenderError
from unrender.reader import load_recognizer
from unrender.util.thread_map import usable_cores


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("must be a whole number from 0 to 65535")
    return int(text)


def _token(text: str) -> str:
    if not re.fullmatch(r"[\w~-][\w.~-]*", text, re.ASCII):
        raise argparse.ArgumentTypeError("must be letters, digits and . _ ~ -, so that it fits in an address")
    return text


def _origin(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z\d+.-]*://[^/*\s]+/?", text.lower()):
        raise argparse.ArgumentTypeError("must be a scheme and a host, such as https://example.org")
    return text.lower().removesuffix("/")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", metavar="H", help="0.0.0.0 lets other computers in (default: %(default)s)")
    add("--port", type=_port, default=8502, metavar="P", help="0 takes a free one (default: %(default)s)")
    text = "what clients must send (default: $UNRENDER_TOKEN, or else a random one if others can reach the host)"
    add("--token", type=_token, default=os.environ.get("UNRENDER_TOKEN") or None, metavar="T", help=text)
    text = "a web site or app that may call the server, or a further name of the server; repeat for more"
    add("--allow-origin", type=_origin, action="append", default=[], metavar="URL", help=text)
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from unrender.server.access import Access, is_loopback
    from unrender.server.app import create_app
    from unrender.server.connection import server_for

    recognizer = load_recognizer(arguments.model, arguments.beam)
    listener = _listen(arguments.host, arguments.port)
    address, port = listener.getsockname()[:2]
    token = arguments.token or ("" if is_loopback(address) else secrets.token_urlsafe(18))
    access = Access(token, frozenset(arguments.allow_origin), arguments.host)
    app = create_app(recognizer, access, arguments.threads or usable_cores())
    name = socket.gethostname() if address in ("0.0.0.0", "::") else arguments.host
    name = f"[{name}]" if ":" in name else name
    print(f"unrender is at http://{name}:{port}/{f't/{token}/' * bool(token)} (Ctrl+C stops it)", file=sys.stderr)
    server_for(app).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UnrenderError(f"cannot listen on {host} port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    return listener
