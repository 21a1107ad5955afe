"""Start a network from a trained model that may be of another kind."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from unrender.errors import UnrenderError
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.training.doubling import doubled, is_double
from unrender.training.export.model_folder import load_network
from unrender.training.growth import can_grow, grown
from unrender.training.recipe import Recipe

_CONTEXT_WEIGHTS = ("decoder.w_c.weight", "decoder.readout.correction.0.weight")
_AS_FINE = {
    "encoder.rows.": "encoder.coarse_rows.",
    "decoder.attention.score.w1.": "decoder.attention.coarse_score.w1.",
}
_TOKEN_TABLES = tuple(
    f"{part}.{table}." for part in ("decoder", "judge") for table in ("embedding", "opener_embedding", "w_out")
)


def warm_start(recipe: Recipe, folder: Path, tokens: Sequence[str], look_alikes: Mapping[str, str]) -> Network:
    """Build a network with a model's weights for every part that the two share. `tokens` are the data's."""
    config, source = recipe.network, load_network(folder)
    source = doubled(source) if is_double(source.config, config) else source
    choices = {"model": source.vocabulary, "data": tokens, "both": dict.fromkeys([*source.vocabulary, *tokens])}
    network = Network(config, list(choices[recipe.data.vocabulary]))
    own, given = network.state_dict(), _mapped_weights(source, config)
    origins = [token if token in source.vocabulary else look_alikes.get(token, token) for token in network.vocabulary]
    for name, table in given.items():
        if name.startswith(_TOKEN_TABLES):
            given[name] = _for_tokens(table, source.vocabulary, origins)
    if can_grow(source.config, config):
        given = grown({name: weights for name, weights in given.items() if not name.startswith("judge.")}, own)
    if config.judge:  # a new one begins as the decoder
        given = {
            name.replace("decoder.", "judge.", 1): given[name] for name in given if name.startswith("decoder.")
        } | given
    if (config.encoder == "rows") != (source.config.encoder == "rows") or any(
        own[name].shape != given[name].shape for name in own.keys() & given
    ):
        raise UnrenderError(f"the model in {folder} has another encoder or other sizes than the recipe")
    network.load_state_dict(given, strict=False)
    return network


def blend(network: nn.Module, start: nn.Module, share: float) -> None:
    """Move a network's weights a share of the way back to those from which it started. A new token's rows stay."""
    earlier = start.state_dict()
    for name, weights in network.state_dict().items():
        if weights.is_floating_point() and name in earlier:
            weights[: len(earlier[name])].lerp_(earlier[name], share)


def _for_tokens(table: Tensor, had: Sequence[str], wanted: Sequence[str]) -> Tensor:
    """Rearrange a table's rows for another vocabulary. A new token begins as the average one."""
    rows, average = dict(zip(had, table, strict=True)), table.mean(0)
    return torch.stack([rows.get(token, average) for token in wanted])


def _mapped_weights(source: Network, config: NetworkConfig) -> dict[str, Tensor]:
    """The source's weights, under the names and in the shapes that a network of `config` has for them."""
    had, given = source.config, source.state_dict()
    if (had.encoder, config.encoder) == ("sparse", "sparse-rows"):
        given = {name.replace("encoder.", "encoder.cnn.", 1): weights for name, weights in given.items()}
    if had.attention == "tracking" != config.attention:  # its context is the cells' average, then its own additions
        given |= {name: given[name][:, : had.hidden + had.width] for name in _CONTEXT_WEIGHTS if name in given}
    if had.coarse_channels != config.coarse_channels:  # those two convolutions start afresh
        given = {name: weights for name, weights in given.items() if not name.startswith("encoder.coarse_cnn.")}
    if had.encoder == "rows" and config.has_coarse_grid and not had.has_coarse_grid:  # they already count and ask
        given |= {
            new + name.removeprefix(old): given[name]
            for old, new in _AS_FINE.items()
            for name in given
            if name.startswith(old)
        }
    if config.attention == "coarse":  # its only score is that of the coarse cells
        given |= {name.replace(".coarse_score.", ".score."): given[name] for name in given if ".coarse_score." in name}
    return given
