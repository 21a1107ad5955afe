"""REINFORCE for hard attention. The action is the coarse cell z′_t; the reward is the right token's log-likelihood.

Where the paper and its authors' code disagree, this follows the code: the discount counts from step t, not
from the formula's start, and the baseline moves slowly.
"""

import torch
from torch import Tensor

_BASELINE_RATE = 0.01


def returns(rewards: Tensor, discount: float) -> Tensor:
    """r̃_t = Σ_{s≥t} γ^(s−t) r_s, for batch × steps."""
    total, found = rewards[:, 0] * 0, []
    for reward in reversed(rewards.unbind(1)):
        total = reward + discount * total
        found.append(total)
    return torch.stack(found[::-1], 1)


def reinforce(choices: Tensor, rewards: Tensor, real: Tensor, baseline: Tensor, discount: float) -> Tensor:
    """Return a loss whose gradient is −Σ (r̃_t − b_t) ∂ log p(z′_t), and move b_t towards the batch's mean r̃_t."""
    discounted, b = returns(rewards * real, discount), baseline[: real.size(1)]
    advantage = (discounted - b) * real
    b += _BASELINE_RATE * advantage.sum(0) / real.sum(0).clamp(min=1)
    return -(advantage * choices).sum()
