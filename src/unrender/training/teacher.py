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

_TEMPERATURE = 1.5


class Teacher:
    """It is no module, so that it is neither trained nor saved with its student."""

    def __init__(self, folder: Path, student: Network, device: torch.device) -> None:
        network = load_network(folder).to(device).eval()
        if not (isinstance(network.decoder, Decoder) and isinstance(student.decoder, Decoder)):
            raise UnrenderError("a network with CTC can neither teach nor be taught")
        if missing := set(student.vocabulary) - set(network.vocabulary):
            raise UnrenderError(f"the teacher in {folder} lacks {len(missing)} of the tokens, such as {min(missing)}")
        self._encoder, self._decoder = network.encoder, network.decoder
        self._ids = _places(student.vocabulary, network.vocabulary).to(device)

    def loss(self, batch: Batch, previous: Tensor, logits: Tensor) -> Tensor:
        """Sum the divergence of the student's `logits`, one row for each real token, from the teacher's."""
        real = batch.targets != PADDING
        with torch.no_grad():
            steps = self._decoder(self._encoder(batch.ink, batch.sizes), self._ids[previous], self._ids[batch.openers])
            wanted = self._decoder.logits(steps.outputs[real], steps.contexts[real]).float()[:, self._ids]
        own, wanted = ((scores / _TEMPERATURE).log_softmax(-1) for scores in (logits, wanted))
        return _TEMPERATURE**2 * functional.kl_div(own, wanted, reduction="sum", log_target=True)


def _places(tokens: Sequence[str], among: Sequence[str]) -> Tensor:
    ids = {token: index for index, token in enumerate(among)}
    return torch.tensor([ids[token] for token in tokens])
