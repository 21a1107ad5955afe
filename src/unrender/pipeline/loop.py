"""The loop that tries fallbacks in order, and keeps the best attempt."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from unrender.errors import UnrenderError
from unrender.pipeline.attempt import Attempt, Context
from unrender.pipeline.budget import LIMIT


def is_likelier(new: Attempt, best: Attempt) -> bool:
    return new.answer is not None and (best.answer is None or new.weight > best.weight)


class Fallback(NamedTuple):
    name: str
    wanted: Callable[[Attempt], bool]  # of the best attempt so far
    run: Callable[[Context, Attempt], Iterable[Attempt]]  # given that attempt, with this fallback's name as its stage
    better: Callable[[Attempt, Attempt], bool] = is_likelier
    within: float = LIMIT  # it ends once so much of the budget is spent


def improve(context: Context, best: Attempt, fallbacks: Sequence[Fallback]) -> Attempt:
    """Run each fallback that is wanted, while the budget lasts. One that cannot be applied changes nothing."""
    for fallback in fallbacks if context.backend.capabilities.takes_fallbacks else ():
        if context.budget.spent < fallback.within and fallback.wanted(best):
            with contextlib.suppress(UnrenderError), context.budget.capped(fallback.within):
                for attempt in fallback.run(context, replace(best, stage=fallback.name)):
                    context.record(attempt)
                    if fallback.better(attempt, best):
                        best = attempt
    return best
