"""A document as the one file of a reply."""

import io
import zipfile
from collections.abc import Iterable, Mapping

from fastapi import Response

from unrender.document.model.page import PageResult
from unrender.writers import files
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.options import DEFAULT, Options
from unrender.writers.pictures import Link, embedded

FORMATS = tuple(suffix.removeprefix(".") for suffix in files.SUFFIXES)


def download(
    source: str | None, pages: Iterable[PageResult], format: str, options: Options = DEFAULT, link: Link = embedded
) -> Response:
    """LaTeX cannot hold figures, so it comes with them in a zip file. Other formats refer to them by `link`."""
    parts: dict[str, bytes] = {}
    link = FigureFolder("document.tex", parts.__setitem__) if format == "tex" else link
    written = files.write(f".{format}", ((source, page) for page in pages), link, options)
    if parts:
        return zipped({"document.tex": written, **parts})
    return Response(written, media_type=files.MEDIA_TYPES[f".{format}"])


def zipped(parts: Mapping[str, bytes]) -> Response:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return Response(file.getvalue(), media_type="application/zip")
