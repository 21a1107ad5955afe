"""Put the page and the routes together, behind the gate."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

import python_multipart  # noqa: F401  (so that its absence is reported like that of the rest of the extra)
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser

from unrender.engine import Engine
from unrender.server import mathpix, peers, routes
from unrender.server.access import Access
from unrender.server.gate import MAX_UPLOAD, MAX_WAITING, Gate
from unrender.server.manual import manual
from unrender.server.refusals import RefusalError
from unrender.server.service import Service

_STATIC = Path(__file__).parent / "static"


def create_app(engine: Engine, access: Access, threads: int, room: int = MAX_WAITING) -> Gate:
    MultiPartParser.spool_max_size = 2 * MAX_UPLOAD  # or a large picture would be written to a temporary file
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse it
    app = FastAPI(title="unrender", version=version("unrender"), docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.service = Service(engine, threads)
    for module in (routes, peers, mathpix):
        app.include_router(module.router)
    for kind in (RefusalError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/static", StaticFiles(directory=_STATIC))
    html = (_STATIC / "index.html").read_text(encoding="utf-8")
    if engine.model.reads_handwriting:
        html = html.replace('"pad-title" hidden>', '"pad-title">')

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(html)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(manual(app.openapi()))

    return Gate(app, access, room)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = RefusalError(422, _cause(error.errors()[0]))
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
