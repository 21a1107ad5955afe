"""Mathpix's `/v3/pdf`: a client sends a document, asks until it has been read, and fetches it in any format."""

import re
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from unrender.errors import UnrenderError
from unrender.inputs.pages import Pages
from unrender.server.errors import MATHPIX_CONVERTER, MATHPIX_PDF, RefusalError
from unrender.server.jobs import ThisJob
from unrender.server.mathpix.conversions import FORMATS, converted
from unrender.server.mathpix.options import PdfOptions, options_and_file
from unrender.server.mathpix.picture import refused_as
from unrender.server.mathpix.shelf import Entry, Shelf
from unrender.server.uploads import open_pages

_RANGE = re.compile(r"(-?\d{1,9})(?:-(-?\d{1,9}))?")
router = APIRouter()


def _shelf(request: Request) -> Shelf:
    return request.app.state.shelf


@router.post(MATHPIX_PDF)
async def submit(job: ThisJob, request: Request) -> dict[str, str]:
    """As Mathpix: a form with `file` and `options_json`. The reply has the `pdf_id` to ask for."""
    options, upload = await options_and_file(PdfOptions, request)
    if not upload:
        raise RefusalError(400, "this server fetches nothing; send the document as file", "pdf_missing")
    if options.callback_url:
        raise RefusalError(400, "this server calls nobody back; ask for the status instead", "opts_bad_callback")
    for format in options.conversions:
        _check_format(format, 400)
    numbers = await job.run(lambda: _chosen(upload.data, options.page_ranges))
    _shelf(request).add(entry := Entry(upload.name, options, numbers, upload.data))
    return {"pdf_id": entry.id}


def _check_format(format: str, status: int) -> None:
    if format not in FORMATS:
        raise RefusalError(status, f"the formats are {', '.join(FORMATS)}, and not {format}", "opts_unknown_format")


def _chosen(data: bytes, ranges: str | None) -> list[int]:
    with refused_as("pdf_decode_error"), Pages(data, 1) as opened:
        count = opened.count
    with refused_as("opts_value_out_of_range"), open_pages(data, _from_the_start(ranges or "1--1", count)) as opened:
        return opened.numbers


def _from_the_start(ranges: str, count: int) -> str:
    """Mathpix counts negative numbers from the end, so `2 - -2` leaves out the first page and the last."""
    parts = []
    for part in re.sub(r"\s", "", ranges).split(","):
        if not (found := _RANGE.fullmatch(part)):
            raise UnrenderError('page_ranges must be like "2,4-6" or "2 - -2"')
        ends = (int(end) for end in found.groups() if end)
        parts.append("-".join(str(end if end >= 0 else max(count + 1 + end, 0)) for end in ends))
    return ",".join(parts)


@router.get(MATHPIX_PDF + "/{pdf_id:path}")
async def status_or_file(job: ThisJob, request: Request, pdf_id: str) -> Any:
    """As Mathpix: the status or, with a suffix such as `.mmd`, `.docx` or `.tex.zip`, that file.

    A file that is not there has the status 404, since `mpxpy` takes any other reply for the file.
    """
    id, _, format = pdf_id.partition(".")
    entry = _shelf(request).get(id)
    if not format:
        return _status(entry)
    _check_format(format, 404)
    if entry.status != "completed":
        raise RefusalError(404, entry.error or "the document is still being read", "pdf_not_ready")
    await request.body()

    def work() -> Response:
        try:
            return converted(entry.pages(), format, id, entry.options)
        except UnrenderError as error:
            raise RefusalError(404, str(error), "cnv_error") from error

    file = await job.run(work, queue="downloads")
    entry.is_fetched = True
    return file


@router.get(MATHPIX_CONVERTER + "/{pdf_id}")
async def conversions(request: Request, pdf_id: str) -> dict[str, Any]:
    """As Mathpix. A format is written when it is fetched, so each is ready as soon as the document has been read."""
    entry = _shelf(request).get(pdf_id)
    return {"status": _stage(entry), "conversion_status": _conversion_status(entry), **_error(entry)}


@router.delete(MATHPIX_PDF + "/{pdf_id}")
async def delete(request: Request, pdf_id: str) -> dict[str, Any]:
    """As Mathpix: forget a document, and stop reading it."""
    status = _status(_shelf(request).get(pdf_id))
    _shelf(request).drop(pdf_id)
    return {key: value for key, value in status.items() if key != "error"} | {
        "deleted_at": datetime.now(UTC).isoformat()
    }


def _status(entry: Entry) -> dict[str, Any]:
    done, total = len(entry.encoded), len(entry.numbers)
    return {
        "status": entry.status,
        "input_file": entry.name,
        "num_pages": total,
        "num_pages_completed": done,
        "percent_done": round(100 * done / total, 2),
        "conversion_status": _conversion_status(entry),
        **({"warnings": entry.warnings} if entry.warnings else {}),
        **_error(entry),
    }


def _stage(entry: Entry) -> str:
    return entry.status if entry.status in ("completed", "error") else "processing"


def _conversion_status(entry: Entry) -> dict[str, dict[str, str]]:
    return {format: {"status": _stage(entry)} for format in entry.options.conversions}


def _error(entry: Entry) -> dict[str, Any]:
    return RefusalError(422, entry.error, "sys_exception").for_mathpix() if entry.error else {}
