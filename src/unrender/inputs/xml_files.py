"""Recognise and parse the inputs that are XML."""

import re
from xml.etree import ElementTree

from unrender.errors import UnrenderError

MAX_BYTES = 5_000_000


def opens_with(data: bytes | bytearray, tag: str) -> bool:
    """Whether this is XML with that tag near its start."""
    start = bytes(data[:4096]).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # UTF-16 too
    return start.startswith(b"<") and bool(re.search(rb"<(\w+:)?%s[\s>/]" % tag.encode(), start))


def parse(data: bytes | bytearray, kind: str) -> ElementTree.Element:
    """The root element. `kind` names the format in errors."""
    if len(data) > MAX_BYTES:
        raise UnrenderError(f"the {kind} file is larger than {MAX_BYTES // 10**6} MB")
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise UnrenderError(f"the {kind} file defines entities, which are not read")
    try:
        return ElementTree.fromstring(bytes(data).lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnrenderError(f"the {kind} file is cut off or damaged ({error})") from error


def local_name(name: str) -> str:
    """The name of a tag or an attribute, without its namespace."""
    return name.rpartition("}")[2]
