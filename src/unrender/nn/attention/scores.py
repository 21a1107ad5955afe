"""The score a(h_t, V) of a cell. `keys_of` is the half of it that does not depend on h_t."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul

Scorer = Callable[[Tensor], Tensor]  # batch × hidden → batch × cells


class Additive(nn.Module):
    """a = βᵀ tanh(W₁h_t + W₂V), as the paper writes it."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.w1 = nn.Linear(config.hidden, config.key, bias=False)
        self.keys = nn.Linear(config.width, config.key, bias=False)
        self.beta = nn.Linear(config.key, 1, bias=False)

    def keys_of(self, cells: Tensor) -> Tensor:
        return self.keys(cells)

    def scorer(self, keys: Tensor) -> Scorer:
        w1 = DeferredGradMatmul(self.w1.weight.T)
        return lambda h: self.beta(torch.tanh(w1(h)[:, None] + keys))[..., 0]


class Bilinear(nn.Module):
    """a = h_tᵀ W V, as the authors' code has it."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.keys = nn.Linear(config.width, config.hidden, bias=False)

    def keys_of(self, cells: Tensor) -> Tensor:
        """Return the cells as they are.

        W goes with h_t, so that scoring and averaging read the same memory while it is in the cache.
        """
        return cells

    def scorer(self, keys: Tensor) -> Scorer:
        query = DeferredGradMatmul(self.keys.weight)
        if not keys.requires_grad:  # reading: transposing all keys at every step would cost more than scoring them
            return lambda h: (keys @ query(h)[..., None])[..., 0]
        product = DeferredGradMatmul(keys.transpose(1, 2))
        return lambda h: product(query(h)[:, None])[:, 0]


def score_of(config: NetworkConfig) -> Additive | Bilinear:
    """Build the score that the configuration names."""
    return Additive(config) if config.score == "additive" else Bilinear(config)
