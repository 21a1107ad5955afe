"""A CNN that computes only where there is ink.

Most of a formula's picture is blank, and so is all of a batch's padding. Skipping both makes a cell's
features independent of the margin and of the other pictures in the batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.preprocess.ink import CELL_PX

FINE = CELL_PX // 2
PATCH = 6
INK_GAIN = 4


def _window(table: Tensor, places: Tensor, stride: int, size: int) -> Tensor:
    """For each (picture, row, column) of `places`, the size × size entries of `table` centred on it."""
    margin = (size - stride) // 2
    padded = functional.pad(table, (margin,) * 4)
    _, height, width = padded.shape
    corners = (places[:, 0] * height + places[:, 1] * stride) * width + places[:, 2] * stride
    steps = torch.arange(size, device=table.device)
    return padded.flatten()[corners[:, None] + (steps[:, None] * width + steps).flatten()]


def _numbered(inked: Tensor) -> Tensor:
    """Numbers the inked cells from 1 in reading order; 0 stands for a blank cell."""
    return inked.flatten().long().cumsum(0).view_as(inked) * inked


def _neighbours(inked: Tensor, places: Tensor, stride: int, size: int) -> Tensor:
    return _window(_numbered(inked), places, stride, size)


def gather(features: Tensor, numbers: Tensor) -> Tensor:
    """Look up the features of the numbered cells, in one more dimension; zeros for number 0."""
    rows = functional.pad(features, (0, 0, 1, 0))
    if rows.is_cuda:  # or the gradients of all blank cells would queue for one row
        return functional.embedding(numbers, rows, padding_idx=0)
    return rows.index_select(0, numbers.flatten()).view(*numbers.shape, -1)


def _max_pool(features: Tensor) -> Tensor:
    """Max pooling over the second dimension. It makes features tolerant of shifts, which speeds up learning."""
    if features.is_cuda or torch.onnx.is_in_onnx_export():
        return features.max(1).values
    # With channels last, this and its gradient are six times as fast as `max`.
    channels_last = features[None].permute(0, 3, 1, 2)
    return functional.max_pool2d(channels_last, (1, features.size(1))).permute(0, 2, 3, 1).flatten(0, 2)


class Convolution(nn.Module):
    """A residual 3 × 3 convolution through a neck of fewer channels."""

    def __init__(self, channels: int, neck: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.narrow = nn.Linear(channels, neck)
        self.spread = nn.Linear(9 * neck, channels)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        neck = self.narrow(self.norm(features)).relu_()
        return features + self.spread(gather(neck, neighbours).flatten(1))


class SparseConvolutions(nn.Module):
    """Convolutions at two resolutions, over only the cells that hold ink."""

    corners: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        patch, fine, pooled, neck = config.channels
        self.local_width = width = config.width
        self.patch = nn.Linear(PATCH**2, patch)
        self.patch_out = nn.Linear(patch, fine)
        self.fine = Convolution(fine, fine)
        self.fine_norm = nn.LayerNorm(fine)
        self.pooled = nn.Linear(9 * fine, pooled)
        self.halve = nn.Linear(pooled + 4 * fine, width)
        self.coarse = nn.ModuleList(Convolution(width, neck) for _ in range(2))
        self.local_norm = nn.LayerNorm(width)
        corners = torch.arange(4 * FINE**2).view(2 * FINE, -1).unfold(0, PATCH, 2).unfold(1, PATCH, 2)
        self.register_buffer("corners", corners.flatten(), persistent=False)  # four patches in a window of pixels

    def convolve(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """The features of the inked cells, and their (picture, row, column)."""
        fine_ink = functional.max_pool2d(ink[:, None], FINE)
        fine_inked, inked = fine_ink[:, 0] > 0, functional.max_pool2d(fine_ink, 2)[:, 0] > 0
        fine_places, places = fine_inked.nonzero(), inked.nonzero()
        patches = INK_GAIN * _window(ink, fine_places, FINE, 2 * FINE).index_select(1, self.corners)
        features = self.patch_out(_max_pool(self.patch(patches.view(-1, 4, PATCH**2))).relu())
        neighbours = _neighbours(fine_inked, fine_places, 1, 3)
        features = self.fine_norm(self.fine(features, neighbours)).relu()
        quarters = _neighbours(fine_inked, places, 2, 2)
        pooled = _max_pool(gather(self.pooled(gather(features, neighbours).flatten(1)).relu_(), quarters))
        features = self.halve(torch.cat([pooled, gather(features, quarters).flatten(1).to(pooled.dtype)], -1))
        neighbours = _neighbours(inked, places, 1, 3)
        for block in self.coarse:
            features = block(features, neighbours)
        return features, places


class SparseCnn(SparseConvolutions):
    """The convolutions in the place of the paper's CNN: they yield a whole grid Ṽ, with zeros for blank cells."""

    def forward(self, ink: Tensor) -> Tensor:
        numbers = _numbered(functional.max_pool2d(ink, CELL_PX)[:, 0] > 0)
        return gather(self.local_norm(self.convolve(ink[:, 0])[0]), numbers).permute(0, 3, 1, 2)
