"""The loss: the paper's cross-entropy, side losses from what TeX knows about the picture, and a teacher's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.latex.tokens import is_spacing
from unrender.nn.attention.coarse_to_fine import Hard
from unrender.nn.ctc import CtcDecoder
from unrender.nn.decoder import Decoder
from unrender.nn.grid import Grid
from unrender.nn.judge import backwards, mirrored
from unrender.nn.network import Network
from unrender.preprocess.ink import CELL_PX
from unrender.training.batches import PADDING, Batch
from unrender.training.fixed_shapes import Loop, loop_of
from unrender.training.recipe import TrainingConfig
from unrender.training.reinforce import reinforce
from unrender.training.teacher import Teacher

_SPREAD = 3.0  # pixels: how far from a glyph's centre attention still counts as on it
_JUDGES_SAY, _JUDGES_ATTENTION = 0.5, 0.2  # the share of its gradient that reaches the encoder; and that loss's weight


class Objective(nn.Module):
    def __init__(self, network: Network, config: TrainingConfig, teacher: Teacher | None = None) -> None:
        super().__init__()
        self.network, self.config, self._teacher = network, config, teacher
        self._is_spacing = torch.tensor([is_spacing(token) for token in network.vocabulary])
        decoders = [part for part in (network.decoder, network.judge) if isinstance(part, Decoder)]
        if isinstance(hard := getattr(network.decoder, "attention", None), Hard):
            hard.straight_through = config.straight_through
        self._loops = {decoder: loop_of(decoder, config.fixed_shapes) for decoder in decoders}

    def forward(self, batch: Batch, share: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the loss, and a tally: the summed cross-entropy, the tokens, the formulas right and the formulas.

        `share` is the workers' mean of `batch_counts`, so that their mean loss is that of the whole batch.
        """
        network, config = self.network, self.config
        grid = network.encoder(batch.ink, batch.sizes)
        real, anchored = batch.targets != PADDING, ~batch.anchors[..., 0].isnan()
        closeness = _closeness(batch.anchors.nan_to_num(), (grid.places + 0.5) * CELL_PX, grid.valid)
        nearest = closeness.argmax(-1) + grid.valid.size(1) * torch.arange(len(real), device=real.device)[:, None]
        supervised = anchored & (config.glyph_loss > 0)
        glyph_logits = network.glyph_logits(grid.local.flatten(0, 1).index_select(0, nearest[supervised])).float()
        loss = config.glyph_loss * functional.cross_entropy(glyph_logits, batch.targets[supervised], reduction="sum")
        if isinstance(network.decoder, CtcDecoder):
            frames, lengths = network.decoder(grid)
            cross_entropy, right = _ctc(frames, lengths, batch.targets)
        else:
            steps = self._loops[network.decoder](grid, previous := _previous(batch.targets), batch.openers)
            logits = network.decoder.logits(steps.outputs[real], steps.contexts[real]).float()
            nll, wrong = torch.zeros_like(real, dtype=logits.dtype), torch.zeros_like(real)
            nll[real] = functional.cross_entropy(logits, batch.targets[real], reduction="none")
            spacing, targets = self._is_spacing.to(real.device), batch.targets[real]
            wrong[real] = (logits.detach().masked_fill(spacing, -torch.inf).argmax(-1) != targets) & ~spacing[targets]
            cross_entropy, right = nll.sum(), ~wrong.any(1)
            loss = loss + config.attention_loss * _attention_loss(steps.weights, closeness, anchored)
            if self._teacher and network.training:
                loss = loss + config.teacher_loss * self._teacher.loss(batch, previous, logits)
            hard = network.decoder.attention
            if config.policy_gradient and isinstance(hard, Hard) and steps.choices is not None:
                baseline = hard.baseline if config.baseline else torch.zeros_like(hard.baseline)
                loss = loss + reinforce(steps.choices, -nll.detach(), real, baseline, config.discount)
        if network.judge:
            loss = loss + _judge_loss(
                network.judge, self._loops[network.judge], grid, batch.targets, closeness, anchored
            )
        scale_error = (network.log_scale(grid) - batch.log_scale).abs().sum()
        tally = torch.stack([cross_entropy.detach(), real.sum(), right.sum(), real[:, 0].sum()])
        tokens, formulas = batch_counts(batch) if share is None else share
        divisor = tokens if config.loss_per == "token" else formulas
        return (cross_entropy + loss) / divisor + config.scale_loss * scale_error / formulas, tally


def batch_counts(batch: Batch) -> Tensor:
    """Count a batch's tokens and its formulas."""
    real = batch.targets != PADDING
    return torch.stack([real.sum(), real[:, 0].sum()]).float()


def _previous(targets: Tensor) -> Tensor:
    return functional.pad(targets[:, :-1].clamp(min=0), (1, 0))  # END also starts a formula


def _judge_loss(judge: Decoder, loop: Loop, grid: Grid, targets: Tensor, closeness: Tensor, anchored: Tensor) -> Tensor:
    """Its cross-entropy, and where it attends."""
    order = backwards(real := targets != PADDING)
    targets, closeness = targets.gather(1, order), closeness.gather(1, order[..., None].expand_as(closeness))
    grid = mirrored(grid._replace(cells=grid.cells.detach().lerp(grid.cells, _JUDGES_SAY)))
    steps = loop(grid, previous := _previous(targets), torch.zeros_like(previous))
    logits = judge.logits(steps.outputs[real], steps.contexts[real]).float()
    attention = _attention_loss(steps.weights, closeness, anchored.gather(1, order))
    return functional.cross_entropy(logits, targets[real], reduction="sum") + _JUDGES_ATTENTION * attention


def _ctc(frames: Tensor, lengths: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """CTC's loss, and for each picture whether its likeliest frames spell the formula."""
    labels = targets.clamp(min=0)
    loss = functional.ctc_loss(
        frames.transpose(0, 1), labels, lengths, (labels > 0).sum(1), reduction="sum", zero_infinity=True
    )
    paths = (path[:length].unique_consecutive() for path, length in zip(frames.argmax(-1), lengths, strict=True))
    right = [torch.equal(path[path > 0], label[label > 0]) for path, label in zip(paths, labels, strict=True)]
    return loss, targets.new_tensor(right)


def _closeness(anchors: Tensor, centres: Tensor, valid: Tensor) -> Tensor:
    """batch × steps × cells: 1 for the cell nearest to each token's glyph, falling off for the others."""
    squared = sum((anchors[:, :, None, axis] - centres[:, None, :, axis]).square() for axis in (0, 1))
    squared = squared + 1e9 * ~valid[:, None]
    return ((squared.amin(-1, keepdim=True) - squared) / (2 * _SPREAD**2)).clamp(min=-30).exp()


def _attention_loss(weights: Tensor, closeness: Tensor, anchored: Tensor) -> Tensor:
    """Penalise attention that misses the token's glyph or, for a token without one, the next glyph to be read."""
    steps = anchored.size(1)
    own = torch.where(anchored, torch.arange(steps, device=anchored.device), steps)
    following = own.flip(1).cummin(1).values.flip(1)
    target = closeness.gather(1, following.clamp(max=steps - 1)[..., None].expand_as(closeness))
    return -((weights * target).sum(-1) + 1e-6).log()[following < steps].sum()
