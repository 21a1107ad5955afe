"""The prior: a small causal transformer that says how usual a formula is, without seeing any picture."""

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 128
_LAYERS = 3
_SLOPES = (1.0, 0.25, 0.06, 0.0)  # by which each head prefers the nearer tokens, so that any length can be scored


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.ReLU(inplace=True), nn.Linear(4 * WIDTH, WIDTH)
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        size = WIDTH // len(_SLOPES)
        joined = self.project(states).view(states.size(0), -1, 3, len(_SLOPES), size)
        query, key, value = joined.permute(2, 0, 3, 1, 4).contiguous().unbind()
        weights = (query @ key.transpose(2, 3) * size**-0.5 + bias).softmax(-1)
        states = states + self.mix((weights @ value).transpose(1, 2).flatten(2))
        return states + self.feed_forward(states)


class Prior(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.last = nn.Embedding(vocabulary, WIDTH)
        self.before_last = nn.Embedding(vocabulary, WIDTH)  # with it, one layer can repeat what followed a token before
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.output = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, vocabulary))

    def forward(self, tokens: Tensor) -> Tensor:
        """Give the log-probability of each token of each row, but for the first."""
        known = tokens[:, :-1]
        states = 0.3 * self.last(known) + 0.15 * self.before_last(torch.cat([known[:, :1], known[:, :-1]], 1))
        places = torch.arange(known.size(1)).float()
        distances = places[:, None] - places
        bias = -torch.tensor(_SLOPES)[:, None, None] * distances - 1e4 * (distances < 0).float()
        for layer in self.layers:
            states = layer(states, bias)
        return functional.log_softmax(self.output(states).float(), -1).gather(2, tokens[:, 1:, None])[:, :, 0]
