"""The paper's decoder: an LSTM with input feeding.

h_t = LSTM(h_{t-1}, [y_{t-1}; o_{t-1}])
o_t = tanh(W_c [h_t; c_t])
p(y_{t+1}) = softmax(W_out o_t)
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from unrender.latex.tokens import has_glyph
from unrender.nn.attention import KINDS, Tensors
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.nn.shared import Shared

# The token's share of the gates, whether it has a glyph, and the state → the next state and p(z_t).
Step = Callable[[Tensor, Tensor, Tensors], tuple[Tensors, Tensor]]


class Decoder(nn.Module):
    glyphs: Tensor

    def __init__(self, config: NetworkConfig, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.hidden = hidden = config.hidden
        self.attention = KINDS[config.attention](config)
        self.embedding = nn.Embedding(len(vocabulary), config.embedding)
        self.opener_embedding = nn.Embedding(len(vocabulary), config.embedding) if config.opener_embedding else None
        self.input_gates = nn.Linear(config.embedding, 4 * hidden)
        self.recurrent_gates = nn.Linear(2 * hidden, 4 * hidden, bias=False)
        self.w_c = nn.Linear(hidden + self.attention.context_width, hidden, bias=False)
        self.feed_forward = None
        if config.feed_forward:
            self.feed_forward = nn.Sequential(
                nn.Linear(hidden, config.feed_forward), nn.ReLU(inplace=True), nn.Linear(config.feed_forward, hidden)
            )
        self.w_out = nn.Linear(hidden, len(vocabulary))
        glyphs = torch.tensor([[float(has_glyph(token))] for token in vocabulary])
        self.register_buffer("glyphs", glyphs, persistent=False)
        with torch.no_grad():
            self.input_gates.bias[hidden : 2 * hidden] += 1  # begin by remembering
            for table in (self.embedding, self.opener_embedding):
                if table is not None:
                    table.weight *= 0.3

    def start(self, grid: Grid) -> Tensors:
        """o, h and the LSTM's cell, then the attention's own state."""
        zeros = grid.places.new_zeros(grid.cells.size(0), self.hidden, dtype=torch.float32)
        return zeros, zeros, zeros, *self.attention.start(grid)

    def embed(self, tokens: Tensor, openers: Tensor) -> tuple[Tensor, Tensor]:
        embedded = self.embedding(tokens)
        if self.opener_embedding is not None:
            embedded = embedded + self.opener_embedding(openers)
        return self.input_gates(embedded), self.glyphs[tokens]

    def stepper(self, memory: Tensors) -> Step:
        read = self.attention.reader(memory)
        recurrent, w_c = Shared(self.recurrent_gates.weight.T), Shared(self.w_c.weight.T)

        def step(token_gates: Tensor, wrote_glyph: Tensor, state: Tensors) -> tuple[Tensors, Tensor]:
            o, h, cell = state[:3]
            gates, candidate = (token_gates + recurrent(torch.cat([o, h], -1))).split(3 * self.hidden, -1)
            let_in, keep, let_out = gates.float().sigmoid().chunk(3, -1)
            cell = keep * cell + let_in * candidate.tanh()
            h = let_out * cell.tanh()
            glance = read(h, state[3:], wrote_glyph)
            o = w_c(torch.cat([h, glance.context], -1)).tanh()
            return (o, h, cell, *glance.state), glance.weights

        return step

    def logits(self, o: Tensor) -> Tensor:
        return self.w_out(o if self.feed_forward is None else o + self.feed_forward(o))

    def forward(self, grid: Grid, tokens: Tensor, openers: Tensor) -> tuple[Tensor, Tensor]:
        """Teacher forcing: o_t and p(z_t) after each of `tokens`, as batch × steps × …"""
        step, state = self.stepper(self.attention.remember(grid)), self.start(grid)
        gates, glyphs = self.embed(tokens.T, openers.T)
        outputs, weights = [], []
        for token_gates, wrote_glyph in zip(gates.unbind(), glyphs.unbind(), strict=True):
            state, attended = step(token_gates, wrote_glyph, state)
            outputs.append(state[0])
            weights.append(attended)
        return torch.stack(outputs, 1), torch.stack(weights, 1)
