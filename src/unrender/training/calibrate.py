"""Fit a model's confidence to how often its answers on development pictures are Exact."""

import contextlib
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unrender.confidence import signs
from unrender.engine import Engine
from unrender.errors import UnrenderError
from unrender.files import write_atomically
from unrender.model import verified_description
from unrender.render.exact import exact, layouts
from unrender.training.dataset import Formula
from unrender.training.pictures import Painter
from unrender.training.recipe import DataConfig

_LOTS = 30
_PRIOR = np.array([0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0])  # the network's own probability, nearly
_Floats = NDArray[np.float64]


def calibrate(folder: Path, development: Sequence[Formula], config: DataConfig) -> None:
    """The pictures are made as in training, in the recipe's fonts."""
    engine, labels, answers, evidence = Engine(folder), [], [], []
    for formula, pixels in _pictures(development, config, engine.model.grammar.vocabulary):
        with contextlib.suppress(UnrenderError):
            reading = engine.read(pixels)
            labels.append(formula.source)
            answers.append(reading.answer.latex)
            evidence.append(signs(reading.answer, reading.second_opinion))
    pairs = list(zip(layouts(labels), layouts(answers), strict=True))
    if known := [index for index, (gold, _) in enumerate(pairs) if gold]:
        right = np.array([bool(gold and own and exact(gold, own)) for gold, own in pairs], np.float64)
        weights = fit(np.array(evidence)[known], right[known]).round(4).tolist()
        description = verified_description(folder) | {"calibration": weights}
        write_atomically(folder / "model.json", json.dumps(description, indent=1) + "\n")


def fit(evidence: _Floats, right: _Floats) -> _Floats:
    """Logistic regression by Newton's method. With few pictures, the weights stay near the prior."""

    def loss(weights: _Floats) -> float:
        odds = evidence @ weights
        return float((np.logaddexp(0, odds) - right * odds).sum() + np.square(weights - _PRIOR).sum() / 2)

    weights = _PRIOR
    for _ in range(30):
        p = (1 + np.tanh(evidence @ weights / 2)) / 2
        curvature = (evidence.T * p * (1 - p)) @ evidence + np.eye(len(weights))
        step = np.linalg.solve(curvature, evidence.T @ (p - right) + weights - _PRIOR)
        weights = min((weights - step / 2**halvings for halvings in range(8)), key=loss)
    return weights


def _pictures(
    development: Sequence[Formula], config: DataConfig, vocabulary: Sequence[str]
) -> Iterator[tuple[Formula, NDArray[np.floating]]]:
    rng, painter = random.Random(0), Painter(config, vocabulary)
    chosen = rng.sample(development, min(len(development), config.calibration_formulas))
    for lot, font in enumerate(rng.choices(list(config.fonts), list(config.fonts.values()), k=_LOTS)):
        for formula, picture in painter.pictures(chosen[lot::_LOTS], font, rng):
            yield formula, 1 - np.pad(picture.ink, 4)
