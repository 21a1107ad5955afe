"""Pad the decoder's batches to a few shapes, so that a GPU can replay its loop over tokens as one CUDA graph for each.

A step is some sixty small kernels, which take longer to start than to run.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from unrender.nn.decoder import Decoder, Steps
from unrender.nn.grid import Grid

Loop = Callable[[Grid, Tensor, Tensor], Steps]  # as `Decoder.forward`
_Run = Callable[..., tuple[Tensor, ...]]
_SHORTEST, _RATIO = 16, 1.5  # of a side, and between one and the next
_AFTER_THE_LOOP = ("readout.", "w_out.")


def loop_of(decoder: Decoder, has_fixed_shapes: bool) -> Loop:
    """Either gives the same steps and gradients. The grid must have no coarse one."""
    return _FixedShapes(decoder) if has_fixed_shapes else decoder.forward


def rounded_up(side: int) -> int:
    return math.ceil(_SHORTEST * _RATIO ** max(math.ceil(math.log(side / _SHORTEST, _RATIO)), 0))


class _FixedShapes:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._weights = {name: own for name, own in decoder.named_parameters() if not name.startswith(_AFTER_THE_LOOP)}
        self._runs: dict[tuple[int, ...], _Run] = {}

    def __call__(self, grid: Grid, tokens: Tensor, openers: Tensor) -> Steps:
        (batch, steps), cells = tokens.shape, grid.valid.size(1)
        shape = batches, length, most = tuple(map(rounded_up, (batch, steps, cells)))
        inputs = [_padded(part, batches, most) for part in (grid.cells, grid.valid, grid.places)]
        inputs += [*(_padded(part, batches, length) for part in (tokens, openers)), *self._weights.values()]
        if shape not in self._runs:
            self._runs[shape] = self._captured(inputs) if tokens.is_cuda else self._run
        outputs, contexts, weights = (part[:batch, :steps] for part in self._runs[shape](*inputs))
        return Steps(outputs, contexts, weights[..., :cells], None)

    def _run(self, cells: Tensor, valid: Tensor, places: Tensor, *others: Tensor) -> tuple[Tensor, ...]:
        """The weights are inputs too, since a graph knows nothing else."""
        tokens, openers, *values = others
        weights, grid = dict(zip(self._weights, values, strict=True)), Grid(cells, valid, places, cells)
        return tuple(torch.func.functional_call(self._decoder, weights, (grid, tokens, openers))[:3])

    def _captured(self, inputs: list[Tensor]) -> _Run:
        cells, valid, places, tokens, openers, *weights = (part.detach().clone() for part in inputs)
        example = cells.requires_grad_(), valid, places, tokens, openers, *(own.requires_grad_() for own in weights)
        # A cast that autocast had kept would be missing from the graph.
        precision = torch.autocast("cuda", torch.bfloat16, torch.is_autocast_enabled("cuda"), cache_enabled=False)
        with precision, torch.enable_grad():
            return cast(_Run, torch.cuda.make_graphed_callables(self._run, example, 1, pool=self._pool))

    @cached_property
    def _pool(self) -> torch.cuda._POOL_HANDLE:
        """The graphs share their memory, since one batch is done with before the next begins."""
        return torch.cuda.graph_pool_handle()


def _padded(values: Tensor, first: int, second: int) -> Tensor:
    """Lengthen the first two dimensions with zeros."""
    ends = 0, second - values.size(1), 0, first - values.size(0)
    return functional.pad(values, (0, 0) * (values.dim() - 2) + ends)
