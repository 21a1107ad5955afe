"""The web page's own routes for documents.

The page holds each page of a document as it was read alone, and they are linked only for a download. So no page
depends on another, and reading can go on at any of them.
"""

import asyncio
import base64
import io
import json
from collections.abc import AsyncIterator, Callable
from typing import Annotated

import msgspec
from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import StreamingResponse
from PIL import Image

from unrender.document.model.page import PageResult
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError
from unrender.inputs.image import open_opaque
from unrender.inputs.pages import BadPage, Pages
from unrender.inputs.selection import Selection
from unrender.outputs.records import Record
from unrender.result import Document
from unrender.server.document_routes import Choice
from unrender.server.downloads import download
from unrender.server.errors import RefusalError
from unrender.server.jobs import ThisJob
from unrender.server.middleware import EXPORT_PATH
from unrender.server.routes import Page, Region, Upload
from unrender.server.uploads import MAX_PAGES, open_pages
from unrender.writers.files import MEDIA_TYPES
from unrender.writers.options import Dialect, Options
from unrender.writers.pictures import by_name, embedded

MAX_LATEX = 3_000_000  # characters in all formulas of a document that the page sends back
_PREVIEW = (1400, 4000)  # pixels
router = APIRouter(include_in_schema=False)


class _Export(msgspec.Struct):
    """Pages as they come back from the web page, with its edits."""

    pages: Annotated[tuple[PageResult, ...], msgspec.Meta(max_length=MAX_PAGES)]
    name: Annotated[str, msgspec.Meta(max_length=1000)]
    format: str
    maths: Dialect = "dollars"
    page_markers: bool = False
    embeds: bool = True  # the figures, or else only names them


@router.post("/page/document")
async def stream(
    job: ThisJob,
    file: Upload,
    pages: Choice = None,
    page: Page = None,
    region: Region = None,
    skip: Annotated[str, Form()] = "",
) -> Response:
    """Lines of JSON: the chosen pages' numbers, each page but those to `skip` with its picture, and how it ended."""
    data = await file.read()

    def work(send: Callable[[Record], object]) -> None:
        part = open_opaque(data, Selection.checked(page, region), trim=False) if region else None
        with open_pages(data, pages or page) if part is None else Pages(part) as opened:
            send({"numbers": opened.numbers})
            skipped = set(skip.split(","))
            opened.numbers = [number for number in opened.numbers if str(number) not in skipped]
            for found in job.read_unlinked(opened):
                fields = msgspec.to_builtins(found)
                loaded = opened.load(found.number)
                send({"page": fields, "picture": None if isinstance(loaded, BadPage) else _preview(loaded.image)})

    async def lines() -> AsyncIterator[bytes]:
        loop, waiting = asyncio.get_running_loop(), asyncio.Queue[Record | None]()

        def send(line: Record) -> None:
            loop.call_soon_threadsafe(waiting.put_nowait, line)

        reading = asyncio.ensure_future(job.run(lambda: work(send), queue="documents"))
        reading.add_done_callback(lambda _: waiting.put_nowait(None))
        try:
            while line := await waiting.get():
                yield json.dumps(line).encode() + b"\n"
            await reading
            yield b'{"done": true}\n'
        except RefusalError as refusal:
            yield json.dumps({"error": str(refusal)}).encode() + b"\n"
        finally:
            reading.cancel()

    return StreamingResponse(lines(), media_type=MEDIA_TYPES[".jsonl"], headers={"X-Accel-Buffering": "no"})


def _preview(image: Image.Image) -> str:
    image = image.copy()
    image.thumbnail(_PREVIEW, Image.Resampling.BICUBIC)
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()


@router.post(EXPORT_PATH)
async def export(job: ThisJob, request: Request) -> Response:
    """The page's document, with its edits, as a file."""
    body = await request.body()

    def work() -> Response:
        try:
            asked = msgspec.json.decode(body, type=_Export)
            if sum(len(formula.latex) for formula in Document(asked.pages).formulas) > MAX_LATEX:
                raise UnrenderError(f"the formulas have more than {MAX_LATEX:,} characters in all")
            pages = link_pages(job.while_wanted(asked.pages))
            options = Options(maths=asked.maths, page_markers=asked.page_markers)
            return download(asked.name, pages, asked.format, options, embedded if asked.embeds else by_name)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UnrenderError(f"this is no document: {error}") from error

    return await job.run(work, queue="downloads")
