"""The route by which programs read whole documents."""

import base64
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from unrender.outputs.records import Record
from unrender.result import Document
from unrender.server.downloads import FORMATS, download
from unrender.server.errors import RefusalError
from unrender.server.jobs import ThisJob
from unrender.server.routes import Upload, check_one_file
from unrender.server.uploads import MAX_PAGES, open_pages
from unrender.writers.json import record_of_block
from unrender.writers.options import Dialect, Options
from unrender.writers.pictures import by_name

_FORMAT = f"`json`, or a file: {', '.join(FORMATS)}. A `tex` that has figures comes with them in a zip file."
_LANGUAGE = "Tesseract's, such as `rus` or `rus+eng`, for the prose of a picture or a scan."
Choice = Annotated[str | None, Form(description=f"Such as `1-3,7`; at most {MAX_PAGES} of them.")]
router = APIRouter()


class DocumentReply(BaseModel):
    source: str | None = Field(description="The upload's file name.")
    markdown: str = Field(description="All pages, with maths as `maths` says.")
    blocks: list[Record] = Field(description="The lines of `unrender --document --json`. A failed page is an `error`.")
    figures: dict[str, str] = Field(description="Each PNG that is linked to, by its name, in base64.")
    warnings: list[str] = Field(description="What kept a part from being read.")


@router.post("/v1/document", response_model=DocumentReply)
async def document(
    request: Request,
    job: ThisJob,
    file: Upload,
    pages: Choice = None,
    language: Annotated[str | None, Form(description=_LANGUAGE)] = None,
    format: Annotated[str, Form(description=_FORMAT)] = "json",
    maths: Annotated[Dialect, Form(description="How Markdown sets maths apart.")] = "dollars",
    page_markers: Annotated[bool, Form(description="Put a comment in Markdown where each page begins.")] = False,
) -> Response:
    """Read prose and maths: a PDF, a picture of a page, or a TIFF of several."""
    await check_one_file(request)
    if format not in ("json", *FORMATS):
        raise RefusalError(422, f"format must be json or one of {', '.join(FORMATS)}", source=file.filename)
    options = Options(maths=maths, page_markers=page_markers)
    data = await file.read()

    def work() -> Response:
        with open_pages(data, pages) as opened:
            found = job.read_pages(opened, language)
            if format == "json":
                return _reply(Document(found, file.filename), options)
            return download(file.filename, found, format, options)

    return await job.run(work, file.filename, queue="documents")


def _reply(found: Document, options: Options) -> Response:
    reply = {
        "source": found.source,
        "markdown": found.to_markdown(maths=options.maths, page_markers=options.page_markers),
        "blocks": [record_of_block(found.source, block, by_name, options.maths) for block in found.blocks],
        "figures": {figure.name: base64.b64encode(figure.png).decode() for figure in found.figures},
        "warnings": found.warnings,
    }
    return JSONResponse(reply)
