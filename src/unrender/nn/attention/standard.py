"""The paper's standard attention: p(z_t) = softmax(a(h_t, V)) over all cells, and c_t = Σ p(z_t) V."""

from torch import Tensor

from unrender.nn.attention.base import Attend, Attention, AttentionOutput, Tensors, padding_bias
from unrender.nn.attention.scores import score_of
from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul, to_autocast_dtype
from unrender.nn.grid import Grid


class Standard(Attention):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.context_width = config.width
        self.score = score_of(config)

    def precompute(self, grid: Grid) -> Tensors:
        cells = to_autocast_dtype(grid.cells)
        return self.score.keys_of(cells), cells, padding_bias(grid)

    def step_fn(self, memory: Tensors) -> Attend:
        keys, cells, bias = memory
        score, average = self.score.scorer(keys), DeferredGradMatmul(cells)

        def attend(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> AttentionOutput:
            weights = (score(h) + bias).softmax(-1)
            return AttentionOutput(average(weights[:, None])[:, 0], weights)

        return attend
