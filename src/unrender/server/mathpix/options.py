"""The options of a request to Mathpix."""

from typing import NamedTuple, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError, field_validator
from starlette.datastructures import UploadFile

from unrender.server.errors import RefusalError
from unrender.writers.text import Delimiters

_INLINE, _DISPLAY = (r"\( ", r" \)"), ("\\[\n", "\n\\]")


class _Region(BaseModel):
    top_left_x: float
    top_left_y: float
    width: float
    height: float


class DataOptions(BaseModel):
    include_latex: bool = False
    include_mathml: bool = False
    include_asciimath: bool = False
    include_svg: bool = False


class Options(BaseModel):
    """Mathpix's other options are ignored."""

    src: str | None = None
    formats: list[str] | None = None
    data_options: DataOptions | None = None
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


class PdfOptions(Options):
    page_ranges: str | None = None
    conversion_formats: dict[str, bool] | None = None
    include_page_breaks: bool | None = None
    include_page_info: bool | None = None
    callback_url: str | None = None

    @property
    def conversions(self) -> list[str]:
        return [format for format, is_wanted in (self.conversion_formats or {}).items() if is_wanted]


class File(NamedTuple):
    name: str | None
    data: bytes


T = TypeVar("T", bound=Options)


async def options_and_file(kind: type[T], request: Request) -> tuple[T, File | None]:
    """A request is the options as JSON, or a form with `file` and `options_json`."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/"):
        return parse_options(kind, await request.body()), None
    async with request.form() as form:
        file, text = form.get("file"), form.get("options_json") or "{}"
        options = parse_options(kind, await text.read() if isinstance(text, UploadFile) else text)
        return options, File(file.filename, await file.read()) if isinstance(file, UploadFile) else None


def parse_options(kind: type[T], text: str | bytes) -> T:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise RefusalError(400, " ".join([*map(str, first["loc"]), first["msg"]]), "json_syntax") from error
