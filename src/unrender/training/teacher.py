"""Let a network learn from another's probabilities, which tell more than the right token does (Hinton et al. 2015)."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from unrender.errors import UnrenderError
from unrender.nn.decoder import Decoder
from unrender.nn.network import Network
from unrender.training.batches import PADDING, Batch
from unrender.training.export.model_folder import load_network
from unrender.training.fixed_shapes import loop_of

_TEMPERATURE = 1.5
_NEVER = -1e4  # the score of a token that the teacher lacks
_MOST_DOUBT = 2.5  # its loss at any one token of a formula that it can read


class Teacher:
    """It is no module, so that it is neither trained nor saved with its student."""

    def __init__(self, folder: Path, student: Network, device: torch.device, fixed_shapes: bool = False) -> None:
        network = load_network(folder).to(device).eval()
        if not (isinstance(network.decoder, Decoder) and isinstance(student.decoder, Decoder)):
            raise UnrenderError("a network with CTC can neither teach nor be taught")
        self._encoder, self._decoder = network.encoder, network.decoder
        self._loop = loop_of(network.decoder, fixed_shapes and not network.config.has_coarse_grid)
        self._ids = _places(student.vocabulary, network.vocabulary).to(device)

    def loss(self, batch: Batch, previous: Tensor, logits: Tensor) -> Tensor:
        """Sum the divergence of the student's `logits`, one row for each real token, from the teacher's.

        A formula that the teacher cannot read is left to its label, so that the student can learn what is new.
        """
        real, ids = batch.targets != PADDING, self._ids.clamp(min=0)
        with torch.no_grad():
            steps = self._loop(self._encoder(batch.ink, batch.sizes), ids[previous], ids[batch.openers])
            wanted = self._decoder.logits(steps.outputs[real], steps.contexts[real]).float()[:, ids]
            wanted[:, self._ids < 0] = _NEVER
            doubts = functional.cross_entropy(wanted, batch.targets[real], reduction="none")
            is_known = torch.zeros_like(real, dtype=doubts.dtype).masked_scatter(real, doubts).amax(1) < _MOST_DOUBT
            is_taught = is_known[:, None].expand_as(real)[real]
        own, wanted = ((scores[is_taught] / _TEMPERATURE).log_softmax(-1) for scores in (logits, wanted))
        return _TEMPERATURE**2 * functional.kl_div(own, wanted, reduction="sum", log_target=True)


def _places(tokens: Sequence[str], among: Sequence[str]) -> Tensor:
    ids = {token: index for index, token in enumerate(among)}
    return torch.tensor([ids.get(token, -1) for token in tokens])
