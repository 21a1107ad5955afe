"""Mathpix's `POST /v3/text`, for a picture of one formula or of prose with maths."""

import base64
import binascii
import contextlib
import uuid
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple
from urllib.parse import unquote

from fastapi import APIRouter, Request
from PIL import ExifTags, Image
from pydantic import BaseModel, ValidationError, field_validator
from starlette.datastructures import UploadFile

from unrender import __version__
from unrender.decoding.hypothesis import Answer
from unrender.document.blocks import Block, Box, PageResult
from unrender.document.runs import latex_of
from unrender.errors import UnrenderError
from unrender.formats import convert
from unrender.inputs.image import Picture, is_pdf, open_image, open_opaque
from unrender.inputs.pdf import render_page
from unrender.inputs.selection import Selection
from unrender.latex.printer import with_tag
from unrender.server import mathpix_prose
from unrender.server.errors import MATHPIX_PATH, RefusalError
from unrender.server.jobs import Job, ThisJob
from unrender.server.plain_text import Delimiters, delimited

_VERSION = f"unrender-{__version__}"
_INLINE, _DISPLAY = (r"\( ", r" \)"), ("\\[\n", "\n\\]")
_Fields = tuple[dict[str, Any], list[dict[str, Any]]]  # the reply's own, and its `line_data`
router = APIRouter()


class _Opened(NamedTuple):
    """Mathpix ignores EXIF, so sizes and boxes are in pixels as stored."""

    formula: Image.Image  # the region, upright
    prose: Picture  # the same with its transparent margin, or a PDF with its text layer
    size: tuple[float, float]  # of the whole picture
    region: Box
    orientation: int = 1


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
    include_line_data: bool | None = None
    confidence_threshold: float | None = None
    confidence_rate_threshold: float | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _empty_is_absent(cls, value: object) -> object:
        return None if value in ({}, []) else value

    @property
    def delimiters(self) -> tuple[Delimiters, Delimiters]:
        """Those within a line, and those of a display."""
        return self.math_inline_delimiters or _INLINE, self.math_display_delimiters or _DISPLAY

    def wants(self, format: str) -> bool:
        return format in (self.formats or [])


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


def _opened(picture: bytes | None, options: _Options) -> _Opened:
    box = options.region
    region = (box.top_left_x, box.top_left_y, box.top_left_x + box.width, box.top_left_y + box.height) if box else None
    with _refused_as("opts_value_out_of_range"):
        selection = Selection.checked(None, region)
    data = _decoded(options.src) if picture is None else picture
    with _refused_as("image_decode_error"):
        if is_pdf(data):
            page = render_page(data, selection)
            return _Opened(page.image, page.image if region else data, page.size, _within(region, page.size))
        stored = open_image(data, upright=False)
        part, orientation = selection.cut(stored), stored.getexif().get(ExifTags.Base.Orientation, 1)
        return _Opened(open_opaque(part), part, stored.size, _within(region, stored.size), orientation)


def _within(region: Box | None, size: tuple[float, float]) -> Box:
    left, top, right, bottom = region or (0, 0, *size)
    return left, top, min(right, size[0]), min(bottom, size[1])


def _as_stored(box: Box, upright: tuple[float, float], opened: _Opened) -> Box:
    """Find a box of the region, as that was read, in the whole picture."""
    across, down = ([box[axis] / upright[axis], box[axis + 2] / upright[axis]] for axis in (0, 1))
    if opened.orientation in (5, 6, 7, 8):
        across, down = down, across
    left, top, right, bottom = opened.region
    left, right = (right, left) if opened.orientation in (2, 3, 7, 8) else (left, right)
    top, bottom = (bottom, top) if opened.orientation in (3, 4, 6, 7) else (top, bottom)
    x, y = sorted(left + s * (right - left) for s in across), sorted(top + s * (bottom - top) for s in down)
    return x[0], y[0], x[1], y[1]


