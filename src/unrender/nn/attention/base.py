"""What every kind of attention offers the decoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn

from unrender.nn.grid import Grid

Tensors = tuple[Tensor, ...]


class AttentionOutput(NamedTuple):
    context: Tensor  # batch × context_width
    weights: Tensor  # batch × cells; from a sparse reader, a row for each of `opened`
    state: Tensors = ()
    opened: Tensor | None = None  # the coarse cells that a sparse reader opened
    choice: Tensor | None = None  # log p(z′_t) of the coarse cell that hard attention sampled


# h_t, the attention's state, and 1 where the last token written has a glyph, else 0.
Read = Callable[[Tensor, Tensors, Tensor], AttentionOutput]


class Attention(nn.Module, ABC):
    context_width: int

    @abstractmethod
    def precompute(self, grid: Grid) -> Tensors:
        """The memory: whatever can be computed once for each picture."""

    @abstractmethod
    def step_fn(self, memory: Tensors) -> Read:
        """The function to call at every step, for a batch of pictures or for the beams of one."""

    def sparse_step_fn(self, memory: Tensors) -> Read:
        """The same for the beams of one picture, touching only the cells that it must."""
        return self.step_fn(memory)

    def start(self, grid: Grid) -> Tensors:
        return ()


def padding_bias(grid: Grid) -> Tensor:
    return (grid.valid.float() - 1) * 1e4
