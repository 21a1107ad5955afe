"""Carry a trained network's weights into a larger one, which at first gives the same answers.

A new unit keeps its random inputs, and nothing listens to it yet. Only sizes that no normalisation spans can grow.
"""

from dataclasses import replace

from torch import Tensor

from unrender.nn.config import NetworkConfig

TAPS = 9  # of a 3 × 3 convolution, whose inputs are one tap's channels after another's
LAYER_OUTPUTS = (".mix.weight", ".mix.bias", ".feed_forward.3.weight", ".feed_forward.3.bias")


def can_grow(had: NetworkConfig, wanted: NetworkConfig) -> bool:
    """Whether two sparse networks differ only in the patches, the pooling, the necks, the layers and the readout."""
    sizes = [(*config.channels, config.encoder_layers, config.readout) for config in (had, wanted)]
    rest = replace(wanted, channels=had.channels, encoder_layers=had.encoder_layers, readout=had.readout)
    is_alike = had == rest and had.encoder == "sparse" and had.channels[1] == wanted.channels[1] and had.readout > 0
    return is_alike and all(old <= new for old, new in zip(*sizes, strict=True))


def grown(given: dict[str, Tensor], fresh: dict[str, Tensor]) -> dict[str, Tensor]:
    """Lay the given weights into the fresh ones of the larger network."""
    weights = {}
    for name, own in fresh.items():
        weights[name] = own = own.clone()
        if (old := given.get(name)) is None:
            own *= not name.endswith(LAYER_OUTPUTS)
        elif own.shape[1:] == old.shape[1:]:
            own[: len(old)] = old
        elif name == "encoder.halve.weight":  # its inputs are the pooled channels, and then the fine ones
            pooled, added = len(given["encoder.pooled.bias"]), own.size(1) - old.size(1)
            own.zero_()
            own[:, :pooled], own[:, pooled + added :] = old[:, :pooled], old[:, pooled:]
        else:
            taps = old.view(len(old), TAPS if name.endswith(".spread.weight") else 1, -1)
            own.zero_().view(*taps.shape[:2], -1)[..., : taps.size(2)] = taps
    return weights
