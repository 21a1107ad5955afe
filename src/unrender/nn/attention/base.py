"""What every kind of attention offers the decoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn

from unrender.nn.grid import Grid

Tensors = tuple[Tensor, ...]


class AttentionOutput(NamedTuple):
    context: Tensor  # batch × context_width
    weights: Tensor  # batch × cells; from `sparse_step_fn`, a row for each of `opened`
    state: Tensors = ()
    opened: Tensor | None = None  # the coarse cells that `sparse_step_fn` opened
    choice: Tensor | None = None  # log p(z′_t) of the coarse cell that hard attention sampled


# h_t, the attention's state, and 1 where the last token written has a glyph, else 0.
Attend = Callable[[Tensor, Tensors, Tensor], AttentionOutput]


class Attention(nn.Module, ABC):
    """Scores the cells at each step of the decoder, and averages them into the context."""

    context_width: int

    @abstractmethod
    def precompute(self, grid: Grid) -> Tensors:
        """Compute the memory: whatever stays the same at every step for one picture."""

    @abstractmethod
    def step_fn(self, memory: Tensors) -> Attend:
        """Return the function to call at every step, for a batch of pictures or for the beams of one."""

    def sparse_step_fn(self, memory: Tensors) -> Attend:
        """Return such a function for the beams of one picture, which touches only the cells that it must."""
        return self.step_fn(memory)

    def start(self, grid: Grid) -> Tensors:
        """Return the attention's own state before the first token."""
        return ()


def padding_bias(grid: Grid) -> Tensor:
    """Return what to add to the scores so that padding gets no weight."""
    return (grid.valid.float() - 1) * 1e4
