"""The paper's own test, compile(ŷ) ≈ x, used while reading: typeset the candidates and compare them with the picture.

The picture is taken as it came, with its number and with whatever whole symbols a clean-up removed, so that an answer
which lacks some of its ink cannot agree. TeX is slow to start, so pictures are verified in batches.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from unrender.decoding.hypothesis import Answer
from unrender.metrics.image_distance import FAR, Distance, Target
from unrender.pipeline.recognizer import Reading, Recognizer
from unrender.preprocess.ops import bounds
from unrender.render.fonts import TEX
from unrender.render.raster import rasterise, small_pages
from unrender.render.tex import typeset

FONTS = ("cm", "cm-10", "times")
_DPI = 300  # for 12 pt type
_CANDIDATES = 6
# Chosen on development pictures. Distances count in units of the usual stretch, which is the picture's noise.
_CLOSE_FONT, _OTHER_FONT = 0.012, 0.06  # the usual stretch
_PRIOR = 9.0  # the distance that one unit of log-probability is worth
_SURE = 0.98  # about the share of verified answers that are Exact, on the harder development set
_TRUSTED = 0.75
_pdfium = threading.Lock()  # it is not safe for threads


class Verdict(NamedTuple):
    answer: Answer
    agrees: bool


class _Trial(NamedTuple):
    distance: Distance
    font: str
    answer: Answer

    @property
    def score(self) -> float:
        """The answer's log-probability. Without that among twins, noise would choose between `x` and `\\mathit{x}`."""
        return sum(self.answer.scores) + self.answer.twin_score

    @property
    def agrees(self) -> bool:
        """No stretch stands out. A noisy picture hides a wrong symbol, so the model must then be surer."""
        _, worst, usual = self.distance
        doubt = -sum(self.answer.scores)
        if self.answer.trust < _TRUSTED:  # what the edge cuts cannot be compared, and may be the formula's
            return False
        return usual < _OTHER_FONT and worst / (usual + 0.002) + 30 * usual + (0.8 + 150 * usual) * doubt < 4.2


def verify(recognizer: Recognizer, readings: Sequence[Reading]) -> list[Verdict]:
    """Keep, for each reading, the candidate that looks most like its picture, and say whether it agrees."""
    targets = [Target(reading.crop.original, reading.scaled.em) for reading in readings]
    firsts = [_Trial(FAR, FONTS[0], reading.answer) for reading in readings]
    for font in FONTS:
        unsettled = [(i, first.answer) for i, first in enumerate(firsts) if first.distance.usual > _CLOSE_FONT]
        for index, trial in _tried(unsettled, font, targets):
            firsts[index] = min(firsts[index], trial, key=lambda trial: trial.distance.usual)
    trials = [[first] for first in firsts]
    for font in FONTS:
        doubted = [i for i, first in enumerate(firsts) if first.font == font and not first.agrees]
        alternatives = [
            (index, alternative)
            for index in doubted
            for alternative in recognizer.alternatives(readings[index], _CANDIDATES)
            if not _is_bolder(alternative, firsts[index].answer)
        ]
        for index, trial in _tried(alternatives, font, targets):
            trials[index].append(trial)
    return [_verdict(own) for own in trials]


def _is_bolder(candidate: Answer, answer: Answer) -> bool:
    """Other rasterisers draw small italic letters darker than ours, so that bold ones would often fit them better."""
    return candidate.latex.count(r"\boldsymbol") > answer.latex.count(r"\boldsymbol")


def _verdict(trials: Sequence[_Trial]) -> Verdict:
    """Choose among trials. The first is the model's own answer, which stands if the picture's font is none of ours."""
    best, noise = trials[0], min(trial.distance.usual for trial in trials)
    if noise < _OTHER_FONT:
        best = min(trials, key=lambda trial: trial.distance.total - _PRIOR * noise * trial.score)
    if best.agrees:
        return Verdict(best.answer._replace(calibrated=max(best.answer.confidence, _SURE), trust=1.0), True)
    return Verdict(best.answer, False)


def _as_printed(answer: Answer) -> str:
    if not (number := answer.number):
        return answer.latex
    text = rf"\text{{({number.text})}}"
    return rf"{text}\quad {answer.latex}" if number.is_left else rf"{answer.latex}\quad{text}"


def _tried(candidates: Sequence[tuple[int, Answer]], font: str, targets: Sequence[Target]) -> list[tuple[int, _Trial]]:
    """Typeset candidates and measure their distances. Each comes with the index of its picture."""
    result, trials = typeset([_as_printed(answer) for _, answer in candidates], font=font), []
    with _pdfium:
        for place, page in small_pages(result):
            index, answer = candidates[place]
            pixels = rasterise(page, _DPI * 12 / TEX[font].points)
            distance = targets[index].distance(pixels[bounds(pixels < 255)], _DPI / 6)
            trials.append((index, _Trial(distance, font, answer)))
    return trials
