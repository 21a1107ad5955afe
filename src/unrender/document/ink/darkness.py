"""Measure each pixel of a page against the paper around it."""

import numpy as np
from PIL import Image

from unrender.preprocess.ops import Pixels, min_max_filter

LEAST_CONTRAST = 48  # greys
_GREYS = 256
_DARKEST_RANK, _LIGHTER_PIXELS = 10, 9  # the tenth pixel from either end counts, as those beyond it may be noise
_SOLID = 0.55  # of the contrast; a darker patch is ink, however wide
_BLOCK = 4  # pixels on a side, in which the paper's shade is measured
_WIDEST_INK = 5  # blocks; a grey patch that is wider lies behind the ink
_SAMPLE, _AMID_INK = 3, 5  # one in so many rows and columns is looked at; and the side of a square of those
_PALEST_INK, _DARKEST_PAPER, _MOST_PAPER = 100, 64, 65  # two darknesses; and the percentile of paper that is made white


def darkness_of(pixels: Pixels) -> Pixels:
    """Give 0 for paper of any shade, which may be darker than the ink, and up to 255."""
    image = Image.fromarray(pixels)
    counts = np.cumsum(image.histogram())
    ranks = [min(_DARKEST_RANK, counts[-1]), counts[-1] / 2, counts[-1] - _LIGHTER_PIXELS]
    darkest, paper, lightest = np.searchsorted(counts, ranks).tolist()
    if lightest - paper > paper - darkest:
        pixels, darkest, paper = 255 - pixels, 255 - lightest, 255 - paper
    contrast = max(paper - darkest, LEAST_CONTRAST)
    blocks = np.pad(pixels, [(0, -side % _BLOCK) for side in pixels.shape], "edge")
    for _ in range(2):
        blocks = np.maximum.reduce([blocks[start::_BLOCK] for start in range(_BLOCK)]).T
    # Ink is closed over. The edge of a shaded box takes the darker side, or it would be drawn as a line.
    blocks = min_max_filter(min_max_filter(blocks, _WIDEST_INK, np.maximum), _WIDEST_INK + 2, np.minimum)
    blocks = np.where(blocks < paper - _SOLID * contrast, paper, blocks)  # that is solid ink
    behind = np.ascontiguousarray(blocks).repeat(_BLOCK, 1).repeat(_BLOCK, 0)[: len(pixels), : pixels.shape[1]]
    depths, levels = behind - np.minimum(pixels, behind), np.minimum(np.arange(_GREYS) * 255 // contrast, 255)
    haze = _haze(levels.astype(np.uint8)[depths[::_SAMPLE, ::_SAMPLE]])
    return np.asarray(Image.fromarray(depths).point(((levels - haze).clip(0) * 255 // (255 - haze)).tolist()))


def _haze(darkness: Pixels) -> int:
    """How dark the paper between a scan's letters seems, against its grain and the bright rims of sharpening."""
    if 2 * np.count_nonzero(darkness) < darkness.size:
        return 0
    is_paper = (min_max_filter(darkness, _AMID_INK, np.maximum) > _PALEST_INK) & (darkness < _DARKEST_PAPER)
    return int(np.percentile(darkness[is_paper], _MOST_PAPER)) if is_paper.any() else 0
