"""Mathpix's `POST /v3/text`."""

import uuid
from typing import Any

from fastapi import APIRouter, Request
from starlette.datastructures import UploadFile

from unrender import __version__
from unrender.decoding.hypothesis import Answer
from unrender.server.errors import MATHPIX_PATH, RefusalError
from unrender.server.jobs import Job, ThisJob
from unrender.server.mathpix.options import Options, parse_options
from unrender.server.mathpix.picture import open_picture, refused_as
from unrender.server.mathpix.replies import of_formula, of_prose

_VERSION = f"unrender-{__version__}"
router = APIRouter()


@router.post(MATHPIX_PATH)
async def mathpix(job: ThisJob, request: Request) -> dict[str, Any]:
    """As Mathpix: JSON whose `src` is a data URI, or a form with `file` and `options_json`.

    Errors come with status 200, as `error` and `error_info.id`.
    """
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        async with request.form() as form:
            file, text = form.get("file"), form.get("options_json") or "{}"
            options = parse_options(await text.read() if isinstance(text, UploadFile) else text)
            picture = await file.read() if isinstance(file, UploadFile) else None
    else:
        options, picture = parse_options(await request.body()), None
    return await job.run(lambda: _reply(job, picture, options))


def _reply(job: Job, picture: bytes | None, options: Options) -> dict[str, Any]:
    opened, is_handwritten = open_picture(picture, options), job.recognizer.backend.capabilities.reads_handwriting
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
    kind = {"is_printed": not is_handwritten, "is_handwritten": is_handwritten}
    return {
        "request_id": uuid.uuid4().hex,
        "version": _VERSION,
        "image_width": round(opened.size[0]),
        "image_height": round(opened.size[1]),
        **kind,
        **fields,
        **({"line_data": [line | kind for line in lines]} if options.include_line_data else {}),
    }
