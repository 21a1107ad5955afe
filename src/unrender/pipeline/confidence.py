"""From the network's own probability to the probability that an answer is Exact, by logistic regression."""

import math
from collections.abc import Sequence

from unrender.decoding.hypothesis import Answer

LOW = 0.5  # an answer below this is more likely wrong than right


def features(answer: Answer, second_opinion: Answer | None) -> list[float]:
    """List what speaks for and against an answer. `second_opinion` comes from the same crop at another size."""
    doubt, agrees = sum(answer.scores), second_opinion and second_opinion.inked == answer.inked
    return [
        1.0,
        doubt,
        -math.log(1.01 - math.exp(doubt)),
        math.log(len(answer.scores)),
        float(agrees is True),
        float(agrees is False),
        math.log1p(len(answer.unread)),
    ]


def calibrated(answer: Answer, values: Sequence[float], weights: Sequence[float] | None) -> Answer:
    """Set an answer's confidence from the values of its features. Without weights it keeps the network's own."""
    if weights is None:
        return answer
    odds = sum(weight * value for weight, value in zip(weights, values, strict=True))
    return answer._replace(calibrated=(1 + math.tanh(odds / 2)) / 2)
