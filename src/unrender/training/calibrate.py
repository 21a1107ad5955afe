"""Fit a model's confidence to how often its answers on development pictures are Exact."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.data.formula import Formula
from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.inputs.image import Picture
from unrender.metrics.exact import exact, layouts
from unrender.pipeline.confidence import features
from unrender.reader import load_recognizer
from unrender.runtime.manifest import N_FEATURES, verified_description
from unrender.synthesis.config import DataConfig
from unrender.synthesis.render_samples import SampleRenderer
from unrender.util.files import write_atomically

_PRIOR = (0.0, 1.0, 1.0) + (0.0,) * (N_FEATURES - 3)  # the network's own probability, nearly
_Floats = NDArray[np.float64]


class Trial(NamedTuple):
    """The features of one answer's confidence, and whether the answer was right."""

    evidence: list[float] | None  # None if there was no answer
    is_right: bool


def run_trials(folder: Path, pictures: Iterable[tuple[Formula, Picture]]) -> list[Trial]:
    """Read each picture and judge its answer.

    An answer is right if it is Exact, or has the label's own tokens, which TeX may not know.
    """
    recognizer, formulas, readings = load_recognizer(folder), [], list[tuple[Answer, list[float]] | None]()
    for formula, picture in pictures:
        formulas.append(formula)
        try:
            reading = recognizer.read(picture)
            readings.append((reading.answer, features(reading.answer, reading.second_opinion)))
        except UnrenderError:
            readings.append(None)
    golds = layouts([formula.source for formula in formulas])
    owns = layouts([found[0].latex if found else "" for found in readings])
    trials = []
    for formula, found, gold, own in zip(formulas, readings, golds, owns, strict=True):
        is_right = found is not None and (found[0].inked == formula.inked or bool(gold and own and exact(gold, own)))
        trials.append(Trial(found[1] if found else None, is_right))
    return trials


def calibrate(folder: Path, trials: Sequence[Trial], prior: Sequence[float] | None = None) -> None:
    """Fit the confidence to the trials, and write it into the model's manifest.

    `prior` is the calibration of the model that this one was tuned from.
    """
    if answered := [trial for trial in trials if trial.evidence]:
        evidence, right = (np.array(column, np.float64) for column in zip(*answered, strict=True))
        weights = fit(evidence, right, np.array(prior or _PRIOR)).round(4).tolist()
        description = verified_description(folder) | {"calibration": weights}
        write_atomically(folder / "model.json", json.dumps(description, indent=1) + "\n")


def fit(evidence: _Floats, right: _Floats, prior: _Floats) -> _Floats:
    """Logistic regression by Newton's method. With few pictures, the weights stay near the prior."""

    def loss(weights: _Floats) -> float:
        odds = evidence @ weights
        return float((np.logaddexp(0, odds) - right * odds).sum() + np.square(weights - prior).sum() / 2)

    weights = prior
    for _ in range(30):
        p = (1 + np.tanh(evidence @ weights / 2)) / 2
        curvature = (evidence.T * p * (1 - p)) @ evidence + np.eye(len(weights))
        step = np.linalg.solve(curvature, evidence.T @ (p - right) + weights - prior)
        weights = min((weights - step / 2**halvings for halvings in range(8)), key=loss)
    return weights


def development_pictures(
    development: Sequence[Formula], config: DataConfig, vocabulary: Sequence[str]
) -> Iterator[tuple[Formula, Picture]]:
    """Yield each formula's own picture, or one made as in training. Each of the recipe's fonts gets its share."""
    rng, renderer = random.Random(0), SampleRenderer(config, vocabulary, development)
    chosen = rng.sample(development, min(len(development), config.calibration_formulas))
    yield from ((formula, formula.picture) for formula in chosen if formula.picture)
    unseen = [formula for formula in chosen if not formula.picture]
    shares = list(accumulate(config.fonts.values(), initial=0.0))
    bounds = [round(len(unseen) * share / shares[-1]) for share in shares]
    for font, (start, end) in zip(config.fonts, pairwise(bounds), strict=True):
        for formula, picture in renderer.pictures(unseen[start:end], font, rng):
            yield formula, 1 - np.pad(picture.ink, 4)
