"""From Ṽ to the coarse grid's Ṽ′: a convolution, a max pool over each coarse cell, and another convolution."""

import torch
from torch import Tensor, nn

from unrender.nn.config import NetworkConfig

_PLACE_BIAS = 1.5  # that a channel loses for each fine cell from its favoured place


class _PlacedConvolution(nn.Conv2d):
    """A convolution with a bias for each place in a coarse cell, so that pooling keeps where a glyph lay."""

    def __init__(self, channels: int, pooled: int, block: int) -> None:
        super().__init__(channels, pooled, 3, padding=1)
        places = torch.cartesian_prod(*[torch.arange(block).float()] * 2)
        distances = torch.cdist(places[torch.arange(pooled) % len(places)], places)
        self.by_place = nn.Parameter(-_PLACE_BIAS * distances.flatten())  # flat, since Muon takes every matrix
        self.block = block

    def forward(self, features: Tensor) -> Tensor:
        rows, columns = (torch.arange(features.size(axis), device=features.device) % self.block for axis in (2, 3))
        output = super().forward(features)
        return output + self.by_place.view(self.out_channels, -1)[:, self.block * rows[:, None] + columns].to(output)


class _ChannelNorm(nn.LayerNorm):
    """Without it, Muon grows the features until they saturate the row encoder's gates."""

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


def coarse_cnn(config: NetworkConfig, channels: int) -> nn.Sequential:
    """Build the layers. The first three end with the pooling."""
    pooled, placed = config.coarse_channels or config.channels[-1], config.coarse_places
    return nn.Sequential(
        _PlacedConvolution(channels, pooled, config.block) if placed else nn.Conv2d(channels, pooled, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(config.block, ceil_mode=True),
        nn.Conv2d(pooled, channels, 3, padding=1),
        _ChannelNorm(channels) if placed else nn.ReLU(),
    )
