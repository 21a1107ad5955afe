"""Draw the strokes of a pen as a picture. A hand's size is the height of its digits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from unrender.errors import UnrenderError

Stroke = NDArray[np.float64]  # points × 2: x and y, which runs down
SIZE, PEN = 40, 3  # pixels; their ratio is that of print, by which reading makes its first guess at the scale
DPI = SIZE / 0.68 * 72.27 / 12  # at which the digits of 12 pt type are as high
FARTHEST = 1e12  # from the origin, for any point
WRITTEN = "drawn from strokes"  # a key of an image's `info`
_MARGIN = 16
_MAX_PIXELS = 20_000_000


def size_of(strokes: Sequence[Stroke]) -> float:
    """A guess from the strokes alone. Flat ones, such as bars and dots, say little."""
    widths, heights = np.array([np.ptp(stroke, axis=0) for stroke in strokes]).T
    if not (upright := heights[heights > 0.3 * widths]).size:
        return 1.2 * float(widths.min()) or 1.0
    return 1.15 * float(np.median(upright[upright >= 0.3 * np.quantile(upright, 0.75)])) or 1.0


def draw(strokes: Sequence[Stroke], size: float, pen: int = PEN) -> tuple[Image.Image, Stroke]:
    """The picture, and the pixel to which the strokes' origin goes. Their `size` becomes `SIZE`."""
    points = np.concatenate(strokes)
    extent = np.ptp(points, axis=0) / size * SIZE + 2 * _MARGIN
    if not extent.prod() < _MAX_PIXELS:
        raise UnrenderError("the strokes lie too far apart for one formula")
    origin = _MARGIN - points.min(0) / size * SIZE
    image = Image.new("L", (int(extent[0]), int(extent[1])), 255)
    canvas, radius = ImageDraw.Draw(image), pen / 2
    for stroke in strokes:
        path = (stroke / size * SIZE + origin).round().ravel().tolist()
        canvas.line(path, 0, pen)
        for x, y in (path[:2], path[-2:]):
            canvas.ellipse((x - radius, y - radius, x + radius, y + radius), 0)
    image.info[WRITTEN] = True
    return image, origin
