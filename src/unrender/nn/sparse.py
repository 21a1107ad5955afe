"""The shipped model's encoder: sparse convolutions, then self-attention among the cells that hold ink."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid, frequencies, phases, rotate
from unrender.nn.sparse_cnn import SparseConvolutions, gather

_HEADS = 4
_REACH = (12, 28)  # rows and columns over which cells attend to each other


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
        padded = gather(torch.cat([turned.to(values.dtype), values], -1), slots)
        query, key, value = padded.view(*slots.shape, 3, _HEADS, -1).permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        cells = cells + self.mix(attended.transpose(1, 2).reshape(-1, width).index_select(0, filled))
        return cells + self.feed_forward(cells)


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
        filled = valid.flatten().nonzero()[:, 0]
        padded_places = gather(places[:, 1:].float(), slots)
        near = valid[:, None]
        for axis, reach in enumerate(_REACH):
            near = near & ((padded_places[:, :, None, axis] - padded_places[:, None, :, axis]).abs() <= reach)
        bias = (near[:, None].float() - 1) * 1e4
        cells, phase = local, phases(places[:, 1:], self.frequencies)
        for layer in self.layers:
            cells = layer(cells, phase, slots, filled, bias)
        return Grid(gather(self.norm(cells), slots), valid, padded_places, gather(self.local_norm(local), slots))
