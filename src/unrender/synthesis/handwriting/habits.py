"""How one imagined writer spaces and sizes symbols. Lengths are in heights of a digit."""

import random
from typing import NamedTuple


class Habits(NamedTuple):
    gap: float  # between symbols
    around_relations: float  # times that
    wobble: float  # of the baseline
    script_scale: float
    drop: float  # of a subscript
    width: float = 1.0  # of the symbols, against those in the bank
    room: float = 1.0  # for all other gaps: between rows, beside a fraction's bar, after a brace
    joins: float = 0.0  # the share of neighbouring letters and digits between which the pen is not lifted
    is_cramped: bool = False


def on_tablet(rng: random.Random) -> Habits:
    """Draw habits that are spread as in CROHME's training files. Many writers barely lower a subscript."""
    gap, wobble = rng.uniform(0.12, 0.58), rng.uniform(0.03, 0.1)
    scale = min(max(0.57 * rng.lognormvariate(0, 0.22), 0.45), 0.9)
    drop = min(max(0.27 * rng.lognormvariate(0, 0.55), 0.7 * (scale - 0.55)), 0.8)
    return Habits(gap, 1.7 * rng.lognormvariate(0, 0.4), wobble, scale, drop)


def on_paper(rng: random.Random) -> Habits:
    """Draw a pupil's habits: narrow symbols that touch, and subscripts that are hardly smaller or lower."""
    gap, scale = rng.triangular(0.04, 0.4, 0.15), rng.uniform(0.5, 0.85)
    drop = max(rng.uniform(-0.03, 0.22), 0.6 * (scale - 0.6))
    joins = rng.uniform(0.1, 0.5) * (rng.random() < 0.25)
    width, room = rng.triangular(0.72, 1.15, 0.97), rng.uniform(0.35, 0.95)
    return Habits(gap, rng.uniform(1.1, 2), rng.uniform(0.02, 0.08), scale, drop, width, room, joins, True)
