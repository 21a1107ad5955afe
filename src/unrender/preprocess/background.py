"""Take away what lies behind and around the ink: the paper's colour, highlights, uneven light, noise and frames."""

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from unrender.preprocess.borders import inside_frame
from unrender.preprocess.dither import undither
from unrender.preprocess.grain import without_grain
from unrender.preprocess.ink import FLOOR, ink_levels
from unrender.preprocess.lighting import evenly_lit
from unrender.preprocess.ops import Pixels, bounds, cropped, mapped, min_max_filter, reduced, stroke_width

_MAX_PIXELS = 3_000_000  # within the ink's bounds; more are reduced, which loses nothing that the network could see
_MAX_FRAMES = 3
_PATCH = 4  # pixels on a side
_WIDEST_INK = 6  # strokes; a patch of colour that is wider lies behind the ink
_MAX_GAIN = 5


class CleanImage(NamedTuple):
    pixels: Pixels  # black on white, cut to the ink
    touches: tuple[bool, ...] = (False,) * 4  # whether ink reached the image's top, bottom, left and right edge


def remove_background(image: Image.Image) -> CleanImage:
    """Turn an image in mode L or RGB into black ink on white, without frames or margins."""
    image = evenly_lit(without_grain(undither(image), _MAX_PIXELS), _MAX_PIXELS)
    for _ in range(_MAX_FRAMES):
        grey = image.convert("L")
        paper, noise = paper_and_noise(grey)
        pixels = np.asarray(grey)
        inked = mapped(pixels, ink_levels(pixels, paper))
        if (inside := inside_frame(pixels, inked)) is None:
            break
        image = cropped(image, (inside[1].start, inside[0].start, inside[1].stop, inside[0].stop))
    rows, columns = bounds(inked)
    box = (
        max(columns.start - 8, 0),
        max(rows.start - 8, 0),
        min(columns.stop + 8, grey.width),
        min(rows.stop + 8, grey.height),
    )
    pixels = black_on_white(reduced(cropped(image, box), _MAX_PIXELS), paper, noise)
    rows, columns = bounds(mapped(pixels, ink_levels(pixels, 255)))
    touches = rows.start == 0, rows.stop == len(pixels), columns.start == 0, columns.stop == pixels.shape[1]
    return CleanImage(pixels[rows, columns], touches)


def paper_and_noise(grey: Image.Image) -> tuple[int, float]:
    """Estimate the paper's grey and its standard deviation."""
    counts = np.cumsum(grey.histogram())
    paper, dimmer = (int(level) for level in np.searchsorted(counts, counts[-1] * np.array([0.5, 0.35])))
    return paper, (paper - dimmer) / 0.385


def black_on_white(image: Image.Image, paper: int, noise: float) -> Pixels:
    """Separate the ink from its background, and leave every pixel in its place."""
    pixels = np.asarray(image.convert("L"))
    is_inverse = int(pixels.max()) - paper > paper - int(pixels.min())
    if is_inverse:
        pixels, paper = 255 - pixels, 255 - paper
    window = _window(pixels, paper) if _has_patches(pixels, paper) else 0
    ink = _ink(pixels, paper, window)
    if image.mode == "RGB" and _is_colourful(image):
        channels = [np.asarray(channel) ^ np.uint8(255 * is_inverse) for channel in image.split()]
        gain = _colour_gain(ink, [_ink(channel, int(np.median(channel[::3, ::3])), window) for channel in channels])
        ink = np.multiply(ink, gain, out=gain).clip(0, 255, gain).astype(np.uint8)
    if window:  # the background runs along the lightest of the noise, so paper itself now has some ink
        low, high, paper = np.percentile(ink[::2, ::2], [15, 35, 50])  # blurred ink can cover half of a tight crop
        noise, ink = (high - low) / 0.65, ink - np.minimum(ink, int(paper))
    darkest = max(int(ink.max()), 1)
    cut = min(4.5 * noise, 0.4 * darkest) if 4.5 * noise > FLOOR * darkest else 0
    levels = np.where(np.arange(256) > cut, np.minimum(np.arange(256) * 255 / darkest, 255), 0)
    return mapped(ink, (255 - levels).round())


def _ink(pixels: Pixels, paper: int, window: int) -> Pixels:
    """Measure how much darker each pixel is than its background. With a window, that is found around each pixel."""
    if not window:
        return paper - np.minimum(pixels, paper)
    darkest, (behind, own) = int(pixels.min()), np.ogrid[:256, :256]
    behind = np.where(behind < darkest + 0.2 * (paper - darkest), paper, behind)  # that is a solid symbol
    # Ink in the shade, or on a highlight, has less contrast to show.
    share = (behind - own) / np.maximum(behind - darkest, 0.4 * (paper - darkest) + 1)
    table = (255 * share.clip(0, 1)).astype(np.uint8)
    return table[min_max_filter(min_max_filter(pixels, window, np.maximum), window, np.minimum), pixels]


def _has_patches(pixels: Pixels, paper: int) -> bool:
    """Whether some area is neither paper nor ink, as a highlight or a shadow is. The rims of strokes are too thin."""
    away = np.abs(np.arange(256) - paper) / max(paper - int(pixels.min()), 1)
    between = Image.fromarray(mapped(pixels, 255 * ((away > FLOOR / 2) & (away < 0.7))))
    return between.reduce(_PATCH).histogram()[255] > 2


def _window(pixels: Pixels, paper: int) -> int:
    """Choose the odd side of a square that is wider than any stroke."""
    darkest = int(pixels.min())
    cores = np.pad(pixels <= darkest + 0.35 * (paper - darkest), 1).astype(np.uint8)
    return min(int(_WIDEST_INK * stroke_width(cores)), 150) // 2 * 2 + 3


def _is_colourful(image: Image.Image) -> bool:
    """Whether the hue varies. Averaging first cancels the coloured fringes of a screen's text."""
    channels = np.asarray(image.reduce(_PATCH), np.int16)
    return bool(np.ptp(np.diff(channels), axis=(0, 1)).max() > 24)


def _colour_gain(ink: Pixels, channels: list[Pixels]) -> Any:
    """Measure how much stronger each pixel's ink is in some channel than in grey, as orange or green ink is."""
    grey, *colours = (np.asarray(Image.fromarray(part).filter(ImageFilter.BoxBlur(3))) for part in (ink, *channels))
    gain = np.maximum.reduce(colours) / np.maximum(grey, np.float32(2))
    gain[gain <= 1.25] = 1
    return gain.clip(1, _MAX_GAIN, gain)
