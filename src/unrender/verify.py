"""The paper's own test, compile(ŷ) ≈ x, used while reading: typeset the candidates and compare them with the picture.

TeX is slow to start, so pictures are verified in batches.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from unrender.engine import Engine, Reading
from unrender.picture import bounds
from unrender.render.align import FAR, Distance, Target
from unrender.render.fonts import TEX
from unrender.render.raster import pages, rasterise
from unrender.render.tex import typeset
from unrender.search import Answer

FONTS = ("cm", "cm-10", "times")
_DPI = 300  # for 12 pt type
_MAX_AREA = 400_000  # of a page, in square points
_CANDIDATES = 8
_AGREES = 0.1  # the worst stretch
_SAME_FONT = 0.05  # the usual stretch
_pdfium = threading.Lock()  # it is not safe for threads


class Verdict(NamedTuple):
    answer: Answer
    agrees: bool


class _Trial(NamedTuple):
    distance: Distance
    font: str
    answer: Answer


def verify(engine: Engine, readings: Sequence[Reading]) -> list[Verdict]:
    targets = [Target(reading.view.pixels, reading.view.em) for reading in readings]
    best = [_Trial(FAR, FONTS[0], reading.answer) for reading in readings]
    for font in FONTS:
        unsettled = [index for index, trial in enumerate(best) if trial.distance.worst > _AGREES]
        for index, trial in _tried([(index, best[index].answer) for index in unsettled], font, targets):
            best[index] = min(best[index], trial, key=lambda trial: trial.distance.total)
    rivals: dict[str, list[tuple[int, Answer]]] = defaultdict(list)
    for index, (distance, font, _) in enumerate(best):
        if distance.usual < _SAME_FONT or distance is FAR:
            rivals[font] += [(index, rival) for rival in engine.rivals(readings[index], _CANDIDATES)]
    for font, candidates in rivals.items():
        for index, trial in _tried(candidates, font, targets):
            if trial.distance.usual < _SAME_FONT and trial.distance.total < best[index].distance.total:
                best[index] = trial
    return [Verdict(trial.answer, trial.distance.worst <= _AGREES) for trial in best]


def _tried(candidates: Sequence[tuple[int, Answer]], font: str, targets: Sequence[Target]) -> list[tuple[int, _Trial]]:
    """Each candidate comes with the index of its picture."""
    result, trials = typeset([answer.latex for _, answer in candidates], font=font), []
    with _pdfium:
        for place, page in pages(result):
            if page.get_width() * page.get_height() <= _MAX_AREA:
                index, answer = candidates[place]
                pixels = rasterise(page, _DPI * 12 / TEX[font].points)
                distance = targets[index].distance(pixels[bounds(pixels < 255)], _DPI / 6)
                trials.append((index, _Trial(distance, font, answer)))
    return trials
