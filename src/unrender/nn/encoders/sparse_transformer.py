"""The shipped model's encoder: sparse convolutions, then self-attention among the cells that hold ink."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import to_autocast_dtype
from unrender.nn.encoders.sparse_cnn import SparseConvolutions, gather
from unrender.nn.grid import Grid, frequencies, phases, rotate

HEADS = 4
WINDOW = (12, 28)  # rows and columns over which cells attend to each other
_ALIKE = 1.25  # the ratio of cell counts within a group
_BLOCK = 192  # cells
_Attend = Callable[[Tensor], Tensor]  # cells × (query, key, value) × heads × … → cells × width


class SelfAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(inplace=True), nn.Linear(2 * width, width)
        )

    def forward(self, cells: Tensor, phase: Tensor, attend: _Attend) -> Tensor:
        width = self.mix.in_features
        rotated, values = self.project(self.norm(cells)).split([2 * width, width], -1)
        rotated = rotate(rotated.view(-1, 2 * HEADS, width // HEADS), phase[:, None]).flatten(1)
        joined = torch.cat([rotated.to(values.dtype), values], -1).view(-1, 3, HEADS, width // HEADS)
        cells = cells + self.mix(attend(joined))
        return cells + self.feed_forward(cells)


def _batched_attention(slots: Tensor, places: Tensor, counts: Tensor) -> _Attend:
    """Return self-attention for a batch, in groups of pictures with about as many cells, since padding is costly."""
    classes = (counts.log() / math.log(_ALIKE)).long()
    members = [(classes == size).nonzero()[:, 0] for size in classes.unique()]
    groups = [(slots[own, : counts[own].max()], places[own, : counts[own].max()]) for own in members]
    biases = [(_window_mask(where, where, WINDOW) - 1e4 * (own[:, None] == 0))[:, None] for own, where in groups]
    biases = [to_autocast_dtype(bias) for bias in biases]
    numbers = torch.cat([own.flatten() for own, _ in groups])
    order = numbers.argsort()[-int(counts.sum()) :]

    def attend(joined: Tensor) -> Tensor:
        attended, parts = [], gather(joined.flatten(1), numbers).split([own.numel() for own, _ in groups])
        for part, (own, _), bias in zip(parts, groups, biases, strict=True):
            mixed = _attention(part.view(*own.shape, 3, HEADS, -1).permute(2, 0, 3, 1, 4), bias)
            attended.append(mixed.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(attended).index_select(0, order)

    return attend


def _attention(joined: Tensor, bias: Tensor) -> Tensor:
    """Attend with queries, keys and values. In bf16 on a processor, the fused kernel would take twice as long."""
    if joined.is_cpu and joined.dtype == torch.bfloat16:
        query, key, value = joined.contiguous().unbind()
        return ((query * query.size(-1) ** -0.5) @ key.mT).add_(bias).softmax(-1) @ value
    query, key, value = joined.unbind()
    return functional.scaled_dot_product_attention(query, key, value, bias)


def _window_mask(queries: Tensor, keys: Tensor, window: tuple[int, int]) -> Tensor:
    """Return 0 between places that are within the window, and far below for the others."""
    down = (queries[:, :, 0:1] - keys[:, :, 0].unsqueeze(1)).abs() > window[0]
    across = (queries[:, :, 1:2] - keys[:, :, 1].unsqueeze(1)).abs() > window[1]
    return (down | across).float() * -1e4


@torch.jit.script_if_tracing  # type: ignore[untyped-decorator]
def _blockwise_attention(joined: Tensor, places: Tensor, window: tuple[int, int], block: int, scale: float) -> Tensor:
    """Attend in the one picture of an export, block by block, so that time and memory grow only with the cells."""
    ordered = joined.permute(1, 2, 0, 3)
    query, key, value, rows = ordered[0] * scale, ordered[1], ordered[2], places[0, :, 0]
    attended = []
    for number in range((rows.size(0) + block - 1) // block):
        start, end = number * block, (number + 1) * block
        own = rows[start:end]
        first, last = (
            int((rows < own.min() - window[0]).long().sum()),
            int((rows <= own.max() + window[0]).long().sum()),
        )
        bias = _window_mask(places[:, start:end], places[:, first:last], window)
        weights = (query[:, start:end] @ key[:, first:last].transpose(1, 2) + bias).softmax(2)
        attended.append((weights @ value[:, first:last]).transpose(0, 1))
    return torch.cat(attended)


class SparseEncoder(SparseConvolutions):
    frequencies: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        width = config.width
        self.layers = nn.ModuleList(SelfAttention(width) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(width)
        self.register_buffer("frequencies", frequencies(width // HEADS // 2), persistent=False)

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        local, places = self.convolve(ink)
        # Lay the cells out as batch × most cells, for attention.
        counts = (places[:, :1] == torch.arange(ink.size(0), device=ink.device)).sum(0)
        rank = torch.arange(counts.max(), device=ink.device)  # type: ignore[call-overload]
        valid = rank < counts[:, None]
        slots = ((counts.cumsum(0) - counts)[:, None] + rank + 1) * valid
        padded_places = gather(places[:, 1:].float(), slots)
        width = self.local_width

        def attend_alone(joined: Tensor) -> Tensor:
            return _blockwise_attention(joined, padded_places, WINDOW, _BLOCK, (width // HEADS) ** -0.5).reshape(
                -1, width
            )

        attend = attend_alone if torch.onnx.is_in_onnx_export() else _batched_attention(slots, padded_places, counts)
        cells, phase = local, phases(places[:, 1:], self.frequencies)
        for layer in self.layers:
            cells = layer(cells, phase, attend)
        return Grid(gather(self.norm(cells), slots), valid, padded_places, gather(self.local_norm(local), slots))
