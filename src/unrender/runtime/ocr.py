"""Read one line of prose, Latin or Chinese, with the recogniser that the `ocr` extra brings.

Only RapidOCR's weights are used. None of its code is imported, so nothing can be downloaded.
"""

import importlib.util
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.errors import UnrenderError
from unrender.runtime.backend import Character
from unrender.runtime.offline import onnxruntime
from unrender.runtime.onnx_model import open_session

NEEDS_EXTRA = "needs the ocr extra; in a clone, run: pip install '.[ocr]'"
INSTALL = f"reading Chinese, or worn print more surely, {NEEDS_EXTRA}"
MAX_ASPECT = 200  # a line's width over its height
# Every release that the extra allows has this one file in its wheel. RapidOCR downloads other recognisers beside it.
_BUNDLED = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
_FRAME = 8  # columns of the network's input for each of its outputs
_loading = threading.Lock()


def is_installed() -> bool:
    return _weights() is not None


def read_line(
    pixels: NDArray[np.uint8], squeeze: float = 1.0, only: Callable[[str], bool] | None = None
) -> list[Character]:
    """Read a grey picture of one line, dark on light, with a margin of about a fifth of its type's size.

    The work is in proportion to the width, which `squeeze` multiplies. `only` tells which characters may be read.
    Raises `UnrenderError` without the extra.
    """
    with _loading:
        session, alphabet = _recogniser()
    height, width = pixels.shape
    if not height * width:
        return []
    if width > MAX_ASPECT * height:
        raise UnrenderError(f"a line of prose is over {MAX_ASPECT} times as long as it is high")
    columns = max(round(squeeze * width * _HEIGHT / height), 1)
    line = np.asarray(Image.fromarray(pixels).resize((columns, _HEIGHT), Image.Resampling.BILINEAR), np.float32)
    line = np.pad(line / 127.5 - 1, ((0, 0), (0, _FRAME + -columns % _FRAME)))
    scores = session.run(None, {"x": np.repeat(line[None, None], 3, 1)})[0][0]
    scores = scores * _allowed(only) if only else scores
    best = scores.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))  # CTC: a run of frames is one character, and 0 is none
    return [
        Character(
            alphabet[best[start]],
            (start + end) / 2 * _FRAME * width / columns,
            float(scores[start:end, best[start]].max()),
        )
        for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(best)], strict=True)
        if best[start]
    ]


@cache
def _allowed(only: Callable[[str], bool]) -> NDArray[np.bool_]:
    return np.array([not text or only(text) for text in _recogniser()[1]])


@cache
def _weights() -> Path | None:
    spec = importlib.util.find_spec("rapidocr")
    path = Path(spec.origin).parent / _BUNDLED if spec and spec.origin else None
    return path if path and path.is_file() else None


@cache
def _recogniser() -> tuple[onnxruntime.InferenceSession, list[str]]:
    if not (weights := _weights()):
        raise UnrenderError(INSTALL)
    session = open_session(weights, has_arena=False)  # which would grow with each longer line
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
