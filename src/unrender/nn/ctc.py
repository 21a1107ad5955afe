"""A control from the paper: no attention, and a CTC reader that goes strictly from left to right.

`END` never occurs inside a formula, so it serves as CTC's blank. Reading turns the frames into next-token
scores by CTC's prefix probabilities, so the same search and grammar apply as for every other model.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.attention.base import Glance, Tensors
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid

FRAMES_PER_COLUMN = 4  # a column of cells can hold a fraction, whose every token needs a frame
_NEVER = -1e5


def _running(log_p: Tensor) -> Tensor:
    """The log-probability of the first t frames, for t from 0 to T."""
    return functional.pad(log_p.cumsum(-1), (1, 0))


def _sum_before(values: Tensor) -> Tensor:
    """log Σ exp(values[s]) over s < t, for each t."""
    times = torch.arange(values.size(-1), device=values.device)
    return (values[:, None] + _NEVER * (times >= times[:, None]).float()).logsumexp(-1)


def _log_add(first: Tensor, second: Tensor) -> Tensor:
    return torch.stack(torch.broadcast_tensors(first, second)).logsumexp(0)


class CtcDecoder(nn.Module):
    def __init__(self, config: NetworkConfig, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.split = nn.Linear(config.width, FRAMES_PER_COLUMN * config.hidden)
        self.w_out = nn.Linear(config.hidden, len(vocabulary))

    def forward(self, grid: Grid) -> tuple[Tensor, Tensor]:
        """Log-probabilities as batch × frames × tokens, and each picture's number of frames."""
        shape = grid.cells.size(0), -1, (grid.places[0, :, 0] == 0).nonzero().size(0)
        valid = grid.valid.view(shape)
        columns = (grid.cells.view(*shape, grid.cells.size(-1)) - 2 * (~valid[..., None]).float()).max(1).values
        frames = self.split(columns).relu().view(shape[0], -1, self.w_out.in_features)
        return self.w_out(frames).float().log_softmax(-1), FRAMES_PER_COLUMN * valid[:, 0].sum(1)

    def remember(self, grid: Grid) -> Tensors:
        return (self(grid)[0],)

    def start(self, grid: Grid) -> Tensors:
        """That the first t frames spell the prefix and end in a blank, or in a token; and the prefix's last token."""
        blank = _running(self(grid)[0][..., 0])
        return blank, blank * 0 + _NEVER, blank[:, 0].long()

    def read(self, tokens: Tensor, openers: Tensor, memory: Tensors, state: Tensors) -> tuple[Tensor, Glance]:
        frames, (blank, inked, last) = memory[0][0], state
        own, blanks = _running(frames.T[tokens]), _running(frames[:, 0])
        ready = _log_add(blank, inked + _NEVER * (tokens == last)[:, None].float())  # a repeat needs a blank between
        extended = own + _sum_before(ready - own)
        begun = (tokens > 0)[:, None]
        blank = torch.where(begun, blanks + _sum_before(extended - blanks), blank)
        inked = torch.where(begun, extended, inked)
        repeats = (torch.arange(frames.size(1), device=tokens.device) == tokens[:, None, None]).float()
        next_token = (_log_add(blank[:, :-1, None], inked[:, :-1, None] + _NEVER * repeats) + frames).logsumexp(1)
        scores = torch.cat([_log_add(blank[:, -1:], inked[:, -1:]), next_token[:, 1:]], -1)
        return scores.log_softmax(-1), Glance(scores, scores[:, :0], (blank, inked, tokens + 0))
