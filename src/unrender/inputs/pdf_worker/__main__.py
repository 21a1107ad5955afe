"""Answer requests until stdin ends."""

import json
import struct
import sys
from typing import Any

import msgspec
import pypdfium2 as pdfium

from .drawing import RefusedError, Reply, draw_place, open_document
from .sheet import Sheet

_REOPEN_AFTER = 25  # pages, since pdfium keeps all that it has parsed of an open document


class _Session:
    """Has a method for each kind of request."""

    def __init__(self) -> None:
        self._source: bytes | str = b""
        self._document: Any = None
        self._sheet: Any = None
        self._served = 0

    def open(self, path: str | None, data: bytes) -> Reply:
        for opened in filter(lambda part: part is not None, (self._sheet, self._document)):
            opened.close()
        self._source, self._sheet, self._document, self._served = path or data, None, None, 0
        self._document = open_document(self._source)
        return {"pages": len(self._document)}, b""

    def place(self, number: int | None, region: list[float] | None, preview: bool) -> Reply:
        return draw_place(self._document, number, region, preview)

    def page(self, number: int) -> Reply:
        if self._sheet is not None:
            self._sheet.close()
        self._served += 1
        if not self._served % _REOPEN_AFTER:
            self._document.close()
            self._document = open_document(self._source)
        self._sheet = None
        self._sheet = Sheet(self._document, number)
        return self._sheet.read()

    def redraw(self, shown: list[int]) -> Reply:
        return self._sheet.redraw(shown)


def main() -> None:
    session = _Session()
    for line in sys.stdin.buffer:
        request = json.loads(line)
        action, data = request.pop("do"), sys.stdin.buffer.read(request.pop("bytes"))
        try:
            reply, pixels = (
                session.open(request["path"], data) if action == "open" else getattr(session, action)(**request)
            )
        except RefusedError as error:
            reply, pixels = {"error": str(error)}, b""
        except pdfium.PdfiumError as error:
            reply, pixels = {"error": f"the PDF cannot be drawn ({error})"}, b""
        table = msgspec.msgpack.encode(reply)
        sys.stdout.buffer.write(struct.pack("<QQ", len(table), len(pixels)) + table)
        sys.stdout.buffer.write(pixels)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
