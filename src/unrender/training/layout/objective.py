"""The losses of the layout network on one page."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from unrender.document.layout.network.answers import ROLES, Relation
from unrender.nn.layout import LayoutNetwork, Scores
from unrender.training.hardware import has_bf16
from unrender.training.layout.examples import TRUTH, Example, bits
from unrender.training.vague_labels import loss_among

_USUAL = 60  # phrases of one role


def losses(network: LayoutNetwork, example: Example) -> dict[str, Tensor]:
    """A page counts as the root of its phrases, and so does each role on it, since a page's number is only one."""
    inputs = [torch.from_numpy(np.ascontiguousarray(array)) for array in example.graph]
    with torch.autocast("cpu", torch.bfloat16, has_bf16(inputs[0].device)):
        scores: Scores = network(*inputs)
    truth = {name: torch.from_numpy(example.truth[name].astype(np.int64)) for name in TRUTH.names or ()}
    is_allowed = (truth["roles"][:, None] >> torch.arange(len(ROLES))) & 1 > 0
    wrong = loss_among(scores.roles, is_allowed)
    _, groups, counts = truth["roles"].unique(return_inverse=True, return_counts=True)
    is_cell = truth["row"] >= 0
    spans = [truth[f"{axis}_end"] - truth[axis] > 1 for axis in ("row", "column")]
    traits = functional.binary_cross_entropy_with_logits(
        scores.traits, torch.stack([truth["is_header"] > 0, *spans], 1).float(), reduction="none"
    )
    found = {"role": 0.5 * (wrong / (_USUAL * counts[groups]).sqrt()).sum(), "traits": _total(traits.sum(1), is_cell)}
    for relation, (is_so, weights) in _relations(inputs[0], truth).items():
        if (sums := weights.fill_diagonal_(0).sum(1)).any() or relation is Relation.BLOCK:  # so all have a gradient
            each = functional.binary_cross_entropy_with_logits(
                scores.relations[relation], is_so.float(), weights, reduction="none"
            )
            found[relation.name.lower()] = 2 * _total(each.sum(1) / sums.clamp(min=1e-6), sums > 0)
    return found


def _total(each: Tensor, counts: Tensor) -> Tensor:
    return (each * counts).sum() / (_USUAL * counts.sum().clamp(min=1)).sqrt()


def _relations(boxes: Tensor, truth: dict[str, Tensor]) -> dict[Relation, tuple[Tensor, Tensor]]:
    """For each pair, whether it is so related and how much that counts. The nearest are the hardest."""
    starts, ends = boxes.T[:2], boxes.T[2:4]
    across, down = (torch.max(starts[:, None], starts[..., None]) - torch.min(ends[:, None], ends[..., None])).relu()

    def known(name: str) -> Tensor:
        return (truth[name] >= 0) & (truth[name] >= 0)[:, None]

    def same(name: str) -> Tensor:
        return truth[name] == truth[name][:, None]

    def shared(axis: str) -> Tensor:
        return (truth[axis] < truth[f"{axis}_end"][:, None]) & (truth[f"{axis}_end"] > truth[axis][:, None])

    in_one_table, steps = known("table") & same("table"), truth["order"] - truth["order"][:, None]
    ranks = torch.where(truth["table"] >= 0, -truth["table"] - 1, truth["order"]).unique(return_inverse=True)[1]
    is_margin = truth["roles"] == bits("furniture")
    near = 1 / (1 + across / 3 + down) ** 2 + 1e-3
    return {
        Relation.BLOCK: (same("block"), known("block") * near * ~(is_margin & is_margin[:, None])),
        Relation.TABLE: (same("table"), known("table") / (1 + (across + down) / 4)),
        Relation.ROW: (shared("row"), (in_one_table & known("row")) * (1 / (1 + down) ** 2 + 1e-3)),
        Relation.COLUMN: (shared("column"), (in_one_table & known("row")) / (1 + across / 2) / (1 + down / 4)),
        Relation.BEFORE: (steps > 0, (known("order") & (ranks != ranks[:, None])) / (1 + steps.abs().clamp(max=8))),
    }
