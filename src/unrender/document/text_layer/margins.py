"""What a PDF's text shows to be no content: the numbers of a manuscript's lines, and a page's head and number.

Lengths are in ems.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from unrender.inputs.page import RULE, Glyph
from unrender.preprocess.ops import runs

_FEWEST_LINES, _SHORTEST_RULER = 5, 20
_SHORTEST_LINE, _FULL_LINE = 20, 30  # glyphs of a line that shows the body's width, and of one that shows its margin
_APART = 2.2  # between the baselines of a head or a page's number and the rest
_TOP = 3.0  # how near to the page's edge a head is, such as the date that a browser prints
_ALIGNED = 0.3  # between the baselines of a head's parts, or between a line's start and the margin
_LARGEST_NUMBER, _LARGEST_HEAD = 1.05, 0.85  # the type of a page's number and of its head
_BODY_TOP, _BODY_BOTTOM = 0.15, 0.8  # shares of the page's height, between which its number does not stand
_SPARSE_STEP, _LEAST_REGULAR = 5, 0.9  # lines are numbered by ones or by fives, in this share of the steps
_MID_SENTENCE_ONE_IN = 4  # of the numbered lines, more than one in so many begin with a small letter


def find_marginal(glyphs: Sequence[Glyph], phrases: Sequence[range], height: int) -> list[range]:
    """Choose among the places of a page's runs of words."""
    phrases = [phrase for phrase in phrases if glyphs[phrase[0]].text != RULE and glyphs[phrase[0]].upright]
    if len(phrases) < _FEWEST_LINES:
        return []
    texts = ["".join(glyphs[index].text for index in phrase) for phrase in phrases]
    firsts, em = [glyphs[phrase[0]] for phrase in phrases], median(glyph.size for glyph in glyphs if glyph.text != RULE)
    baselines = np.array([glyph.baseline for glyph in firsts]) / em
    found = _line_numbers(firsts, texts, em)
    for edge in (baselines.min(), baselines.max()):
        distances = np.abs(baselines - edge)
        row = np.flatnonzero(distances < _APART).tolist()
        is_number = (
            len(row) == 1 and re.fullmatch(r"\d{1,3}", texts[row[0]]) and firsts[row[0]].size < _LARGEST_NUMBER * em
        )
        is_number = is_number and not _BODY_TOP < edge * em / height < _BODY_BOTTOM
        is_head = (
            edge < _TOP and distances[row].max() < _ALIGNED and all(firsts[k].size < _LARGEST_HEAD * em for k in row)
        )
        found += row * bool(is_number or is_head)
    return [*_rulers(glyphs, phrases, texts), *(phrases[index] for index in found)]


def _rulers(glyphs: Sequence[Glyph], phrases: Sequence[range], texts: Sequence[str]) -> Iterator[range]:
    """Yield each long count down a margin that is drawn in one go, as on a manuscript for review, with its lines."""
    body = [glyphs[index].x for phrase in phrases if len(phrase) > _SHORTEST_LINE for index in (phrase[0], phrase[-1])]
    firsts = [glyphs[phrase[0]] for phrase in phrases]
    numbers = [int(text) if re.fullmatch(r"[0-9]{1,5}", text) else -2 for text in texts]
    goes_on = [
        numbers[index + 1] == numbers[index] + 1
        and abs(below.x - above.x) < above.size
        and below.baseline > above.baseline
        for index, (above, below) in enumerate(pairwise(firsts))
    ]
    for start, last in runs(np.array(goes_on)):
        is_outside = body and not min(body) - firsts[start].size < firsts[start].x < max(body)
        if last - start >= _SHORTEST_RULER and is_outside:
            end = phrases[last].stop
            yield range(phrases[start].start, end + phrases[last].start - phrases[last - 1].stop)


def _line_numbers(firsts: Sequence[Glyph], texts: Sequence[str], em: float) -> list[int]:
    """Find numbers that count up the left margin, beside lines of which many begin in the middle of a sentence."""
    margin = min((first.x for first, text in zip(firsts, texts, strict=True) if len(text) > _FULL_LINE), default=0)
    numbers = [k for k, text in enumerate(texts) if re.fullmatch(r"\d{1,5}", text) and firsts[k].x < margin - 0.5 * em]
    numbers.sort(key=lambda index: firsts[index].baseline)
    steps = [int(texts[below]) - int(texts[above]) for above, below in pairwise(numbers)]
    if len(numbers) < _FEWEST_LINES or max(steps.count(1), steps.count(_SPARSE_STEP)) < _LEAST_REGULAR * len(steps):
        return []
    lines = [index for index, first in enumerate(firsts) if abs(first.x - margin) < _ALIGNED * em]
    return numbers if _MID_SENTENCE_ONE_IN * sum(texts[k][0].islower() for k in lines) > len(lines) else []
