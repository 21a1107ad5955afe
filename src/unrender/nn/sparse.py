"""An encoder that computes only where there is ink: sparse convolutions, then self-attention among cells.

Most of a formula's picture is blank, and so is all of a batch's padding. Skipping both makes a cell's
features independent of the margin and of the other pictures in the batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid, frequencies, phases, rotate
from unrender.picture import CELL

_FINE = CELL // 2
_PATCH = 6
_HEADS = 4
_REACH = (12, 28)  # rows and columns over which cells attend to each other


def _window(table: Tensor, places: Tensor, stride: int, size: int) -> Tensor:
    """For each (picture, row, column) of `places`, the size × size entries of `table` centred on it."""
    margin = (size - stride) // 2
    padded = functional.pad(table, (margin,) * 4)
    _, height, width = padded.shape
    corners = (places[:, 0] * height + places[:, 1] * stride) * width + places[:, 2] * stride
    steps = torch.arange(size, device=table.device)
    return padded.flatten()[corners[:, None] + (steps[:, None] * width + steps).flatten()]


def _neighbours(inked: Tensor, places: Tensor, stride: int, size: int) -> Tensor:
    """The inked cells around each place, numbered from 1 in reading order; 0 stands for a blank cell."""
    numbers = inked.flatten().long().cumsum(0).view_as(inked) * inked
    return _window(numbers, places, stride, size)


def _gather(features: Tensor, numbers: Tensor) -> Tensor:
    """The features of the numbered cells, in one more dimension; zeros for number 0."""
    rows = functional.pad(features, (0, 0, 1, 0)).index_select(0, numbers.flatten())
    return rows.view(*numbers.shape, -1)


def _largest(features: Tensor) -> Tensor:
    """Max pooling over the second dimension. It makes features tolerant of shifts, which speeds up learning."""
    return features.max(1).values


class _Convolution(nn.Module):
    """A residual 3 × 3 convolution through a neck of fewer channels."""

    def __init__(self, channels: int, neck: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.narrow = nn.Linear(channels, neck)
        self.spread = nn.Linear(9 * neck, channels)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        neck = self.narrow(self.norm(features)).relu_()
        return features + self.spread(_gather(neck, neighbours).flatten(1))


class _SelfAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(inplace=True), nn.Linear(2 * width, width)
        )

    def forward(self, cells: Tensor, phase: Tensor, slots: Tensor, filled: Tensor, bias: Tensor) -> Tensor:
        """`slots` numbers the cell in each place of the padded batch; `filled` finds each cell there."""
        width = self.mix.in_features
        turned, values = self.project(self.norm(cells)).split([2 * width, width], -1)
        turned = rotate(turned.view(-1, 2 * _HEADS, width // _HEADS), phase[:, None]).flatten(1)
        padded = _gather(torch.cat([turned.to(values.dtype), values], -1), slots)
        query, key, value = padded.view(*slots.shape, 3, _HEADS, -1).permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        cells = cells + self.mix(attended.transpose(1, 2).reshape(-1, width).index_select(0, filled))
        return cells + self.feed_forward(cells)


class SparseEncoder(nn.Module):
    corners: Tensor
    frequencies: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        patch, fine, pooled, neck = config.channels
        self.local_width = width = config.width
        self.patch = nn.Linear(_PATCH**2, patch)
        self.patch_out = nn.Linear(patch, fine)
        self.fine = _Convolution(fine, fine)
        self.fine_norm = nn.LayerNorm(fine)
        self.pooled = nn.Linear(9 * fine, pooled)
        self.halve = nn.Linear(pooled + 4 * fine, width)
        self.coarse = nn.ModuleList(_Convolution(width, neck) for _ in range(2))
        self.local_norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(_SelfAttention(width) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(width)
        corners = torch.arange(4 * _FINE**2).view(2 * _FINE, -1).unfold(0, _PATCH, 2).unfold(1, _PATCH, 2)
        self.register_buffer("corners", corners.flatten(), persistent=False)  # four patches in a window of pixels
        self.register_buffer("frequencies", frequencies(width // _HEADS // 2), persistent=False)

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        local, places = self._convolve(ink)
        # Lay the cells out as batch × most cells, for attention.
        counts = (places[:, :1] == torch.arange(ink.size(0), device=ink.device)).sum(0)
        rank = torch.arange(counts.max(), device=ink.device)  # type: ignore[call-overload]
        valid = rank < counts[:, None]
        slots = ((counts.cumsum(0) - counts)[:, None] + rank + 1) * valid
        filled = valid.flatten().nonzero()[:, 0]
        padded_places = _gather(places[:, 1:].float(), slots)
        near = valid[:, None]
        for axis, reach in enumerate(_REACH):
            near = near & ((padded_places[:, :, None, axis] - padded_places[:, None, :, axis]).abs() <= reach)
        bias = (near[:, None].float() - 1) * 1e4
        cells, phase = local, phases(places[:, 1:], self.frequencies)
        for layer in self.layers:
            cells = layer(cells, phase, slots, filled, bias)
        return Grid(_gather(self.norm(cells), slots), valid, padded_places, _gather(self.local_norm(local), slots))

    def _convolve(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """The features of the inked cells, and their (picture, row, column)."""
        fine_ink = functional.max_pool2d(ink[:, None], _FINE)
        fine_inked, inked = fine_ink[:, 0] > 0, functional.max_pool2d(fine_ink, 2)[:, 0] > 0
        fine_places, places = fine_inked.nonzero(), inked.nonzero()
        patches = 4 * _window(ink, fine_places, _FINE, 2 * _FINE).index_select(1, self.corners)
        features = self.patch_out(_largest(self.patch(patches.view(-1, 4, _PATCH**2))).relu())
        neighbours = _neighbours(fine_inked, fine_places, 1, 3)
        features = self.fine_norm(self.fine(features, neighbours)).relu()
        quarters = _neighbours(fine_inked, places, 2, 2)
        pooled = _largest(_gather(self.pooled(_gather(features, neighbours).flatten(1)).relu_(), quarters))
        features = self.halve(torch.cat([pooled, _gather(features, quarters).flatten(1).to(pooled.dtype)], -1))
        neighbours = _neighbours(inked, places, 1, 3)
        for block in self.coarse:
            features = block(features, neighbours)
        return features, places
