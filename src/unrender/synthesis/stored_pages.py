"""Formulas that TeX has set beforehand, so that a machine without it can draw them at any size.

A PDF holds a formula on each page. The JSON file of the same name has its font, and each page's anchors.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from unrender.errors import UnrenderError
from unrender.synthesis.image_augment import Points

_MARK = ".pdf#"  # in a picture's path, before the page's number
_STEPS = 2  # of an anchor's coordinates, to the point


class StoredPage(NamedTuple):
    page: pdfium.PdfPage
    points: Points
    font: str


def store(folder: Path, name: str, pdf: bytes, font: str, anchors: dict[int, Points]) -> list[str]:
    """Write a document with its pages' anchors. Returns their paths in the folder, for `Formula.picture`."""
    rounded = {page: np.nan_to_num(points * _STEPS).round().astype(int).T.tolist() for page, points in anchors.items()}
    (folder / f"{name}.pdf").write_bytes(pdf)
    (folder / f"{name}.json").write_text(json.dumps({"font": font, "anchors": rounded}, separators=(",", ":")))
    return [f"{name}{_MARK}{page}" for page in anchors]


def is_stored_page(picture: str) -> bool:
    return _MARK in picture


def stored_page(picture: str) -> StoredPage:
    stem, _, number = picture.rpartition(_MARK)
    pdf, font, anchors = _opened(stem)
    points = np.array(anchors[number], np.float32).T / _STEPS
    return StoredPage(pdf[int(number)], np.where(points > 0, points, np.nan), font)


@cache
def _opened(stem: str) -> tuple[pdfium.PdfDocument, str, dict[str, list[list[int]]]]:
    """The PDF is held in memory, since forked processes would share the place in an open file."""
    try:
        index = json.loads(Path(f"{stem}.json").read_bytes())
        return pdfium.PdfDocument(Path(f"{stem}.pdf").read_bytes()), index["font"], index["anchors"]
    except (OSError, ValueError, KeyError, pdfium.PdfiumError) as error:
        raise UnrenderError(f"{stem}.pdf or its .json is missing or damaged: {error}") from error
