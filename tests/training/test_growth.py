from dataclasses import replace

import pytest
import torch

from unrender.errors import UnrenderError
from unrender.training.export.model_folder import load_network
from unrender.training.recipe import Recipe, load_recipe
from unrender.training.warm_start import warm_start


def outputs(network):
    ink = torch.rand(1, 24, 64, generator=torch.Generator().manual_seed(0))
    tokens = torch.tensor([[0, 40, 50]])
    steps = network.decoder(network.encoder(ink, torch.tensor([[24, 64]])), tokens, tokens * 0)
    return network.decoder.logits(steps.outputs, steps.contexts)


def test_a_grown_network_begins_with_the_same_scores_and_its_new_units_learn(repository):
    folder = repository / "src/unrender/weights"
    small = load_network(folder)
    patch, fine, pooled, neck = small.config.channels
    sizes = {"channels": (patch + 8, fine, pooled + 8, neck + 8), "encoder_layers": 4, "readout": 600}
    large = warm_start(Recipe(replace(small.config, **sizes)), folder, [], {})
    scores = outputs(large)
    assert torch.allclose(scores, outputs(small), atol=1e-3)
    scores.square().sum().backward()
    assert large.encoder.layers[3].mix.weight.grad.any() and large.encoder.patch_out.weight.grad[:, patch:].any()
    with pytest.raises(UnrenderError, match="other sizes"):
        warm_start(Recipe(replace(small.config, channels=(patch - 8, fine, pooled, neck))), folder, [], {})


def test_a_doubled_network_begins_with_nearly_the_same_scores_and_its_twins_differ(repository):
    small = load_network(folder := repository / "src/unrender/weights")
    large = warm_start(load_recipe(repository / "recipes/large.toml"), folder, [], {})
    assert (large.config.width, large.config.encoder_layers) == (
        2 * small.config.width,
        2 * small.config.encoder_layers,
    )
    own, given = (outputs(network).softmax(-1) for network in (large, small))
    assert (own - given).abs().sum(-1).max() < 0.2
    assert not torch.allclose(*large.decoder.w_out.weight.chunk(2, 1))
