"""The shipped model's attention."""

import torch
from torch import Tensor, nn

from unrender.nn.attention.base import Attend, Attention, AttentionOutput, Tensors, padding_bias
from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul
from unrender.nn.grid import Grid, frequencies, phases, rotate


class Tracking(Attention):
    """Bilinear attention that keeps its place.

    Each key is rotated by its cell's place, and the query by the place of the last glyph written, so a score
    depends on where a cell lies from there. Cells already read count against it. The context also holds the
    step from the last glyph, which is what tells a superscript from a subscript.
    """

    frequencies: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.width, self.key_width = config.width, config.key
        self.key_scale = 3 * config.key**-0.5
        self.context_width = config.width + config.key + 1
        self.query = nn.Linear(config.hidden, config.key + 1, bias=False)
        self.key = nn.Linear(config.width, config.key)
        self.query_bias = nn.Parameter(torch.cat([torch.zeros(config.key), torch.tensor([-1.0])]))
        self.register_buffer("frequencies", frequencies(config.key // 2), persistent=False)

    def precompute(self, grid: Grid) -> Tensors:
        phase = phases(grid.places, self.frequencies)
        keys = rotate(self.key(grid.cells), phase) * self.key_scale
        return keys.transpose(1, 2), torch.cat([grid.cells, phase], -1), padding_bias(grid)

    def start(self, grid: Grid) -> Tensors:
        corner, unread = phases(grid.places[:, 0] * 0, self.frequencies), grid.valid.float() * 0
        return corner, unread, corner, unread

    def step_fn(self, memory: Tensors) -> Attend:
        keys, values, bias = memory
        project, score, average = (
            DeferredGradMatmul(self.query.weight.T),
            DeferredGradMatmul(keys),
            DeferredGradMatmul(values),
        )

        def attend(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> AttentionOutput:
            place, coverage, last_seen, last_weights = state
            place = place + wrote_glyph * (last_seen - place)
            coverage = coverage + wrote_glyph * last_weights
            query, coverage_weight = (project(h) + self.query_bias).split([self.key_width, 1], -1)
            weights = (score(rotate(query, place)[:, None])[:, 0] + coverage_weight * coverage + bias).softmax(-1)
            content, seen = average(weights[:, None])[:, 0].split([self.width, self.key_width], -1)
            read_before = (weights * coverage).sum(-1, keepdim=True)
            context = torch.cat([content, rotate(seen, place, backwards=True), read_before], -1)
            return AttentionOutput(context, weights, (place, coverage, seen, weights))

        return attend
