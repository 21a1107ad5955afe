"""The paper's standard attention: p(z_t) = softmax(a(h_t, V)) over all cells, and c_t = Σ p(z_t) V."""

from torch import Tensor

from unrender.nn.attention.base import Attention, Glance, Read, Tensors, padding_bias
from unrender.nn.attention.scores import score_of
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.nn.shared import Shared, as_multiplied


class Standard(Attention):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.context_width = config.width
        self.score = score_of(config)

    def remember(self, grid: Grid) -> Tensors:
        cells = as_multiplied(grid.cells)
        return self.score.keys_of(cells), cells, padding_bias(grid)

    def reader(self, memory: Tensors) -> Read:
        keys, cells, bias = memory
        score, average = self.score.against(keys), Shared(cells)

        def read(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> Glance:
            weights = (score(h) + bias).softmax(-1)
            return Glance(average(weights[:, None])[:, 0], weights)

        return read
