"""The strokes of a request to Mathpix, drawn as a picture."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from unrender.inputs.strokes import FARTHEST, draw, size_of
from unrender.server.errors import RefusalError
from unrender.server.mathpix.options import Options
from unrender.server.mathpix.picture import Opened, refused_as

_Coordinates = list[list[Annotated[float, Field(gt=-FARTHEST, lt=FARTHEST)]]]


class _Axes(BaseModel):
    x: _Coordinates
    y: _Coordinates


class _Strokes(BaseModel):
    strokes: _Axes


class StrokeOptions(Options):
    strokes: _Strokes | None = None


def open_strokes(options: StrokeOptions) -> Opened:
    """Its region is the box around the strokes, in their own units."""
    axes = options.strokes.strokes if options.strokes else _Axes(x=[], y=[])
    if list(map(len, axes.x)) != list(map(len, axes.y)):
        raise RefusalError(400, "each stroke needs as many values in x as in y", "strokes_syntax_error")
    if not (written := [np.column_stack(stroke) for stroke in zip(axes.x, axes.y, strict=True) if stroke[0]]):
        raise RefusalError(400, 'give strokes as {"strokes": {"strokes": {"x": …, "y": …}}}', "strokes_missing")
    with refused_as("strokes_syntax_error"):
        image, _ = draw(written, size_of(written))
    points = np.concatenate(written)
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return Opened(image, image, image.size, (left, top, right, bottom))
