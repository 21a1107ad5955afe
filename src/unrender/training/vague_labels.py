"""The loss for a label that allows several classes."""

from torch import Tensor


def loss_among(scores: Tensor, is_allowed: Tensor) -> Tensor:
    """For each row of scores, the negative log of the chance of all that are allowed."""
    return scores.logsumexp(1) - scores.masked_fill(~is_allowed, -1e4).logsumexp(1)
