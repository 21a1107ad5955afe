"""Mathpix's `POST /v3/text`, for a picture of one formula."""

import base64
import binascii
import uuid
from html import escape
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.formats import convert
from unrender.inputs.image import open_opaque
from unrender.inputs.selection import Selection
from unrender.pipeline.recognizer import Recognizer
from unrender.server.errors import MATHPIX_PATH, RefusalError
from unrender.server.service import Shared

router = APIRouter()


class _Region(BaseModel):
    top_left_x: float
    top_left_y: float
    width: float
    height: float


class _DataOptions(BaseModel):
    include_latex: bool = False
    include_mathml: bool = False
    include_asciimath: bool = False


class _Options(BaseModel):
    """Mathpix's other options are ignored."""

    src: str | None = None
    formats: list[str] | None = None
    data_options: _DataOptions | None = None
    region: _Region | None = None
    math_inline_delimiters: tuple[str, str] | None = None
    math_display_delimiters: tuple[str, str] | None = None
    confidence_threshold: float | None = None


@router.post(MATHPIX_PATH)
async def mathpix(service: Shared, request: Request) -> dict[str, Any]:
    """As Mathpix: JSON whose `src` is a data URI, or a form with `file` and `options_json`.

    Errors come with status 200, as `error` and `error_info.id`.
    """
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        async with request.form() as form:
            file, text = form.get("file"), form.get("options_json") or "{}"
            options = _options(await text.read() if isinstance(text, UploadFile) else text)
            picture = await file.read() if isinstance(file, UploadFile) else None
    else:
        options, picture = _options(await request.body()), None
    return await service.run(lambda: _reply(_read(service.recognizer, picture, options), options))


def _options(text: str | bytes) -> _Options:
    try:
        return _Options.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusalError(400, " ".join([*map(str, first["loc"]), first["msg"]]), "json_syntax") from error


def _decoded(src: str | None) -> bytes:
    if not src:
        raise RefusalError(400, "give a picture as src or as file", "image_missing")
    kind, _, data = src.strip().partition(",")
    if not kind.lower().startswith("data:"):
        raise RefusalError(400, "this server fetches nothing; give src as a data URI", "image_download_error")
    try:
        return base64.b64decode(unquote(data) + "==")
    except (binascii.Error, ValueError) as error:
        raise RefusalError(400, "src is not valid base64", "image_decode_error") from error


def _read(recognizer: Recognizer, picture: bytes | None, options: _Options) -> Answer:
    box = options.region
    region = (box.top_left_x, box.top_left_y, box.top_left_x + box.width, box.top_left_y + box.height) if box else None
    stage = "opts_value_out_of_range"
    try:
        selection, stage = Selection.checked(None, region), "image_decode_error"
        image, stage = open_opaque(_decoded(options.src) if picture is None else picture, selection), "image_no_content"
        answer = recognizer.read(image).answer
    except UnrenderError as error:
        raise RefusalError(422, str(error), stage) from error
    if answer.confidence < (options.confidence_threshold or 0):
        raise RefusalError(422, f"the confidence, {answer.confidence:.2f}, is below the threshold", "math_confidence")
    return answer


def _reply(answer: Answer, options: _Options) -> dict[str, Any]:
    latex, formats, wanted = answer.latex, options.formats or [], options.data_options or _DataOptions()
    before, after = options.math_inline_delimiters or (r"\( ", r" \)")
    if latex.startswith((r"\begin{aligned}", r"\begin{gathered}")):
        before, after = options.math_display_delimiters or ("\\[\n", "\n\\]")
    reply: dict[str, Any] = {
        "request_id": uuid.uuid4().hex,
        "text": before + latex + after,
        "latex_styled": latex,
        "confidence": answer.confidence,
        "confidence_rate": round(answer.confidence ** (1 / len(answer.scores)), 4),
    }
    try:
        kinds = [kind for kind in ("asciimath", "mathml", "latex") if getattr(wanted, f"include_{kind}")]
        if "data" in formats:
            reply["data"] = [{"type": kind, "value": convert(latex, kind)} for kind in kinds]
        if "html" in formats:
            hidden = f'<latex style="display: none">{escape(latex)}</latex>'
            reply["html"] = f"<div>{convert(latex, 'mathml')}{hidden}</div>"
    except UnrenderError as error:
        raise RefusalError(422, str(error), "math_syntax") from error
    return reply
