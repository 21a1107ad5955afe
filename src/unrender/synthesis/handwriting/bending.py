"""Bend strokes, so that no symbol and no line is ever written twice alike. Lengths are in heights of a digit."""

import math
import random
from collections.abc import Sequence

import numpy as np

from unrender.inputs.strokes import Stroke


def bent_symbol(strokes: Sequence[Stroke], rng: random.Random) -> list[Stroke]:
    """Turn, slant and ripple one symbol. Its strokes also slip against each other."""
    points, noise = np.concatenate(strokes), np.random.default_rng(rng.getrandbits(32))
    extent, strength = np.ptp(points, axis=0) + 1e-6, rng.uniform(0.3, 1.3)
    points -= points.min(0) + extent / 2
    turn, slant = strength * noise.normal(0, (0.06, 0.08))
    waves, phases = noise.normal(0, 3.5 / extent.max(), (2, 3)), noise.uniform(0, math.tau, 3)
    ripple = np.sin(points @ waves + phases) @ noise.normal(0, 0.035 * strength, (3, 2))
    lengths = [len(stroke) for stroke in strokes]
    slips = noise.normal(0, 0.025 * strength, (len(strokes), 2)).repeat(lengths, 0)
    moved = points @ np.array([[1, turn], [slant - turn, 1]]) + (ripple + slips) * np.minimum(extent + 0.1, 1)
    return np.split(moved, np.cumsum(lengths[:-1]))


def bent_line(points: Stroke, rng: random.Random) -> Stroke:
    """Let a whole formula wander off its line, and grow or shrink as it goes."""
    middle = (np.nanmin(points, axis=0) + np.nanmax(points, axis=0)) / 2
    x, y = (points - middle).T
    growth = rng.gauss(0, 0.12) / max(float(np.nanmax(x)), 4)
    wander = rng.gauss(0, 0.12) * np.sin(x * rng.uniform(0.2, 0.7) + rng.uniform(0, math.tau))
    turn = rng.gauss(0, 0.07 if rng.random() < 0.15 else 0.025)
    warp = np.array([[math.exp(rng.gauss(0, 0.14)), turn], [rng.gauss(0, 0.15) - turn, 1]])
    return np.c_[x * (1 + growth * x / 2), y * (1 + growth * x) + wander] @ warp
