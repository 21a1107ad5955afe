"""A control from the paper: no attention, and a CTC reader that goes strictly from left to right.

`END` never occurs inside a formula, so it serves as CTC's blank. Reading turns the frames into next-token
scores by CTC's prefix probabilities, so the same search and grammar apply as for every other model.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.attention.base import AttentionOutput, Tensors
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid

FRAMES_PER_COLUMN = 4  # a column of cells can hold a fraction, whose every token needs a frame
_LOG_ZERO = -1e5
_MIN_LOG_P = -40.0  # a product of two probabilities is then no denormal number, which is slow
_RUN = 16  # frames


def _prefix_log_p(log_p: Tensor) -> Tensor:
    """The log-probability of the first t frames, for t from 0 to T."""
    return functional.pad(log_p.cumsum(-1), (1, 0))


def _exclusive_logcumsumexp(values: Tensor) -> Tensor:
    """log Σ exp(values[s]) over s < t, for each t. ONNX has no such scan; in two levels it is nearly linear."""
    frames = values.size(1)
    runs = functional.pad(values, (0, _RUN - frames % _RUN)).view(values.size(0), -1, _RUN)
    return _log_add(_quadratic_scan(runs), _quadratic_scan(runs.logsumexp(-1))[..., None]).flatten(1)[:, :frames]


def _quadratic_scan(values: Tensor) -> Tensor:
    times = torch.arange(values.size(-1), device=values.device)
    return (values[..., None, :] + _LOG_ZERO * (times >= times[:, None]).float()).logsumexp(-1)


def _log_matmul(log_rows: Tensor, matrix: Tensor) -> Tensor:
    """log(exp(log_rows) @ matrix)"""
    largest = log_rows.max(-1, keepdim=True).values
    return ((log_rows - largest).clamp(min=_MIN_LOG_P).exp() @ matrix).log() + largest


def _log_add(first: Tensor, second: Tensor) -> Tensor:
    return torch.maximum(first, second) + (1 + (-(first - second).abs()).clamp(min=_MIN_LOG_P).exp()).log()


class CtcDecoder(nn.Module):
    """Pools each column of the grid into frames, and predicts a token or a blank for each frame."""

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

    def precompute(self, grid: Grid) -> Tensors:
        """The log-probabilities as tokens × frames, and the probabilities as frames × tokens."""
        frames = self(grid)[0]
        return frames.transpose(1, 2), frames.clamp(min=_MIN_LOG_P).exp()

    def start(self, grid: Grid) -> Tensors:
        """Return the empty prefix's state.

        That is log P(t frames spell the prefix and end in a blank), the same for a token, and the prefix's last token.
        """
        blank = _prefix_log_p(self(grid)[0][..., 0])
        return blank, blank * 0 + _LOG_ZERO, blank[:, 0].long()

    def decode_step(
        self, tokens: Tensor, openers: Tensor, memory: Tensors, state: Tensors
    ) -> tuple[Tensor, AttentionOutput]:
        """Extend each beam's prefix by its token, and score every next token by CTC's prefix probability."""
        (by_token, probabilities), (blank, non_blank, last) = memory, state
        log_own = by_token.index_select(1, tokens)[0]
        own, blanks = _prefix_log_p(log_own), _prefix_log_p(by_token.index_select(1, tokens * 0)[0])
        # A repeat needs a blank between.
        ready = _log_add(blank, non_blank + _LOG_ZERO * (tokens == last)[:, None].float())
        extended = own + _exclusive_logcumsumexp(ready - own)
        begun = (tokens > 0)[:, None]
        blank = torch.where(begun, blanks + _exclusive_logcumsumexp(extended - blanks), blank)
        non_blank = torch.where(begun, extended, non_blank)
        other = _log_matmul(_log_add(blank, non_blank)[:, None, :-1], probabilities)[:, 0]
        repeats = torch.arange(probabilities.size(2), device=tokens.device) == tokens[:, None]
        next_token = torch.where(repeats, (blank[:, :-1] + log_own).logsumexp(1, keepdim=True), other)
        scores = torch.cat([_log_add(blank[:, -1:], non_blank[:, -1:]), next_token[:, 1:]], -1)
        return scores.log_softmax(-1), AttentionOutput(scores, scores[:, :0], (blank, non_blank, tokens + 0))
