"""A photograph of handwriting as a data set stores it: cleaned, in a PNG that also tells what was found in it."""

import io
import json
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from unrender.errors import UnrenderError
from unrender.inputs.strokes import Stroke
from unrender.preprocess.ops import Pixels

SUFFIX = ".photograph.png"
_KEY = "unrender"


class Photograph(NamedTuple):
    pixels: Pixels  # black on white, as reading cleans it
    dpi: float  # at which the digits of 12 pt type are as high as its own
    places: NDArray[np.float32]  # tokens × 2: the y and x of each one's glyph, or NaN; empty if they were not found
    symbols: list[tuple[str, list[Stroke]]]  # those that could be cut out, traced, in heights of a digit

    def png(self) -> bytes:
        symbols = [(name, [stroke.round(3).tolist() for stroke in strokes]) for name, strokes in self.symbols]
        notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
        notes.add_text(_KEY, json.dumps([self.dpi, self.places.round(1).tolist(), symbols]), zip=True)
        Image.fromarray(self.pixels).save(file, "PNG", pnginfo=notes)
        return file.getvalue()


@cache
def open_photograph(path: str) -> Photograph:
    try:
        with Image.open(path) as image:
            dpi, places, symbols = json.loads(image.info[_KEY])
            traced = [(name, [np.array(stroke, np.float64) for stroke in strokes]) for name, strokes in symbols]
            return Photograph(np.asarray(image.convert("L")), dpi, np.array(places, np.float32).reshape(-1, 2), traced)
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise UnrenderError(f"{path} is missing or damaged: {error}") from error
