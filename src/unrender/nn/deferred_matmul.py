"""A matrix that every step of the decoder multiplies by.

Autograd would build the matrix's whole gradient at each step and add them up, which takes longer than the
rest of the step. Here the steps only note their inputs and gradients, and one product follows the loop.
"""

from typing import Any

import torch
from torch import Tensor

_Log = list[tuple[Tensor, Tensor]]


class _DeferredGradient(torch.autograd.Function):
    """Returns a handle. Its backward runs after that of every product which took the handle."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, log: _Log) -> Tensor:
        context.log = log
        context.set_materialize_grads(False)
        return matrix.new_zeros(())

    @staticmethod
    def backward(context: Any, _: Tensor) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(parts, -2) for parts in zip(*context.log, strict=True))
        context.log.clear()
        return inputs.mT @ gradients, None


class _LoggedMatmul(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, handle: Tensor, matrix: Tensor, transposed: Tensor, log: _Log) -> Tensor:
        context.noted = rows.detach(), transposed, log
        return rows @ matrix

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, transposed, log = context.noted
        log.append((rows, gradient))
        return gradient @ transposed, None, None, None, None


def to_autocast_dtype(matrix: Tensor) -> Tensor:
    """Cast a matrix once to the precision to which autocast would bring it at every product."""
    device = matrix.device.type
    return matrix.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else matrix


class DeferredGradMatmul:
    """`DeferredGradMatmul(matrix)(rows)` is `rows @ matrix`, for one matrix or for one per picture."""

    def __init__(self, matrix: Tensor) -> None:
        self.matrix = matrix = to_autocast_dtype(matrix)
        self._log: _Log = []
        self._handle = None
        if matrix.requires_grad and torch.is_grad_enabled():
            self._handle = _DeferredGradient.apply(matrix, self._log)
            self.matrix, self._transposed = matrix.detach(), matrix.detach().mT
            if matrix.dim() == 2:  # copies of a batch's cells would no longer fit in the cache
                self.matrix, self._transposed = self.matrix.contiguous(), self._transposed.contiguous()

    def __call__(self, rows: Tensor) -> Tensor:
        if self._handle is None:
            return rows @ self.matrix
        return _LoggedMatmul.apply(rows.to(self.matrix.dtype), self._handle, self.matrix, self._transposed, self._log)
