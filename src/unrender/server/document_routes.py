"""The routes for whole documents: one for programs, and the web page's own."""

import asyncio
import base64
import io
import json
import zipfile
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from PIL import Image
from pydantic import BaseModel, Field

from unrender.document.model.page import PageResult
from unrender.errors import UnrenderError
from unrender.inputs.image import open_opaque
from unrender.inputs.pages import BadPage, Pages
from unrender.inputs.selection import Selection
from unrender.outputs.records import Record
from unrender.result import Document
from unrender.server.errors import RefusalError
from unrender.server.jobs import ThisJob
from unrender.server.middleware import EXPORT_PATH
from unrender.server.routes import Page, Region, Upload, check_one_file
from unrender.server.uploads import MAX_PAGES, open_pages
from unrender.writers import files
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.json import record_of_block
from unrender.writers.pictures import by_name, embedded

MAX_LATEX = 3_000_000  # characters in all formulas of a document that the page sends back
_PREVIEW = (1400, 4000)  # pixels
_MEDIA = {
    "md": "text/markdown",
    "tex": "text/x-tex",
    "jsonl": "application/jsonl",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
_FileFormat = Literal["md", "tex", "docx", "jsonl"]
_FORMAT = "`json`, or a file: `md`, `docx`, `jsonl` or `tex`. A `tex` that has figures comes with them in a zip file."
_LANGUAGE = "Tesseract's, such as `rus` or `rus+eng`, for the prose of a picture or a scan."
Choice = Annotated[str | None, Form(description=f"Such as `1-3,7`; at most {MAX_PAGES} of them.")]
router = APIRouter()


class DocumentReply(BaseModel):
    source: str | None = Field(description="The upload's file name.")
    markdown: str = Field(description="All pages, with maths between `$` and `$$`.")
    blocks: list[Record] = Field(description="The lines of `unrender --document --json`. A failed page is an `error`.")
    figures: dict[str, str] = Field(description="Each PNG that is linked to, by its name, in base64.")
    warnings: list[str] = Field(description="What kept a part from being read.")


class _Export(msgspec.Struct):
    """Pages as they come back from the web page, with its edits."""

    pages: Annotated[tuple[PageResult, ...], msgspec.Meta(max_length=MAX_PAGES)]
    name: Annotated[str, msgspec.Meta(max_length=1000)]
    format: _FileFormat


@router.post("/v1/document", response_model=DocumentReply)
async def document(
    request: Request,
    job: ThisJob,
    file: Upload,
    pages: Choice = None,
    language: Annotated[str | None, Form(description=_LANGUAGE)] = None,
    format: Annotated[Literal["json", _FileFormat], Form(description=_FORMAT)] = "json",
) -> Response:
    """Read prose and maths: a PDF, a picture of a page, or a TIFF of several."""
    await check_one_file(request)
    data = await file.read()

    def work() -> Response:
        with open_pages(data, pages) as opened:
            found = job.read_pages(opened, language)
            if format == "json":
                return _reply(Document(tuple(found), file.filename))
            return _file(file.filename, found, format)

    return await job.run(work, file.filename, is_long=True)


def _reply(found: Document) -> Response:
    reply = {
        "source": found.source,
        "markdown": found.markdown,
        "blocks": [record_of_block(found.source, block, by_name) for block in found.blocks],
        "figures": {figure.name: base64.b64encode(figure.png).decode() for figure in found.figures},
        "warnings": found.warnings,
    }
    return JSONResponse(reply)


def _file(source: str | None, pages: Iterable[PageResult], format: str) -> Response:
    """Figures are embedded, but for LaTeX, which cannot hold them."""
    parts: dict[str, bytes] = {}
    link = FigureFolder("document.tex", parts.__setitem__) if format == "tex" else embedded
    written = files.write(f".{format}", ((source, page) for page in pages), link)
    if not parts:
        return Response(written, media_type=_MEDIA[format])
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        for name, content in {"document.tex": written, **parts}.items():
            zipped.writestr(name, content)
    return Response(archive.getvalue(), media_type="application/zip")


@router.post("/page/document", include_in_schema=False)
async def stream(
    job: ThisJob, file: Upload, pages: Choice = None, page: Page = None, region: Region = None
) -> Response:
    """A line of JSON for each page as it is read, with a picture of it. The last line says how it ended."""
    data = await file.read()

    def work(send: Callable[[Record], object]) -> None:
        part = open_opaque(data, Selection.checked(page, region), trim=False) if region else None
        with open_pages(data, pages or page) if part is None else Pages(part) as opened:
            send({"total": len(opened)})
            for found in job.read_pages(opened):
                fields = msgspec.to_builtins(found)
                loaded = opened.load(found.number)
                send({"page": fields, "picture": None if isinstance(loaded, BadPage) else _preview(loaded.image)})

    async def lines() -> AsyncIterator[bytes]:
        loop, waiting = asyncio.get_running_loop(), asyncio.Queue[Record | None]()
        reading = asyncio.ensure_future(
            job.run(lambda: work(lambda line: loop.call_soon_threadsafe(waiting.put_nowait, line)), is_long=True)
        )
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

    return StreamingResponse(lines(), media_type=_MEDIA["jsonl"], headers={"X-Accel-Buffering": "no"})


def _preview(image: Image.Image) -> str:
    image = image.copy()
    image.thumbnail(_PREVIEW, Image.Resampling.BICUBIC)
    image.save(file := io.BytesIO(), "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()


@router.post(EXPORT_PATH, include_in_schema=False)
async def export(job: ThisJob, request: Request) -> Response:
    """The page's document, with its edits, as a file."""
    body = await request.body()

    def work() -> Response:
        try:
            asked = msgspec.json.decode(body, type=_Export)
            if sum(len(formula.latex) for formula in Document(asked.pages).formulas) > MAX_LATEX:
                raise UnrenderError(f"the formulas have more than {MAX_LATEX:,} characters in all")
            return _file(asked.name, job.while_wanted(asked.pages), asked.format)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UnrenderError(f"this is no document: {error}") from error

    return await job.run(work, is_long=True)
