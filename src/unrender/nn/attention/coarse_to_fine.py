"""Attention in two levels: p(z_t) = Σ p(z′_t) p(z_t | z′_t), over coarse cells z′ and the fine cells in each."""

import torch
from torch import Tensor

from unrender.latex.tokens import MAX_TOKENS
from unrender.nn.attention.base import Attend, Attention, AttentionOutput, Tensors, padding_bias
from unrender.nn.attention.scores import score_of
from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul, to_autocast_dtype
from unrender.nn.grid import Grid


def sparsemax(scores: Tensor) -> Tensor:
    """Project onto the simplex (Martins and Astudillo 2016): like softmax, but with exact zeros."""
    scores = scores.float()
    totals = scores.sort(-1, descending=True).values.cumsum(-1)
    threshold = ((totals - 1) / torch.ones_like(totals).cumsum(-1)).max(-1, keepdim=True).values
    return (scores - threshold).relu()


class Hierarchical(Attention):
    """A softmax over the coarse cells times a softmax inside each. Every cell is scored."""

    closes_cells = False
    # In training, how much a coarse cell's fine scores add to its own. At 1, and with none of its own, this is standard
    # attention, so a network that has learnt that can hand over to the coarse grid without losing its place.
    fine_say = 0.0

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.context_width = config.width
        self.score, self.coarse_score = score_of(config), score_of(config)

    def precompute(self, grid: Grid) -> Tensors:
        """Compute the coarse memory, and the fine memory as batch × coarse cells × fine cells in each × …"""
        assert grid.coarse is not None
        blocks = grid.cells.size(0), grid.coarse.cells.size(1), -1
        cells = to_autocast_dtype(grid.cells).reshape(*blocks, self.context_width)
        coarse_memory = self.coarse_score.keys_of(grid.coarse.cells), padding_bias(grid.coarse)
        return *coarse_memory, self.score.keys_of(cells), cells, padding_bias(grid).reshape(blocks)

    def choose(self, scores: Tensor) -> tuple[Tensor, Tensor | None]:
        """The weight of each coarse cell and, if one was sampled, its log-probability."""
        return scores.softmax(-1), None

    def step_fn(self, memory: Tensors) -> Attend:
        coarse_keys, coarse_bias, keys, cells, bias = memory
        coarse_score = self.coarse_score.scorer(coarse_keys)
        score, average = self.score.scorer(keys.flatten(1, 2)), DeferredGradMatmul(cells.flatten(1, 2))

        def attend(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> AttentionOutput:
            fine = score(h).view(h.size(0), bias.size(1), -1) + bias
            inside, scores = fine.softmax(-1), coarse_score(h) + coarse_bias
            if self.training and self.fine_say:
                scores = scores + self.fine_say * fine.detach().logsumexp(-1)
            coarse, choice = self.choose(scores)
            weights = (coarse[..., None] * inside).flatten(1)
            context = average(weights[:, None])[:, 0]
            if self.training and self.closes_cells:  # the side loss must also reach cells left closed
                weights = (scores.softmax(-1)[..., None] * inside).flatten(1)
            return AttentionOutput(context, weights, choice=choice)

        return attend


class _Selective(Hierarchical):
    """Gives most coarse cells no weight, so that reading gathers and scores the fine cells of only the others."""

    closes_cells = True

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.temperature = config.temperature

    def sparse_step_fn(self, memory: Tensors) -> Attend:
        coarse_keys, coarse_bias, *fine = memory
        coarse_score = self.coarse_score.scorer(coarse_keys)

        def attend(h: Tensor, state: Tensors, wrote_glyph: Tensor) -> AttentionOutput:
            coarse, _ = self.choose(coarse_score(h) + coarse_bias)
            beam, opened = coarse.nonzero().unbind(1)
            keys, cells, bias = (part.index_select(1, opened)[0] for part in fine)
            weights = coarse[beam, opened][:, None] * (self.score.scorer(keys)(h[beam]) + bias).softmax(-1)
            of_beam = torch.arange(h.size(0), device=h.device)[:, None] == beam
            return AttentionOutput(of_beam.float() @ (weights[:, None] @ cells)[:, 0], weights, opened=opened)

        return attend


class Sparsemax(_Selective):
    """Opens the coarse cells to which sparsemax gives weight."""

    def choose(self, scores: Tensor) -> tuple[Tensor, None]:
        return sparsemax(scores / self.temperature), None


class Hard(_Selective):
    """One coarse cell: sampled in training, the likeliest otherwise."""

    baseline: Tensor
    # In training, the gradient reaches the scores as if their softmax had weighted the cells (Bengio et al. 2013).
    straight_through = False

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.register_buffer("baseline", torch.zeros(MAX_TOKENS + 1))  # REINFORCE's b_t, kept with the weights

    def choose(self, scores: Tensor) -> tuple[Tensor, Tensor | None]:
        log_p = (scores.float() / self.temperature).log_softmax(-1)
        chosen = torch.multinomial(log_p.exp(), 1) if self.training else log_p.argmax(-1, keepdim=True)
        one_hot = (torch.arange(scores.size(1), device=scores.device) == chosen).float()
        if self.training and self.straight_through:
            soft = scores.float().softmax(-1)
            one_hot = one_hot + (soft - soft.detach())
        return one_hot, log_p.gather(1, chosen)[:, 0] if self.training else None
