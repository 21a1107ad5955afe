"""Mathpix's `POST /v3/text` and `POST /v3/strokes`."""

import uuid
from typing import Any

from fastapi import APIRouter, Request

from unrender import __version__
from unrender.decoding.hypothesis import Answer
from unrender.inputs.xml_files import MAX_BYTES
from unrender.runtime.handwriting import NEEDS_PACKAGE
from unrender.server.errors import MATHPIX_STROKES, MATHPIX_TEXT, RefusalError
from unrender.server.jobs import Job, ThisJob
from unrender.server.mathpix.options import Options, options_and_file, parse_options
from unrender.server.mathpix.picture import Opened, open_picture, refused_as
from unrender.server.mathpix.replies import of_formula, of_prose
from unrender.server.mathpix.strokes import StrokeOptions, open_strokes

_VERSION = f"unrender-{__version__}"
_NEEDS_MODEL = f"this route {NEEDS_PACKAGE}, and serve without --model"
router = APIRouter()


@router.post(MATHPIX_TEXT)
async def mathpix(job: ThisJob, request: Request) -> dict[str, Any]:
    """As Mathpix: JSON whose `src` is a data URI, or a form with `file` and `options_json`.

    Errors come with status 200, as `error` and `error_info.id`.
    """
    options, file = await options_and_file(Options, request)
    return await job.run(lambda: _of_picture(job, file.data if file else None, options))


@router.post(MATHPIX_STROKES)
async def mathpix_strokes(job: ThisJob, request: Request) -> dict[str, Any]:
    """As Mathpix: JSON whose `strokes.strokes` has `x` and `y`, each with a list for every stroke of the pen.

    It needs a handwriting model, and takes the options of `/v3/text`.
    """
    if not job.recognizer.for_handwriting():
        raise RefusalError(422, _NEEDS_MODEL, "sys_exception")
    if len(body := await request.body()) > MAX_BYTES:  # as for InkML
        raise RefusalError(413, f"the strokes are larger than {MAX_BYTES // 10**6} MB", "sys_request_too_large")
    return await job.run(lambda: _of_strokes(job, parse_options(StrokeOptions, body)))


def _of_picture(job: Job, picture: bytes | None, options: Options) -> dict[str, Any]:
    opened = open_picture(picture, options)
    return _reply(job, opened, options) | {"image_width": round(opened.size[0]), "image_height": round(opened.size[1])}


def _of_strokes(job: Job, options: StrokeOptions) -> dict[str, Any]:
    return _reply(job, open_strokes(options), options)


def _reply(job: Job, opened: Opened, options: Options) -> dict[str, Any]:
    with refused_as("image_no_content"):
        reading = job.read_unless_prose(opened.formula)
        found = reading.answer if reading else job.read_prose(opened.prose)
    with refused_as("math_syntax"):
        if isinstance(found, Answer):
            fields, lines = of_formula(found, opened, options)
        else:
            fields, lines = of_prose(found, opened, options)
    for name in ("confidence", "confidence_rate"):
        if fields[name] < (getattr(options, f"{name}_threshold") or 0):
            raise RefusalError(422, f"the {name}, {fields[name]}, is below the threshold", "math_confidence")
    is_handwritten = isinstance(found, Answer) and found.is_handwritten
    kind = {"is_printed": not is_handwritten, "is_handwritten": is_handwritten}
    return {
        "request_id": uuid.uuid4().hex,
        "version": _VERSION,
        **kind,
        **fields,
        **({"line_data": [line | kind for line in lines]} if options.include_line_data else {}),
    }
