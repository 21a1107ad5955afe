"""unrender's own HTTP interface."""

import io
from typing import Annotated

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field

from unrender.decoding.hypothesis import Answer
from unrender.formats import FORMATS, check_format
from unrender.inputs.image import is_pdf, open_opaque
from unrender.inputs.pdf import render_page
from unrender.inputs.selection import WHOLE, Selection
from unrender.latex.parser import MAX_LENGTH
from unrender.outputs.records import Record, record_of
from unrender.pipeline.recognizer import Reading
from unrender.pipeline.uncertain_spans import uncertain_spans
from unrender.reader import result_of
from unrender.server.differences import distinct
from unrender.server.errors import RefusalError
from unrender.server.jobs import Job, ThisJob
from unrender.server.uploads import page_count

_FORMAT = f"One of {', '.join(FORMATS)}. The reply gets a field of this name."
_PREVIEW_SIDE = 2000


class Reply(BaseModel):
    """The fields of `unrender --json`."""

    model_config = ConfigDict(extra="allow")
    source: str | None = Field(description="The upload's file name.")
    latex: str | None = Field(description="The formula, without `$`.")
    confidence: float | None = Field(description="The probability that it is right.")
    number: str | None = Field(None, description="The equation's number, such as `2.14`, if it has one.")
    error: str | None = Field(description="The cause, with a 4xx status.")


class Conversion(BaseModel):
    latex: str = Field(description="A formula, without `$`.", max_length=MAX_LENGTH)
    format: str = Field(description=_FORMAT)


Upload = Annotated[UploadFile, File(description="A picture or a PDF, of at most 20 MB.")]
Page = Annotated[int | None, Form(description="The page of a PDF or a TIFF, from 1.")]
Region = Annotated[str | None, Form(description="LEFT,TOP,RIGHT,BOTTOM, in pixels or a PDF's points.")]
router = APIRouter(responses={"4XX": {"model": Reply, "description": "`error` names the cause."}})


@router.get("/health")
@router.head("/health", include_in_schema=False)
async def health() -> dict[str, str]:
    """Answers once the model is loaded."""
    return {"status": "ok"}


@router.post("/v1/read", response_model=Reply)
async def read(
    request: Request,
    job: ThisJob,
    file: Upload,
    format: Annotated[str | None, Form(description=_FORMAT + " It may also be given in the query.")] = None,
    page: Page = None,
    region: Region = None,
    details: Annotated[bool, Form(description="Add `doubts` and `candidates`; this takes longer.")] = False,
) -> Response:
    """Read one formula."""
    await check_one_file(request)
    picture, wanted = await file.read(), format or request.query_params.get("format", "latex")

    def work() -> Record:
        check_format(wanted)
        reading = job.read(picture, Selection.checked(page, region))
        record = record_of(result_of(reading.answer, file.filename), wanted, ["number"])
        return record | (_details(job, reading) if details else {})

    record = await job.run(work, file.filename)
    return JSONResponse(record, 422 if record["error"] else 200)


async def check_one_file(request: Request) -> None:
    if len((await request.form()).getlist("file")) > 1:
        raise RefusalError(422, "send one file in each request")


@router.post("/page/read", include_in_schema=False)
async def read_for_page(
    job: ThisJob, file: Upload, page: Page = None, region: Region = None, as_formula: Annotated[bool, Form()] = False
) -> Record:
    """For the web page alone: a formula with its details, or the word that this is a document."""
    data = await file.read()

    def work() -> Record:
        selection = Selection.checked(page, region)
        if as_formula:
            reading: Reading | None = job.read(data, selection)
        else:
            is_whole_book = selection == WHOLE and page_count(data) > 1
            reading = None if is_whole_book else job.read_unless_prose(data, selection)
        if not reading:
            return {"is_document": True}
        return record_of(result_of(reading.answer, None), extras=["number"]) | _details(job, reading)

    return await job.run(work, file.filename)


def _details(job: Job, reading: Reading) -> Record:
    others = distinct(reading.answer, job.alternatives(reading))
    return {"doubts": _doubts(reading.answer), "candidates": [_candidate(*other) for other in others]}


def _doubts(answer: Answer) -> list[Record]:
    return [{"start": start, "end": end, "confidence": round(p, 4)} for start, end, p in uncertain_spans(answer)]


def _candidate(answer: Answer, spans: list[tuple[int, int]]) -> Record:
    changes = [{"start": start, "end": end} for start, end in spans]
    return {"latex": answer.latex, "confidence": answer.confidence, "doubts": _doubts(answer), "differences": changes}


@router.post("/v1/convert")
async def convert_latex(request: Request, conversion: Conversion) -> dict[str, str]:
    """Write LaTeX in another format."""
    return {conversion.format: await request.app.state.converter.convert(conversion.latex, conversion.format)}


@router.post("/page/preview", include_in_schema=False)
async def preview(job: ThisJob, file: Upload, page: Page = None) -> Response:
    """For the web page alone: a page to drag a box on, with its size in the units of `region`."""
    data = await file.read()

    def work() -> Response:
        selection = Selection.checked(page or 1, None)
        if is_pdf(data):
            image, pages, size = render_page(data, selection, preview=True)
        else:
            image = open_opaque(data, selection, trim=False)
            pages, size = page_count(data), image.size
            image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE), Image.Resampling.LANCZOS)
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=1)
        facts = {"X-Pages": pages, "X-Width": size[0], "X-Height": size[1], "Cache-Control": "no-store"}
        return Response(png.getvalue(), headers={k: str(v) for k, v in facts.items()}, media_type="image/png")

    return await job.run(work, file.filename)