@contextlib.contextmanager
def _refused_as(mathpix_id: str) -> Iterator[None]:
    try:
        yield
    except UnrenderError as error:
        raise RefusalError(422, str(error), mathpix_id) from error


def _reply(job: Job, picture: bytes | None, options: _Options) -> dict[str, Any]:
    opened, is_handwritten = _opened(picture, options), job.recognizer.backend.capabilities.reads_handwriting
    with _refused_as("image_no_content"):
        reading = job.read_unless_prose(opened.formula)
        found = reading.answer if reading else job.read_prose(opened.prose)
    with _refused_as("math_syntax"):
        fields, lines = (
            _formula(found, opened, options) if isinstance(found, Answer) else _prose(found, opened, options)
        )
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


def _formula(answer: Answer, opened: _Opened, options: _Options) -> _Fields:
    number = answer.number.text if answer.number and options.include_equation_tags else None
    latex = with_tag(answer.latex, number)
    is_block = bool(number) or latex.startswith((r"\begin{aligned}", r"\begin{gathered}"))
    rate = round(answer.confidence ** (1 / len(answer.scores)), 4)
    fields = {
        "confidence": answer.confidence,
        "confidence_rate": rate,
        "text": latex.join(options.delimiters[is_block]),
    }
    if options.wants("data"):
        fields["data"] = _data(latex, options)
    if options.wants("html"):
        fields["html"] = f"<div>{_html(latex, is_block, options)}</div>"
    return fields | {"latex_styled": latex}, [mathpix_prose.line("display", opened.region, fields)]


def _prose(page: PageResult, opened: _Opened, options: _Options) -> _Fields:
    """The reply's `text`, `html` and `data` are those of its lines, joined. It has no `latex_styled`."""
    lines: list[dict[str, Any]] = []
    for block in page.blocks:
        own = _block(block, options)
        if own and any(line["included"] for line in lines):
            own["text"] = "\n" + own["text"]
        lines.append(mathpix_prose.line(block.kind, _as_stored(block.box, page.size, opened), own))
    fields: dict[str, Any] = mathpix_prose.confidences([formula for block in page.blocks for formula in block.formulas])
    for name in ("text", *filter(options.wants, ["html"])):
        fields[name] = "".join(line.get(name, "") for line in lines)
    if options.wants("data"):
        fields["data"] = [entry for line in lines for entry in line.get("data", [])]
    return fields | ({"warnings": page.warnings} if page.warnings else {}), lines


def _block(block: Block, options: _Options) -> dict[str, Any]:
    tagged = bool(options.include_equation_tags)
    if not (text := mathpix_prose.text_of(block, delimited(*options.delimiters, tagged))):
        return {}
    fields: dict[str, Any] = {"text": text, **mathpix_prose.confidences(block.formulas)}
    if options.wants("data"):
        fields["data"] = [entry for formula in block.formulas for entry in _data(latex_of(formula, tagged), options)]
    if options.wants("html"):
        fields["html"] = mathpix_prose.html_of(block, lambda f: _html(latex_of(f, tagged), f.display, options))
    return fields


def _data(latex: str, options: _Options) -> list[dict[str, str]]:
    wanted = options.data_options or _DataOptions()
    kinds = (kind for kind in ("asciimath", "mathml", "latex") if getattr(wanted, f"include_{kind}"))
    return [{"type": kind, "value": convert(latex, kind)} for kind in kinds]


def _html(latex: str, is_block: bool, options: _Options) -> str:
    """MathML is shown where Mathpix would draw an SVG, and where nothing else is asked for."""
    hidden = "".join(_hidden(entry["type"], entry["value"]) for entry in _data(latex, options))
    shown = (
        convert(latex, "mathml") if not hidden or (options.data_options and options.data_options.include_svg) else ""
    )
    return f'<span class="math-{"block" if is_block else "inline"}">{hidden}{shown}</span>'


def _hidden(kind: str, value: str) -> str:
    return f'<{kind} style="display: none">{value if kind == "mathml" else escape(value, quote=False)}</{kind}>'
