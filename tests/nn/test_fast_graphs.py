from dataclasses import replace

import numpy as np
import pytest
import torch

from unrender.latex.grammar import State
from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.export.model_folder import export

PLAIN = NetworkConfig("sparse", (16, 8, 24, 16), width=48, attention="tracking", key=12, embedding=6, hidden=20)
FULL = replace(PLAIN, readout=8, layer_norm=True, opener_embedding=True)


def exported(config, folder):
    """A random network, with attention so sharp that a wrong place or window shows."""
    torch.manual_seed(0)
    network = Network(config, [*ESSENTIAL, "x", "y"]).requires_grad_(False)
    network.scale_head.weight.normal_(0, 0.2)
    for layer in network.encoder.layers:
        layer.project.weight *= 3
    export(network, folder / "model")
    return OnnxModel(folder / "model"), OnnxModel(folder / "model", fast=True)


@pytest.fixture(scope="module", params=[PLAIN, FULL], ids=["plain", "full"])
def models(request, tmp_path_factory):
    return exported(request.param, tmp_path_factory.mktemp("fast"))


def scribble(*shape):
    ink = np.random.default_rng(0).random(shape, np.float32)
    ink[0, 0] = ink[-1, -1] = 1
    return ink * (ink > 0.97)


def assert_near(found, expected):
    """No cell or step is further off than int8 explains."""
    assert found.shape == expected.shape
    assert (np.linalg.norm(found - expected, axis=-1) <= 0.15 * np.linalg.norm(expected, axis=-1)).all()


@pytest.mark.parametrize("shape", [(8, 8), (40, 400), (328, 248)], ids=["one cell", "one block", "three blocks"])
def test_the_fast_encoder_gives_the_cells_of_the_exact_one(models, shape):
    exact, fast = (model.encode(scribble(*shape)) for model in models)
    assert fast.scale == pytest.approx(exact.scale, rel=0.01)
    np.testing.assert_equal([fast.places, fast.valid, fast.state], [exact.places, exact.valid, exact.state])
    assert_near(fast.memory["memory0"].ravel(), exact.memory["memory0"].ravel())  # a key alone is too short to judge
    assert_near(fast.memory["memory1"], exact.memory["memory1"])
    np.testing.assert_equal(fast.memory["memory2"], exact.memory["memory2"])


def test_the_fast_decoder_takes_the_steps_of_the_exact_one(models):
    exact, fast = models
    encoded = exact.encode(scribble(24, 96))
    state = encoded.state
    for token, opener in (0, 0), (5, 0), (1, 3), (6, 2), (6, 0):
        chunk = fast.run_greedily(encoded, state, token, [opener, *State().stack()[1:]], 1)
        scores, state, *_ = exact.step(encoded, state, [token], [opener])
        np.testing.assert_allclose(chunk.scores, scores, atol=0.03)
        for found, expected in zip(chunk.state(0), state, strict=True):
            assert_near(found, expected)


def test_another_kind_of_attention_is_read_with_a_beam(tmp_path):
    assert not exported(replace(PLAIN, attention="standard"), tmp_path)[1].capabilities.has_greedy_loop
