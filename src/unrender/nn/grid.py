"""The grid V that an encoder makes of a picture, and the phases that tell its cells' places."""

from typing import NamedTuple

import torch
from torch import Tensor


class Grid(NamedTuple):
    """The encoder's output for a batch: a list of cells for each picture."""

    cells: Tensor  # batch × cells × width
    valid: Tensor  # batch × cells; False for padding
    places: Tensor  # batch × cells × 2: row and column
    local: Tensor  # like `cells`, but from the CNN alone: what the side losses read
    coarse: "Grid | None" = None  # V′. With it, `cells` lists the fine cells of one coarse cell after another


def frequencies(pairs: int) -> Tensor:
    """Return radians per row and per column, as 2 × pairs. A quarter of the pairs do not turn, to match content."""
    vertical = pairs * 3 // 10
    horizontal = pairs - vertical - pairs // 4
    table = torch.zeros(2, pairs)
    table[0, :vertical] = 2.0 * torch.logspace(0, -1.7, vertical)
    table[1, vertical : vertical + horizontal] = 2.0 * torch.logspace(0, -2.4, horizontal)
    return table


def phases(places: Tensor, table: Tensor) -> Tensor:
    """e^(iωp) for each place p: all real parts, then all imaginary parts."""
    places = places.float()
    angles = places[..., :1] * table[0] + places[..., 1:] * table[1]  # no matrix product: autocast would round it
    return torch.cat([angles.cos(), angles.sin()], -1)


def rotate(vectors: Tensor, phase: Tensor, backwards: bool = False) -> Tensor:
    """Multiply as complex numbers by `phase` or by its conjugate, as rotary position embeddings do."""
    halves = [int(phase.size(-1)) // 2] * 2  # as constants, they export to one operation
    (a, b), (cos, sin) = vectors.split(halves, -1), phase.split(halves, -1)
    if backwards:
        return torch.cat([a * cos + b * sin, b * cos - a * sin], -1)
    return torch.cat([a * cos - b * sin, a * sin + b * cos], -1)
