from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import DeferredGradMatmul
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.export.model_folder import export, load_network
from unrender.training.recipe import load_recipe

VOCABULARY = [*ESSENTIAL, "x", "y", "^{"]
ROWS = NetworkConfig(channels=(4, 4, 8, 8, 8, 8), width=16, key=12, embedding=6, hidden=20)
SPARSE = replace(
    ROWS, encoder="sparse", channels=(8, 8, 8, 8), width=48, readout=8, layer_norm=True, opener_embedding=True
)
CONFIGS = {
    "additive": ROWS,
    "bilinear": replace(ROWS, score="bilinear"),
    "hierarchical": replace(ROWS, attention="hierarchical"),
    "sparsemax": replace(ROWS, attention="sparsemax", score="bilinear"),
    "hard": replace(ROWS, attention="hard"),
    "place code": replace(ROWS, attention="hard", score="bilinear", place_code=True),
    "coarse only": replace(ROWS, attention="coarse"),
    "no row encoder": replace(ROWS, row_encoder=False),
    "no positional embeddings": replace(ROWS, positional=False),
    "tracking": replace(SPARSE, attention="tracking"),
}


def build(config):
    torch.manual_seed(0)
    return Network(config, VOCABULARY).eval()


def scribble(height, width):
    ink = torch.rand(height, width)
    return ink * (ink > 0.98)


def scores(network, ink, tokens):
    grid = network.encoder(ink, torch.tensor([ink.shape[1:]] * len(ink)))
    tokens = torch.tensor([tokens] * len(ink))
    return network.decoder.logits(*network.decoder(grid, tokens, tokens)[:2]).log_softmax(-1)


@pytest.mark.parametrize("name", CONFIGS)
@torch.no_grad()
def test_the_export_gives_the_same_scores_as_pytorch(name, tmp_path):
    export(build(CONFIGS[name]), tmp_path / "model")
    network, model = load_network(tmp_path / "model").eval(), OnnxModel(tmp_path / "model")
    for shape in ((8, 8), (40, 136)):
        ink, tokens = scribble(*shape), [0, 5, 7, 6, 1]
        ink[3, 3] = 1
        encoded = model.encode(ink.numpy())
        state = [part.repeat(3, 0) for part in encoded.state]
        for token, expected in zip(tokens, scores(network, ink[None], tokens)[0], strict=True):
            found, state, *_ = model.step(encoded, state, [token] * 3, [token] * 3)
            np.testing.assert_allclose(found, expected.expand(3, -1), atol=1e-4)


@torch.no_grad()
def test_the_sparse_encoder_ignores_padding_and_neighbours():
    network, small, batch = build(CONFIGS["tracking"]), scribble(24, 64), torch.zeros(2, 48, 160)
    batch[0], batch[1, :24, :64] = scribble(48, 160), small
    torch.testing.assert_close(scores(network, batch, [0, 5, 6])[1], scores(network, small[None], [0, 5, 6])[0])


@pytest.mark.parametrize("place_code", [True, False])
@pytest.mark.parametrize("positional", [True, False])
@torch.no_grad()
def test_positional_embeddings_tell_equal_rows_apart(positional, place_code):
    network = build(replace(ROWS, positional=positional, place_code=place_code))
    grid = network.encoder.rows(torch.ones(1, 8, 2, 5), torch.tensor([[2, 5]]))
    assert torch.allclose(*grid.cells[0], atol=1e-3) != positional


@torch.no_grad()
def test_each_coarse_cell_is_followed_by_the_fine_cells_that_it_covers():
    grid = build(CONFIGS["hard"]).encoder(scribble(40, 72)[None], torch.tensor([[40, 72]]))
    assert (grid.valid.sum(), grid.coarse.valid.sum()) == (5 * 9, 2 * 3)
    offsets = grid.places.view(6, 16, 2) - grid.coarse.places.view(6, 1, 2)
    assert offsets[grid.valid.view(6, 16)].abs().max() == 1.5


@pytest.mark.parametrize("name", ["additive", "bilinear", "hierarchical", "tracking"])
def test_bf16_gives_about_the_gradient_of_fp32(name):
    network, ink, gradients = build(CONFIGS[name]), torch.stack([scribble(24, 64), scribble(24, 64)]), []
    for enabled in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=enabled):
            loss = scores(network, ink, [0, 5, 6])[..., 5].sum()
        found = torch.autograd.grad(
            loss, [*network.encoder.parameters(), *network.decoder.parameters()], allow_unused=True
        )
        gradients.append(torch.cat([gradient.flatten() for gradient in found if gradient is not None]))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.98


@pytest.mark.parametrize("leading", [(), (3,)])
def test_a_shared_matrix_gets_the_gradient_that_autograd_gives(leading):
    matrix, start = torch.randn(*leading, 4, 4, requires_grad=True), torch.randn(*leading, 2, 4, requires_grad=True)

    def gradients(multiply):
        rows = start
        for _ in range(5):
            rows = multiply(rows).tanh()
        return torch.autograd.grad(rows.square().sum(), [matrix, start])

    torch.testing.assert_close(gradients(DeferredGradMatmul(matrix)), gradients(lambda rows: rows @ matrix))


def test_the_papers_recipe_has_the_size_that_the_docs_account_for():
    config = load_recipe(Path(__file__).parents[2] / "recipes/paper.toml").network
    network = Network(config, [f"t{i}" for i in range(500)])
    parts = network.encoder.cnn, network.encoder.rows, network.decoder
    assert [sum(p.numel() for p in part.parameters()) for part in parts] == [4_502_272, 1_642_496, 3_608_628]
