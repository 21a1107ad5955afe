"""Start a network from a trained model that may be of another kind."""

from pathlib import Path

from torch import Tensor

from unrender.errors import UnrenderError
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.training.export import load_network

_READ_THE_CONTEXT = ("decoder.w_c.weight", "decoder.readout.correction.0.weight")


def warm_started(config: NetworkConfig, folder: Path) -> Network:
    """A network with a model's vocabulary, and its weights for every part that the two have in common."""
    source = load_network(folder)
    network = Network(config, source.vocabulary)
    own, given = network.state_dict(), _fitted(source, config)
    if (config.encoder == "rows") != (source.config.encoder == "rows") or any(
        own[name].shape != given[name].shape for name in own.keys() & given
    ):
        raise UnrenderError(f"the model in {folder} has another encoder or other sizes than the recipe")
    network.load_state_dict(given, strict=False)
    return network


def _fitted(source: Network, config: NetworkConfig) -> dict[str, Tensor]:
    """The source's weights, under the names and in the shapes that a network of `config` has for them."""
    had, given = source.config, source.state_dict()
    if (had.encoder, config.encoder) == ("sparse", "sparse-rows"):
        given = {name.replace("encoder.", "encoder.cnn.", 1): weights for name, weights in given.items()}
    if had.attention == "tracking" != config.attention:  # its context is the cells' average, then its own additions
        given |= {name: given[name][:, : had.hidden + had.width] for name in _READ_THE_CONTEXT if name in given}
    if config.attention == "coarse":  # its only score is that of the coarse cells
        given |= {name.replace(".coarse_score.", ".score."): given[name] for name in given if ".coarse_score." in name}
    return given
