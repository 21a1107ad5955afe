"""Mathpix's `POST /v3/text`, for a picture of one formula."""

import base64
import binascii
import contextlib
import uuid
from collections.abc import Iterator
from html import escape
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Request
from PIL import Image
from pydantic import BaseModel, ValidationError, field_validator
from starlette.datastructures import UploadFile

from unrender import __version__
from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.formats import convert
from unrender.inputs.image import is_pdf, open_image, open_opaque
from unrender.inputs.pdf import render_page
from unrender.inputs.selection import Selection
from unrender.latex.printer import with_tag
from unrender.server.errors import MATHPIX_PATH, RefusalError
from unrender.server.jobs import Job, ThisJob

_VERSION = f"unrender-{__version__}"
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
    include_svg: bool = False


class _Options(BaseModel):
    """Mathpix's other options are ignored."""

    src: str | None = None
    formats: list[str] | None = None
    data_options: _DataOptions | None = None
    region: _Region | None = None
    math_inline_delimiters: tuple[str, str] | None = None
    math_display_delimiters: tuple[str, str] | None = None
    include_equation_tags: bool | None = None
    confidence_threshold: float | None = None
    confidence_rate_threshold: float | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _empty_is_absent(cls, value: object) -> object:
        return None if value in ({}, []) else value


@router.post(MATHPIX_PATH)
async def mathpix(job: ThisJob, request: Request) -> dict[str, Any]:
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
    return await job.run(lambda: _reply(job, picture, options))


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


def _opened(picture: bytes | None, options: _Options) -> tuple[Image.Image, tuple[float, float]]:
    """The region, upright, and the whole picture's size. Mathpix ignores EXIF, so both are in pixels as stored."""
    box = options.region
    region = (box.top_left_x, box.top_left_y, box.top_left_x + box.width, box.top_left_y + box.height) if box else None
    with _refused_as("opts_value_out_of_range"):
        selection = Selection.checked(None, region)
    data = _decoded(options.src) if picture is None else picture
    with _refused_as("image_decode_error"):
        if is_pdf(data):
            page = render_page(data, selection)
            return page.image, page.size
        stored = open_image(data, upright=False)
        return open_opaque(selection.cut(stored)), stored.size


@contextlib.contextmanager
def _refused_as(mathpix_id: str) -> Iterator[None]:
    try:
        yield
    except UnrenderError as error:
        raise RefusalError(422, str(error), mathpix_id) from error


def _reply(job: Job, picture: bytes | None, options: _Options) -> dict[str, Any]:
    image, (width, height) = _opened(picture, options)
    with _refused_as("image_no_content"):
        answer = job.read(image).answer
    confidences = _confidences(answer, options)
    with _refused_as("math_syntax"):
        texts = _texts(answer, options)
    return {
        "request_id": uuid.uuid4().hex,
        "version": _VERSION,
        "image_width": round(width),
        "image_height": round(height),
        "is_printed": not job.recognizer.backend.capabilities.reads_handwriting,
        "is_handwritten": job.recognizer.backend.capabilities.reads_handwriting,
        **confidences,
        **texts,
    }


def _confidences(answer: Answer, options: _Options) -> dict[str, float]:
    """Of the whole answer and of its average token. Refuses an answer that is below a threshold of the request."""
    rate = round(answer.confidence ** (1 / len(answer.scores)), 4)
    found = {"confidence": answer.confidence, "confidence_rate": rate}
    for name, value in found.items():
        if value < (getattr(options, f"{name}_threshold") or 0):
            raise RefusalError(422, f"the {name}, {value}, is below the threshold", "math_confidence")
    return found


def _texts(answer: Answer, options: _Options) -> dict[str, Any]:
    number = answer.number.text if answer.number and options.include_equation_tags else None
    latex = with_tag(answer.latex, number)
    formats, wanted = options.formats or [], options.data_options or _DataOptions()
    before, after = options.math_inline_delimiters or (r"\( ", r" \)")
    if is_block := number or latex.startswith((r"\begin{aligned}", r"\begin{gathered}")):
        before, after = options.math_display_delimiters or ("\\[\n", "\n\\]")
    texts: dict[str, Any] = {"text": before + latex + after, "latex_styled": latex}
    kinds = [kind for kind in ("asciimath", "mathml", "latex") if getattr(wanted, f"include_{kind}")]
    data = {kind: convert(latex, kind) for kind in kinds} if {"data", "html"} & set(formats) else {}
    if "data" in formats:
        texts["data"] = [{"type": kind, "value": value} for kind, value in data.items()]
    if "html" in formats:
        # MathML is shown where Mathpix would draw an SVG, and where nothing else is asked for.
        shown = convert(latex, "mathml") if wanted.include_svg or not data else ""
        hidden = "".join(_hidden(kind, value) for kind, value in data.items())
        texts["html"] = f'<div><span class="math-{"block" if is_block else "inline"}">{hidden}{shown}</span></div>'
    return texts


def _hidden(kind: str, value: str) -> str:
    return f'<{kind} style="display: none">{value if kind == "mathml" else escape(value, quote=False)}</{kind}>'
