"""The paper's decoder: an LSTM with input feeding.

h_t = LSTM(h_{t-1}, [y_{t-1}; o_{t-1}])
o_t = tanh(W_c [h_t; c_t])
p(y_{t+1}) = softmax(W_out o_t)
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from unrender.latex.tokens import has_glyph
from unrender.nn.attention import KINDS
from unrender.nn.attention.base import Attend, AttentionOutput, Tensors
from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul
from unrender.nn.grid import Grid

# The token's share of the gates, whether it has a glyph, and the state → the next state, c_t and p(z_t).
Step = Callable[[Tensor, Tensor, Tensors], tuple[Tensors, AttentionOutput]]


class Steps(NamedTuple):
    """What teacher forcing yields after each token, as batch × steps × …"""

    outputs: Tensor  # o_t
    contexts: Tensor  # c_t
    weights: Tensor  # p(z_t)
    choices: Tensor | None  # log p(z′_t), where hard attention sampled


class _Readout(nn.Module):
    """c_t plus a correction from o_t, so that what the encoder knows of a glyph reaches the softmax directly."""

    def __init__(self, config: NetworkConfig, inputs: int) -> None:
        super().__init__()
        self.width = config.width
        self.correction = nn.Sequential(
            nn.Linear(inputs, config.readout), nn.ReLU(inplace=True), nn.Linear(config.readout, config.width)
        )
        self.norm = nn.LayerNorm(config.width)

    def forward(self, o: Tensor, context: Tensor) -> Tensor:
        return self.norm(context[..., : self.width] + self.correction(torch.cat([o, context], -1)))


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
        self.gate_norm = nn.LayerNorm(4 * hidden) if config.layer_norm else nn.Identity()
        self.output_norm = nn.LayerNorm(hidden) if config.layer_norm else nn.Identity()
        self.readout = _Readout(config, hidden + self.attention.context_width) if config.readout else None
        self.w_out = nn.Linear(config.width if config.readout else hidden, len(vocabulary))
        glyphs = torch.tensor([[float(has_glyph(token))] for token in vocabulary])
        self.register_buffer("glyphs", glyphs, persistent=False)
        with torch.no_grad():
            last = self.gate_norm if isinstance(self.gate_norm, nn.LayerNorm) else self.input_gates
            last.bias[hidden : 2 * hidden] += 1  # begin by remembering
            for table in (self.embedding, self.opener_embedding):
                if table is not None:
                    table.weight *= 0.3

    def precompute(self, grid: Grid) -> Tensors:
        """Compute the attention's memory, once for each picture."""
        return self.attention.precompute(grid)

    def start(self, grid: Grid) -> Tensors:
        """Return the first state: o, h and the LSTM's cell, then the attention's own."""
        zeros = grid.places.new_zeros(grid.cells.size(0), self.hidden, dtype=torch.float32)
        return zeros, zeros, zeros, *self.attention.start(grid)

    def embed(self, tokens: Tensor, openers: Tensor) -> tuple[Tensor, Tensor]:
        """Return the tokens' share of the LSTM's gates, and 1 for each token that has a glyph."""
        embedded = self.embedding(tokens)
        if self.opener_embedding is not None:
            embedded = embedded + self.opener_embedding(openers)
        return self.input_gates(embedded), self.glyphs[tokens]

    def step_fn(self, attend: Attend) -> Step:
        """Return the function that advances the LSTM and the attention by one token."""
        recurrent, w_c = DeferredGradMatmul(self.recurrent_gates.weight.T), DeferredGradMatmul(self.w_c.weight.T)

        def step(token_gates: Tensor, wrote_glyph: Tensor, state: Tensors) -> tuple[Tensors, AttentionOutput]:
            o, h, cell = state[:3]
            summed = self.gate_norm(token_gates + recurrent(torch.cat([o, h], -1)))
            gates, candidate = summed.split(3 * self.hidden, -1)
            input_gate, forget_gate, output_gate = gates.float().sigmoid().split([self.hidden] * 3, -1)
            cell = forget_gate * cell + input_gate * candidate.tanh()
            h = output_gate * cell.tanh()
            attended = attend(h, state[3:], wrote_glyph)
            o = self.output_norm(w_c(torch.cat([h, attended.context], -1))).tanh()
            return (o, h, cell, *attended.state), attended

        return step

    def logits(self, o: Tensor, context: Tensor) -> Tensor:
        return self.w_out(o if self.readout is None else self.readout(o, context))

    def decode_step(
        self, tokens: Tensor, openers: Tensor, memory: Tensors, state: Tensors
    ) -> tuple[Tensor, AttentionOutput]:
        """One step for the beams of one picture: log p(y_{t+1}), and the attention with the whole next state."""
        state, attended = self.step_fn(self.attention.sparse_step_fn(memory))(*self.embed(tokens, openers), state)
        return self.logits(state[0], attended.context).log_softmax(-1), attended._replace(state=state)

    def forward(self, grid: Grid, tokens: Tensor, openers: Tensor) -> Steps:
        """Run over the right tokens (teacher forcing)."""
        step, state = self.step_fn(self.attention.step_fn(self.precompute(grid))), self.start(grid)
        gates, glyphs = self.embed(tokens.T, openers.T)
        steps, choices = [], []
        for token_gates, wrote_glyph in zip(gates.unbind(), glyphs.unbind(), strict=True):
            state, attended = step(token_gates, wrote_glyph, state)
            steps.append((state[0], attended.context, attended.weights))
            choices += [] if attended.choice is None else [attended.choice]
        outputs, contexts, weights = (torch.stack(parts, 1) for parts in zip(*steps, strict=True))
        return Steps(outputs, contexts, weights, torch.stack(choices, 1) if choices else None)
