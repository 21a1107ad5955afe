"""The judge is a second decoder, which follows an answer from its end. Its slips are seldom the first one's."""

import torch
from torch import Tensor

from unrender.nn.grid import Grid


def mirrored(grid: Grid) -> Grid:
    """Count the columns from the right, so that the judge's attention moves as the decoder's does."""
    rows, columns = grid.places.unbind(-1)
    return grid._replace(places=torch.stack([rows, (columns * grid.valid).amax(1, keepdim=True) - columns], -1))


def backwards(is_real: Tensor) -> Tensor:
    """For each step of each formula, the one that the judge takes there. The end and the padding stay last."""
    lengths, steps = is_real.sum(1, keepdim=True) - 1, torch.arange(is_real.size(1), device=is_real.device)
    return torch.where(steps < lengths, lengths - 1 - steps, steps)
