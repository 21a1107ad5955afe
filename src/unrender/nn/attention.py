"""Attention: from the decoder's state h_t to p(z_t) over the cells, and the context c_t.

A kind has three parts. `remember` turns a grid into tensors, once for each picture; `start` gives its own
state, if it keeps one; `reader` returns the function that is called at every step. In reading, the memory
is of one picture while h_t has a row for each beam.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid, frequencies, phases, rotate
from unrender.nn.shared import Shared

Tensors = tuple[Tensor, ...]


class Glance(NamedTuple):
    context: Tensor  # batch × context_width
    weights: Tensor  # batch × cells
    state: Tensors


# h_t, the attention's state, and 1 where the last token written has a glyph, else 0.
Read = Callable[[Tensor, Tensors, Tensor], Glance]


class Attention(nn.Module, ABC):
    context_width: int

    @abstractmethod
    def remember(self, grid: Grid) -> Tensors: ...

    @abstractmethod
    def reader(self, memory: Tensors) -> Read: ...

    def start(self, grid: Grid) -> Tensors:
        return ()


def _padding_bias(grid: Grid) -> Tensor:
    return (grid.valid.float() - 1) * 1e4


class StandardAttention(Attention):
    """The paper's: p(z_t) = softmax(a(h_t, V)) over all cells, and c_t = Σ p(z_t) V."""

    @abstractmethod
    def scorer(self, keys: Tensor) -> Callable[[Tensor], Tensor]: ...

    def reader(self, memory: Tensors) -> Read:
        keys, cells, bias = memory
        score, average = self.scorer(keys), Shared(cells)

        def read(h: Tensor, state: Tensors, _: Tensor) -> Glance:
            weights = (score(h) + bias).softmax(-1)
            return Glance(average(weights[:, None])[:, 0], weights, state)

        return read


class Additive(StandardAttention):
    """a = βᵀ tanh(W₁h_t + W₂V), as the paper writes it."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.context_width = config.width
        self.w1 = nn.Linear(config.hidden, config.key, bias=False)
        self.w2 = nn.Linear(config.width, config.key, bias=False)
        self.beta = nn.Linear(config.key, 1, bias=False)

    def remember(self, grid: Grid) -> Tensors:
        return self.w2(grid.cells), grid.cells, _padding_bias(grid)

    def scorer(self, keys: Tensor) -> Callable[[Tensor], Tensor]:
        w1 = Shared(self.w1.weight.T)
        return lambda h: self.beta(torch.tanh(w1(h)[:, None] + keys))[..., 0]


class Bilinear(StandardAttention):
    """a = h_tᵀ W V, as the authors' code has it."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.context_width = config.width
        self.w = nn.Linear(config.width, config.hidden, bias=False)

    def remember(self, grid: Grid) -> Tensors:
        return self.w(grid.cells).transpose(1, 2), grid.cells, _padding_bias(grid)

    def scorer(self, keys: Tensor) -> Callable[[Tensor], Tensor]:
        product = Shared(keys)
        return lambda h: product(h[:, None])[:, 0]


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
        self.context_width = config.width + config.key + 1
        self.query = nn.Linear(config.hidden, config.key + 1, bias=False)
        self.key = nn.Linear(config.width, config.key)
        self.query_bias = nn.Parameter(torch.cat([torch.zeros(config.key), torch.tensor([-1.0])]))
        self.register_buffer("frequencies", frequencies(config.key // 2), persistent=False)

    def remember(self, grid: Grid) -> Tensors:
        phase = phases(grid.places, self.frequencies)
        keys = rotate(self.key(grid.cells), phase) * (3 * self.key_width**-0.5)
        return keys.transpose(1, 2), torch.cat([grid.cells, phase], -1), _padding_bias(grid)

    def start(self, grid: Grid) -> Tensors:
        corner, unread = phases(grid.places[:, 0] * 0, self.frequencies), grid.valid.float() * 0
        return corner, unread, corner, unread

    def reader(self, memory: Tensors) -> Read:
        keys, values, bias = memory
        project, score, average = Shared(self.query.weight.T), Shared(keys), Shared(values)

        def read(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> Glance:
            place, coverage, last_seen, last_weights = state
            place = place + wrote_glyph * (last_seen - place)
            coverage = coverage + wrote_glyph * last_weights
            query, aversion = (project(h) + self.query_bias).split([self.key_width, 1], -1)
            weights = (score(rotate(query, place)[:, None])[:, 0] + aversion * coverage + bias).softmax(-1)
            content, seen = average(weights[:, None])[:, 0].split([self.width, self.key_width], -1)
            read_before = (weights * coverage).sum(-1, keepdim=True)
            context = torch.cat([content, rotate(seen, place, backwards=True), read_before], -1)
            return Glance(context, weights, (place, coverage, seen, weights))

        return read


KINDS: dict[str, Callable[[NetworkConfig], Attention]] = {
    "additive": Additive,
    "bilinear": Bilinear,
    "tracking": Tracking,
}
