"""The loss: the paper's cross-entropy, and side losses from what TeX knows about the picture."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.network import Network
from unrender.picture import CELL
from unrender.training.recipe import TrainingConfig
from unrender.training.samples import PADDING, Batch

_SPREAD = 3.0  # pixels: how far from a glyph's centre attention still counts as on it


class Objective(nn.Module):
    def __init__(self, network: Network, config: TrainingConfig) -> None:
        super().__init__()
        self.network, self.config = network, config

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The loss per token; and the summed cross-entropy, tokens, formulas right and formulas."""
        network, config = self.network, self.config
        grid = network.encoder(batch.ink, batch.sizes)
        previous = functional.pad(batch.targets[:, :-1].clamp(min=0), (1, 0))  # END also starts a formula
        outputs, contexts, weights = network.decoder(grid, previous, batch.openers)
        real = batch.targets != PADDING
        logits = network.decoder.logits(outputs[real], contexts[real]).float()
        cross_entropy = functional.cross_entropy(logits, batch.targets[real], reduction="sum")
        loss = cross_entropy
        anchored = ~batch.anchors[..., 0].isnan()
        closeness = _closeness(batch.anchors.nan_to_num(), (grid.places + 0.5) * CELL, grid.valid)
        nearest = closeness.argmax(-1) + grid.valid.size(1) * torch.arange(len(real), device=real.device)[:, None]
        named = network.glyph_logits(grid.local.flatten(0, 1).index_select(0, nearest[anchored])).float()
        loss = loss + config.glyph_loss * functional.cross_entropy(named, batch.targets[anchored], reduction="sum")
        loss = loss + config.attention_loss * _attention_loss(weights, closeness, anchored)
        scale_error = (network.log_scale(grid) - batch.log_scale).abs().mean()
        wrong = torch.zeros_like(real)
        wrong[real] = logits.argmax(-1) != batch.targets[real]
        tally = torch.stack([cross_entropy.detach(), real.sum(), (~wrong.any(1)).sum(), real[:, 0].sum()])
        return loss / real.sum() + config.scale_loss * scale_error, tally


def _closeness(anchors: Tensor, centres: Tensor, valid: Tensor) -> Tensor:
    """batch × steps × cells: 1 for the cell nearest to each token's glyph, falling off for the others."""
    squared = sum((anchors[:, :, None, axis] - centres[:, None, :, axis]).square() for axis in (0, 1))
    squared = squared + 1e9 * ~valid[:, None]
    return ((squared.amin(-1, keepdim=True) - squared) / (2 * _SPREAD**2)).clamp(min=-30).exp()


def _attention_loss(weights: Tensor, closeness: Tensor, anchored: Tensor) -> Tensor:
    """Attention should be on the token's glyph or, for a token without one, on the next glyph to be read."""
    steps = anchored.size(1)
    own = torch.where(anchored, torch.arange(steps, device=anchored.device), steps)
    following = own.flip(1).cummin(1).values.flip(1)
    target = closeness.gather(1, following.clamp(max=steps - 1)[..., None].expand_as(closeness))
    return -((weights * target).sum(-1) + 1e-6).log()[following < steps].sum()
