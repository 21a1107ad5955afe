"""The paper's SGD, and Muon with AdamW, which learns more from each CPU hour."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor, distributed, nn

from unrender.nn.network import Network
from unrender.training.hardware import has_bf16
from unrender.training.recipe import TrainingConfig

_QUINTIC = (3.4445, -4.7750, 2.0315)  # Newton–Schulz coefficients of Jordan et al. 2024
_MOMENTUM = 0.95
# With a shorter memory, Adam forgets a rare token between its uses, and pushes its row away at the full rate.
_TABLE_BETAS = (0.9, 0.999)
_WARMUP_STEPS = 40
_PARTS = ("encoder.cnn.", "encoder.", "decoder.w_out.")  # and the rest


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring all singular values near 1. In fp32 it iterates on the small Gram matrix, which bf16 is too coarse for."""
    if matrix.size(0) > matrix.size(1):
        return orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    a, b, c = _QUINTIC
    if has_bf16(matrix.device):
        matrix = matrix.bfloat16()
        for _ in range(5):
            gram = matrix @ matrix.T
            matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
        return matrix.float()
    gram = matrix @ matrix.T
    factors: list[Tensor] = []
    for _ in range(5):
        if factors:
            gram = factors[-1] @ gram @ factors[-1]
        factors.append(torch.addmm(gram, gram, gram, beta=b, alpha=c))
        factors[-1].diagonal().add_(a)
    return reduce(torch.mm, [*reversed(factors), matrix])


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum, scaled to the size of AdamW's steps. Workers share the orthogonalising.

    `torch.optim.Muon` computes in bf16, which is very slow on a processor without it.
    """

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        rank, workers = (
            (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        )
        matrices = sorted(group["params"], key=lambda matrix: -matrix.numel())
        flat = matrices[0].new_zeros(sum(matrix.numel() for matrix in matrices))
        updates = flat.split([matrix.numel() for matrix in matrices])
        for index, (matrix, update) in enumerate(zip(matrices, updates, strict=True)):
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            if index % workers == rank:
                direction = orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM).flatten(1))
                update.view_as(direction).add_(direction, alpha=0.2 * max(direction.shape) ** 0.5)
        if workers > 1:
            distributed.all_reduce(flat)
        for matrix, update in zip(matrices, updates, strict=True):
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.view_as(matrix), alpha=group["lr"])


def clip_gradients(network: Network, config: TrainingConfig) -> bool:
    """Limit the gradient's norm, as a whole or in each part, and say whether it is finite."""
    parts = defaultdict(list)
    for name, parameter in network.named_parameters():
        parts[next(filter(name.startswith, _PARTS), "") if config.clip_parts else ""].append(parameter)
    return all(nn.utils.clip_grad_norm_(part, config.clip).isfinite() for part in parts.values())


def make_optimisers(network: Network, config: TrainingConfig) -> list[torch.optim.Optimizer]:
    """Build SGD for all weights, or else Muon for the hidden matrices and AdamW for the rest."""
    trained = [p for p in network.parameters() if p.requires_grad]
    if config.optimiser == "sgd":
        return [torch.optim.SGD(trained, config.learning_rate, weight_decay=config.weight_decay)]
    rates = {module.weight: config.embedding_rate for module in network.modules() if isinstance(module, nn.Embedding)}
    rates |= {decoder.w_out.weight: config.output_rate for decoder in (network.decoder, network.judge) if decoder}
    matrices = [p for p in trained if p.dim() > 1 and len(p) > 1 and p not in rates]
    faster: dict[Tensor, float] = {p: rates[p] for p in trained if rates.get(p, 1) != 1}
    return muon_with_adamw(trained, matrices, config.weight_decay, faster)


def muon_with_adamw(
    weights: Iterable[Tensor],
    matrices: Sequence[Tensor],
    weight_decay: float,
    faster: Mapping[Tensor, float] | None = None,
) -> list[torch.optim.Optimizer]:
    """Build Muon for `matrices` and AdamW for the other weights. `faster` has tables with a multiple of the rate."""
    faster = faster or {}
    apart = {*matrices, *faster}
    groups: list[dict[str, Any]] = [{"params": [p for p in weights if p not in apart]}]
    groups += [{"params": [table], "multiple": multiple, "betas": _TABLE_BETAS} for table, multiple in faster.items()]
    return [Muon(matrices, 0, weight_decay), torch.optim.AdamW(groups, 0, (0.9, 0.98), weight_decay=0, fused=True)]


def take_step(optimisers: Iterable[torch.optim.Optimizer], rate: float) -> None:
    """Take one step at this learning rate, and clear the gradients."""
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate * group.get("multiple", 1)
        optimiser.step()
        optimiser.zero_grad()


class Descent:
    """Trains a network that has no recipe, such as the finder: the rate rises, holds, and then falls to zero."""

    def __init__(
        self, network: nn.Module, matrices: Sequence[Tensor], rate: float, weight_decay: float, decay_share: float
    ) -> None:
        self._weights, self._rate, self._decay_share, self._steps = list(network.parameters()), rate, decay_share, 0
        self._optimisers = muon_with_adamw(self._weights, matrices, weight_decay)

    def step(self, loss: Tensor, left: float) -> None:
        """Lower the loss by one step, with the share `left` of the budget still to spend."""
        self._steps += 1
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 1)
        take_step(self._optimisers, self._rate * min(self._steps / _WARMUP_STEPS, 1, left / self._decay_share))
