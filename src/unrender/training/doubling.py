"""Double every width and the depth of a sparse network, so that it begins with nearly the same answers.

Each unit gets a twin (Chen et al. 2016, Net2Net). Whoever listened to it gives the two W/2 + E and W/2 − E, so that
they part in training. Layer norms see the same mean and variance. Only the rotary frequencies move, to their nearest.
"""

import re
from dataclasses import replace

import torch
from torch import Tensor

from unrender.nn.config import NetworkConfig
from unrender.nn.encoders.sparse_cnn import PATCH
from unrender.nn.encoders.sparse_transformer import HEADS
from unrender.nn.grid import frequencies
from unrender.nn.network import Network
from unrender.training.growth import LAYER_OUTPUTS, TAPS

_NOISE = 0.3  # of E, against W/2
_QUARTERS, _GATES = 4, 4  # of a cell and of the LSTM
_OF_GATES = ("decoder.input_gates", "decoder.recurrent_gates", "decoder.gate_norm")
_SAME_OUTPUTS = ("decoder.attention", "decoder.w_out", "scale_head")
_Parts = list[int]  # the lengths of an axis's parts: positive ones are doubled, negative ones stay


def is_double(had: NetworkConfig, wanted: NetworkConfig) -> bool:
    """Whether a network like the shipped one is wanted at twice its sizes."""
    return (had.encoder, had.attention) == ("sparse", "tracking") and had.readout > 0 and _twice(had) == wanted


def doubled(small: Network) -> Network:
    config, heard, weights = small.config, _heard(small.config), {}
    for name, own in small.state_dict().items():
        module = re.sub(r"(layers|coarse)\.\d+", r"\1", name.rpartition(".")[0]).replace("judge", "decoder")
        if "embedding" not in name:
            own = _inputs(own, heard.get(module, [own.size(1)])) if own.dim() == 2 else own
            if module == "encoder.layers.project":
                own = _projection(own, config.width // HEADS)
            elif not module.startswith(_SAME_OUTPUTS):
                own = _outputs(own, [config.hidden] * _GATES if module in _OF_GATES else [len(own)])
        if layer := re.fullmatch(r"encoder\.layers\.(\d+)\.(.*)", name):  # each is followed by a silent copy
            name, is_output = f"encoder.layers.{2 * int(layer[1])}.{layer[2]}", name.endswith(LAYER_OUTPUTS)
            weights[f"encoder.layers.{2 * int(layer[1]) + 1}.{layer[2]}"] = own * (not is_output)
        weights[name] = own
    large = Network(_twice(config), small.vocabulary)
    large.load_state_dict(weights)
    return large


def _twice(config: NetworkConfig) -> NetworkConfig:
    sizes = {name: 2 * getattr(config, name) for name in ("width", "hidden", "readout", "encoder_layers")}
    return replace(config, channels=tuple(2 * size for size in config.channels), **sizes)


def _heard(config: NetworkConfig) -> dict[str, _Parts]:
    """The inputs of each module that hears several parts, or one that stays."""
    (_, fine, pooled, neck), context = config.channels, [config.hidden, config.width, -config.key - 1]
    return {
        "encoder.patch": [-(PATCH**2)],
        "encoder.fine.spread": [fine] * TAPS,
        "encoder.pooled": [fine] * TAPS,
        "encoder.halve": [pooled] + [fine] * _QUARTERS,
        "encoder.coarse.spread": [neck] * TAPS,
        "encoder.layers.mix": [config.width // HEADS] * HEADS,
        "decoder.input_gates": [-config.embedding],
        "decoder.recurrent_gates": [config.hidden] * 2,
        "decoder.w_c": context,
        "decoder.readout.correction.0": context,
    }


def _outputs(weights: Tensor, parts: _Parts) -> Tensor:
    return torch.cat([torch.cat([own, own]) for own in weights.split(parts)])


def _inputs(weights: Tensor, parts: _Parts) -> Tensor:
    def twins(own: Tensor) -> Tensor:
        noise = _NOISE * own.square().mean().sqrt() * torch.randn_like(own)
        return torch.cat([own + noise, own - noise], 1) / 2

    split = weights.split([abs(part) for part in parts], 1)
    return torch.cat([twins(own) if part > 0 else own for own, part in zip(split, parts, strict=True)], 1)


def _projection(rows: Tensor, head: int) -> Tensor:
    """Queries, keys and values. A new rotary pair has its neighbour's key, and no query yet."""
    old, new = (frequencies(pairs).T for pairs in (head // 2, head))
    distance = torch.cdist((old + 1e-6).log(), (new + 1e-6).log())
    was_still, still = ((pairs.sum(1) == 0).nonzero()[:, 0] for pairs in (old, new))
    place, source = distance.argmin(1), distance.argmin(0)
    place[was_still], source[still] = still[: len(was_still)], was_still.repeat(2)[: len(still)]
    source[place] = torch.arange(len(place))
    query, key, value = rows.view(3, HEADS, 2, head // 2, -1)
    gains = torch.zeros(head).index_fill(0, place, 2**0.5)[:, None]
    parts = (query[:, :, source] * gains, key[:, :, source], value.flatten(1, 2).repeat(1, 2, 1))
    return torch.cat([part.flatten(0, -2) for part in parts]).view(-1, *rows.shape[1:])
