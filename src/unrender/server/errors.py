"""A request that gets no answer, and how each interface says so."""

from starlette.responses import JSONResponse

from unrender.errors import without_flags
from unrender.util.files import printable

MATHPIX_TEXT, MATHPIX_STROKES = "/v3/text", "/v3/strokes"
MATHPIX_PDF, MATHPIX_CONVERTER = "/v3/pdf", "/v3/converter"
_LONGEST = 400
_MATHPIX_IDS = {401: "http_unauthorized", 403: "http_unauthorized", 413: "image_max_size", 429: "http_max_requests"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}


def _for_a_client(cause: str) -> str:
    """Reword a message for someone who is not at the server's command line."""
    return without_flags(cause).replace("; run: ", "; on the server, run: ")


class RefusalError(Exception):
    def __init__(self, status: int, cause: str, mathpix_id: str = "", source: str | None = None) -> None:
        super().__init__(_for_a_client(printable(cause)[:_LONGEST]))  # it may quote the request
        self.status, self.mathpix_id, self.source = status, mathpix_id, source

    def response(self, path: str) -> JSONResponse:
        headers = _HEADERS.get(self.status)
        if path.startswith((MATHPIX_PDF, MATHPIX_CONVERTER)):  # here mpxpy sees an error only by the status
            return JSONResponse(self.for_mathpix(), self.status, headers)
        if path not in (MATHPIX_TEXT, MATHPIX_STROKES):
            body = {"source": self.source, "latex": None, "confidence": None, "error": str(self)}
            return JSONResponse(body, self.status, headers)
        # Mathpix keeps an error status for credentials and rate. It gives no request_id, by which mpxpy knows.
        status = self.status if self.status in (401, 403, 405, 429) else 200
        return JSONResponse(self.for_mathpix(), status, headers)

    def for_mathpix(self) -> dict[str, object]:
        info = {"id": self.mathpix_id or _MATHPIX_IDS.get(self.status, "json_syntax"), "message": str(self)}
        return {"error": str(self), "error_info": info}
