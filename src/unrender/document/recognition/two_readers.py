"""Read a line with our small network, and ask the `ocr` extra's slow recogniser for the words that it is unsure of."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from unrender.document.model.content import OBJECT
from unrender.preprocess.ops import Mask, Pixels, runs
from unrender.runtime import line_network, ocr
from unrender.runtime.backend import Character
from unrender.util.text import is_full_width

MayAsk = Callable[[float], bool]  # whether the page can afford the recogniser for a length, in heights of the line

SQUEEZE = 0.85  # the recogniser reads narrower letters as well, for less; at 0.6 some are lost
_SURE = 0.9  # the network's confidence in each character of a word that stands, and in the spaces around it
_MOST_ASKED = 0.7  # of a line's width; if more is in doubt, the recogniser reads it whole
_SPREAD_OR_FOREIGN = re.compile(rf"(?:\b[^\W\d] ){{3}}|{line_network.OTHER}{{2}}")  # where its spaces are no guide
# Lengths are in heights of the line.
_CONTEXT = 2.5  # the least that the recogniser is shown around a doubt
_SPACE = 0.2


def read_line(pixels: Pixels, may_ask: MayAsk) -> list[Character]:
    """Take a line as the network does. What only the recogniser could tell is `OBJECT` if that is not asked."""
    height, width = pixels.shape
    if not height * width:
        return []
    first = line_network.read_line(pixels)
    cuts = _between_words(first, pixels)
    is_asked = _in_doubt(first, cuts, height)
    is_asked |= is_asked.mean() > _MOST_ASKED
    if not (is_asked.any() and ocr.is_installed() and may_ask(is_asked.sum() / height)):
        return [Character(OBJECT, read.x, 0.0) if read.text == line_network.OTHER else read for read in first]
    asked = np.flatnonzero(is_asked)
    second = ocr.read_line(pixels[:, asked], SQUEEZE)
    second = [read._replace(x=float(asked[min(int(read.x), len(asked) - 1)])) for read in second]
    seams = {x for stretch in runs(is_asked) for x in stretch}
    if not _SPREAD_OR_FOREIGN.search("".join(read.text for read in first)):
        seams |= set(_lost_spaces(second, cuts))
    spaces = [Character(" ", x - 0.5, 1.0) for x in seams if 0 < x < width]
    kept = [read for read in first if not is_asked[min(int(read.x), width - 1)]]
    return sorted([*kept, *spaces, *second], key=lambda read: read.x)


def _lost_spaces(second: Sequence[Character], cuts: list[int]) -> Iterator[int]:
    """The recogniser has learnt from Chinese, and drops many a space that the network is sure of."""
    for before, after in pairwise(second):
        if " " not in (text := before.text + after.text) and not any(map(is_full_width, text)):
            yield from [cut for cut in cuts if before.x < cut - 0.5 < after.x][:1]


def _in_doubt(characters: Sequence[Character], cuts: list[int], height: int) -> Mask:
    """Mark the columns of the words that are to be read again, and of their neighbours if they are short."""
    is_asked = np.full(width := cuts[-1], not characters)
    doubts = [read.x for read in characters if read.probability < _SURE or read.text == line_network.OTHER]
    for word in np.unique(np.searchsorted(cuts[1:-1], doubts)).tolist():
        first, end = word, word + 1
        while cuts[end] - cuts[first] < min(_CONTEXT * height, width):
            is_back = end == len(cuts) - 1 or (first > 0 and word - first < end - word)
            first, end = (first - 1, end) if is_back else (first, end + 1)
        is_asked[cuts[first] : cuts[end]] = True
    return is_asked


def _between_words(characters: Sequence[Character], pixels: Pixels) -> list[int]:
    """List the line's ends and, for each sure space, the palest column near it."""
    reach = int(_SPACE * len(pixels)) + 1
    darkness, cuts = np.convolve(255.0 - pixels.min(0), np.ones(reach), "same"), [0]
    for (before, read), (_, after) in pairwise(pairwise(characters)):
        left, right = (
            max(int(before.x), int(read.x) - reach),
            min(int(after.x), int(read.x) + reach, pixels.shape[1] - 1),
        )
        if read.text == " " and read.probability >= _SURE and left <= right:
            cuts.append(left + int(darkness[left : right + 1].argmin()))
    return [*cuts, pixels.shape[1]]
