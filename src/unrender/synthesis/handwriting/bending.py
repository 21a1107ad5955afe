"""Bend strokes, so that no symbol and no line is ever written twice alike. Lengths are in heights of a digit."""

import math
import random
from collections.abc import Sequence

import numpy as np

from unrender.inputs.strokes import Stroke

_NOISE = np.random.default_rng(0).normal(size=(1 << 16, 2))  # starting a generator would take as long as the bending


def bent_symbol(points: Stroke, lengths: Sequence[int], extent: Stroke, rng: random.Random) -> Stroke:
    """Turn, slant and ripple one symbol's points. Its strokes, of these `lengths`, also slip against each other."""
    strength, first = rng.uniform(0.3, 1.3), rng.randrange(len(_NOISE) - 7 - len(lengths))
    (turn, slant), noise = _NOISE[first].tolist(), _NOISE[first + 1 : first + 7 + len(lengths)]
    turn, slant, phases = 0.06 * strength * turn, 0.08 * strength * slant, [rng.uniform(0, math.tau) for _ in range(3)]
    ripple = np.sin(points @ (noise[:3].T * (3.5 / max(extent))) + phases) @ noise[3:6]
    slips = 0.7 * noise[6:].repeat(lengths, 0)
    return points @ ((1, turn), (slant - turn, 1)) + (ripple + slips) * (0.035 * strength * np.minimum(extent + 0.1, 1))


def bent_line(points: Stroke, rng: random.Random) -> Stroke:
    """Let a whole formula wander off its line, and grow or shrink as it goes."""
    middle = (np.nanmin(points, axis=0) + np.nanmax(points, axis=0)) / 2
    x, y = (points - middle).T
    growth = rng.gauss(0, 0.12) / max(float(np.nanmax(x)), 4)
    wander = rng.gauss(0, 0.12) * np.sin(x * rng.uniform(0.2, 0.7) + rng.uniform(0, math.tau))
    turn = rng.gauss(0, 0.07 if rng.random() < 0.15 else 0.025)
    warp = np.array([[math.exp(rng.gauss(0, 0.14)), turn], [rng.gauss(0, 0.15) - turn, 1]])
    return np.c_[x * (1 + growth * x / 2), y * (1 + growth * x) + wander] @ warp
