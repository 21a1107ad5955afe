"""Put the page and the routes together, behind the gate."""

import mimetypes
from pathlib import Path
from typing import Any

import python_multipart  # noqa: F401  (so that its absence is reported like that of the rest of the extra)
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser

from unrender import __version__
from unrender.errors import UnrenderError
from unrender.pipeline.recognizer import Recognizer
from unrender.server import compat_routes, document_routes, page_routes, routes
from unrender.server.access import Access
from unrender.server.api_docs import api_page
from unrender.server.converter import Converter
from unrender.server.errors import RefusalError
from unrender.server.jobs import queues
from unrender.server.mathpix import pdf_routes
from unrender.server.mathpix import route as mathpix
from unrender.server.mathpix.shelf import Shelf
from unrender.server.middleware import MAX_UPLOAD, MAX_WAITING, Admission, wants_json

_STATIC = Path(__file__).parent / "static"


def create_app(recognizer: Recognizer, access: Access, threads: int, room: int = MAX_WAITING) -> Admission:
    MultiPartParser.spool_max_size = 2 * MAX_UPLOAD  # or a large picture would be written to a temporary file
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse it
    app = FastAPI(title="unrender", version=__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.recognizer, app.state.threads, app.state.queues = recognizer, threads, queues(threads)
    app.state.converter, app.state.shelf = Converter(), Shelf(recognizer, threads)
    for module in (routes, document_routes, page_routes, compat_routes, mathpix, pdf_routes):
        app.include_router(module.router)
    for kind in (RefusalError, UnrenderError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/static", StaticFiles(directory=_STATIC))
    html = (_STATIC / "index.html").read_text(encoding="utf-8")
    if recognizer.for_handwriting():
        html = html.replace('"pad-title" hidden>', '"pad-title">')

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        if wants_json(request.headers):
            return JSONResponse({"message": "OK", "status-code": 200, "data": {}})  # pix2tex's health check
        return HTMLResponse(html)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(api_page(app.openapi()))

    return Admission(app, access, room)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = RefusalError(422, _cause(error.errors()[0]))
    elif isinstance(error, UnrenderError):
        error = RefusalError(422, str(error))
    elif isinstance(error, HTTPException):
        error = RefusalError(error.status_code, error.detail)
    assert isinstance(error, RefusalError)
    return error.response(request.scope["path"])


def _cause(fault: dict[str, Any]) -> str:
    if fault["type"] in ("json_invalid", "model_attributes_type"):
        return "the body must be a JSON object, sent with Content-Type: application/json"
    if "UploadFile" in fault["msg"]:
        return f"{fault['loc'][-1]} must be a file, not text; with curl, put @ before its name"
    return f"{fault['loc'][-1]}: {fault['msg']}"
