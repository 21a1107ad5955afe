"""Open the formulas that TeX has set beforehand, as a data set of version 2 may have them among its pictures.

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
