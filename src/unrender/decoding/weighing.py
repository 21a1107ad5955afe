"""Choose among answers that fit a picture about equally, by how usual each is, and by a second decoder."""

import math
from collections.abc import Sequence

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.runtime.backend import Backend, Encoded

# Chosen on held-out writers and photographs.
_JUDGES_SHARE = 0.35  # of what is seen in the picture
_WEIGHT = 0.3  # of the prior against the network, which has learnt some of the same
_TYPICAL = -2.0  # a token's log-probability; measured from it, a shorter answer has no advantage
_RAREST = -8.0  # the least that one token counts as, so that a rare symbol can still be read


def likeliest(backend: Backend, encoded: Encoded, answers: Sequence[Answer]) -> Answer:
    """Share out the answers' probability anew, and return the one that gets the most, with scores to match."""
    distinct = list({answer.inked: answer for answer in reversed(answers)}.values())
    if len(distinct) == 1:
        return answers[0]
    weights = seen = np.array([sum(answer.scores) for answer in distinct])
    if backend.capabilities.has_judge:
        weights = seen + _JUDGES_SHARE * (backend.judge_scores(encoded, [answer.tokens for answer in distinct]) - seen)
    if backend.capabilities.has_prior:
        priors = backend.prior_scores([answer.inked for answer in distinct])
        weights = weights + _WEIGHT * np.array([(own.clip(_RAREST) - _TYPICAL).sum() for own in priors])
    best = int(weights.argmax())
    doubt = min(np.logaddexp.reduce(seen), 0) + weights[best] - np.logaddexp.reduce(weights)
    factor = float(doubt / min(seen[best], -math.ulp(1)))
    return distinct[best]._replace(scores=[factor * score for score in distinct[best].scores])
