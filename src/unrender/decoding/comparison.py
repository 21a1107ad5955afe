"""Choose between two greedy readings of one formula, each from its own view of the picture.

An answer's probability is mostly spent on what both agree on. What counts is how firmly each rejects the other's
token where they differ, and the searches have scored that already.
"""

from difflib import SequenceMatcher

from unrender.decoding.greedy import GreedyTrace
from unrender.decoding.hypothesis import END_ID
from unrender.latex.tokens import is_spacing

_FIRMEST = 6.0  # log-odds; a view that is surer than this is right no more often


def is_preferred(one: GreedyTrace, other: GreedyTrace) -> bool:
    """Whether the first reading is the better by its own probability and the other view's objections together."""
    return sum(one.answer.scores) - _objection(other, one) > sum(other.answer.scores) - _objection(one, other)


def _objection(judge: GreedyTrace, rival: GreedyTrace) -> float:
    """Add up the log-odds by which a search preferred its own token, at each place where a rival begins to differ."""
    (steps, own), (_, theirs) = _inked(judge), _inked(rival)
    total = 0.0
    for change, place, _, rivals_place, _ in SequenceMatcher(None, own, theirs, autojunk=False).get_opcodes():
        if change != "equal" and place < len(own) and rivals_place < len(theirs):
            scores = judge.scores[steps[place]]
            total += min(max(float(scores[own[place]] - scores[theirs[rivals_place]]), 0.0), _FIRMEST)
    return total


def _inked(trace: GreedyTrace) -> tuple[list[int], list[int]]:
    """List the steps that wrote no space or alignment, with the last, and their tokens."""
    steps = [step for step, name in enumerate(trace.answer.tokens) if not is_spacing(name)]
    return [*steps, len(trace.tokens)], [*(trace.tokens[step] for step in steps), END_ID]
