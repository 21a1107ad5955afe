"""The score a(h_t, V) of a cell. `keys_of` is the half of it that does not depend on h_t."""

from collections.abc import Callable

from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul, to_autocast_dtype

Scorer = Callable[[Tensor], Tensor]  # batch × hidden → batch × cells


class Additive(nn.Module):
    """a = βᵀ tanh(W₁h_t + W₂V), as the paper writes it, by tanh x = 2σ(2x) − 1: a CPU's σ is four times as fast."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.w1 = nn.Linear(config.hidden, config.key, bias=False)
        self.keys = nn.Linear(config.width, config.key, bias=False)
        self.beta = nn.Linear(config.key, 1, bias=False)

    def keys_of(self, cells: Tensor) -> Tensor:
        return 2 * self.keys(cells)

    def scorer(self, keys: Tensor) -> Scorer:
        w1, beta = DeferredGradMatmul(2 * self.w1.weight.T), self.beta.weight
        slope, shift = to_autocast_dtype(2 * beta), to_autocast_dtype(-beta.sum(1))
        return lambda h: functional.linear((w1(h)[:, None] + keys).sigmoid_(), slope, shift)[..., 0]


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
