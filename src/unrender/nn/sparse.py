"""The shipped model's encoder: sparse convolutions, then self-attention among the cells that hold ink."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid, frequencies, phases, rotate
from unrender.nn.sparse_cnn import SparseConvolutions, gather

_HEADS = 4
_REACH = (12, 28)  # rows and columns over which cells attend to each other
_ALIKE = 1.25  # the ratio of cell counts within a group


class _Group(NamedTuple):
    slots: Tensor  # pictures × places: the number of the cell in each, or 0
    bias: Tensor


class _SelfAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(inplace=True), nn.Linear(2 * width, width)
        )

    def forward(self, cells: Tensor, phase: Tensor, groups: Sequence[_Group], order: Tensor) -> Tensor:
        """`order` finds each cell among the places of all groups."""
        width = self.mix.in_features
        turned, values = self.project(self.norm(cells)).split([2 * width, width], -1)
        turned = rotate(turned.view(-1, 2 * _HEADS, width // _HEADS), phase[:, None]).flatten(1)
        slots = torch.cat([group.slots.flatten() for group in groups])
        padded = gather(torch.cat([turned.to(values.dtype), values], -1), slots)
        parts = padded.split([group.slots.numel() for group in groups]) if len(groups) > 1 else [padded]
        attended = []
        for part, (own, bias) in zip(parts, groups, strict=True):
            query, key, value = part.view(*own.shape, 3, _HEADS, -1).permute(2, 0, 3, 1, 4).unbind()
            with torch.autocast("cpu", enabled=False):
                mixed = functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), bias)
            attended.append(mixed.transpose(1, 2).reshape(-1, width))
        cells = cells + self.mix(torch.cat(attended).index_select(0, order))
        return cells + self.feed_forward(cells)


def _group(slots: Tensor, places: Tensor) -> _Group:
    near = slots[:, None] > 0
    for axis, reach in enumerate(_REACH):
        near = near & ((places[:, :, None, axis] - places[:, None, :, axis]).abs() <= reach)
    return _Group(slots, (near[:, None].float() - 1) * 1e4)


def _by_size(slots: Tensor, places: Tensor, counts: Tensor) -> tuple[list[_Group], Tensor]:
    """Attention's work grows with the square of the cells, padding included, so only like pictures go together."""
    classes = (counts.log() / math.log(_ALIKE)).long()
    members = [(classes == size).nonzero()[:, 0] for size in classes.unique()]
    groups = [_group(slots[own, : counts[own].max()], places[own, : counts[own].max()]) for own in members]
    return groups, torch.cat([group.slots.flatten() for group in groups]).argsort()[-int(counts.sum()) :]


class SparseEncoder(SparseConvolutions):
    frequencies: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        width = config.width
        self.layers = nn.ModuleList(_SelfAttention(width) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(width)
        self.register_buffer("frequencies", frequencies(width // _HEADS // 2), persistent=False)

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        local, places = self.convolve(ink)
        # Lay the cells out as batch × most cells, for attention.
        counts = (places[:, :1] == torch.arange(ink.size(0), device=ink.device)).sum(0)
        rank = torch.arange(counts.max(), device=ink.device)  # type: ignore[call-overload]
        valid = rank < counts[:, None]
        slots = ((counts.cumsum(0) - counts)[:, None] + rank + 1) * valid
        padded_places = gather(places[:, 1:].float(), slots)
        if torch.onnx.is_in_onnx_export():
            groups, order = [_group(slots, padded_places)], valid.flatten().nonzero()[:, 0]
        else:
            groups, order = _by_size(slots, padded_places, counts)
        cells, phase = local, phases(places[:, 1:], self.frequencies)
        for layer in self.layers:
            cells = layer(cells, phase, groups, order)
        return Grid(gather(self.norm(cells), slots), valid, padded_places, gather(self.local_norm(local), slots))
