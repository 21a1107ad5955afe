import pytest
import torch

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.training.optimiser import make_optimisers, orthogonalise, take_step
from unrender.training.recipe import TrainingConfig


@pytest.mark.parametrize("shape", [(16, 80), (80, 16)])
def test_orthogonalising_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalise(torch.randn(shape) * torch.logspace(0, -1.5, shape[1])))
    assert 0.6 < values.min() <= values.max() < 1.3


@pytest.mark.parametrize(("embedding", "output"), [(1, 1), (16, 4)])
def test_the_tokens_tables_learn_at_their_own_rates(embedding, output):
    network = Network(NetworkConfig(channels=(4,) * 6, width=8, key=8, hidden=8, opener_embedding=True), ESSENTIAL)
    _, adam = make_optimisers(network, TrainingConfig(optimiser="muon", embedding_rate=embedding, output_rate=output))
    for weights in network.parameters():
        weights.data.zero_()
        weights.grad = -torch.ones_like(weights)
    take_step([adam], 0.01)
    decoder = network.decoder
    tables = decoder.embedding.weight, decoder.opener_embedding.weight, decoder.w_out.weight, decoder.w_out.bias
    assert [100 * table.mean().item() for table in tables] == pytest.approx([embedding, embedding, output, 1], 1e-4)
