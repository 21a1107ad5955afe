import pytest
import torch

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.encoders.coarse_cnn import coarse_cnn
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.export.model_folder import export, load_network


def config(attention, coarse_places=True):
    sizes = {"channels": (4, 4, 8, 16), "width": 8, "embedding": 4, "hidden": 8, "score": "bilinear"}
    return NetworkConfig("sparse-rows", attention=attention, coarse_places=coarse_places, **sizes)


@pytest.mark.parametrize("coarse_places", [False, True])
@torch.no_grad()
def test_only_with_coarse_places_does_a_coarse_cell_tell_where_its_glyph_lies(coarse_places):
    torch.manual_seed(0)
    features = torch.zeros(2, 8, 4, 4)
    features[0, :, 1, 1] = features[1, :, 2, 2] = 5 * torch.randn(8)
    first, second = coarse_cnn(config("coarse", coarse_places), 8)(features)
    assert torch.allclose(first, second, atol=1e-5) != coarse_places


@pytest.mark.parametrize("attention", ["coarse", "hard"])
@pytest.mark.parametrize("size", [(8, 8), (56, 136)])
@torch.no_grad()
def test_an_exported_model_keeps_the_places_in_pictures_of_any_size(tmp_path, attention, size):
    torch.manual_seed(0)
    export(Network(config(attention), ESSENTIAL), tmp_path / "model")
    network, model, ink = load_network(tmp_path / "model").eval(), OnnxModel(tmp_path / "model"), torch.rand(size)
    start = torch.zeros(1, 1, dtype=torch.long)
    steps = network.decoder(network.encoder(ink[None], torch.tensor([size])), start, start)
    expected = network.decoder.logits(steps.outputs, steps.contexts)[0].log_softmax(-1)
    encoded = model.encode(ink.numpy())
    torch.testing.assert_close(
        torch.from_numpy(model.step(encoded, encoded.state, [0], [0])[0]), expected, atol=1e-3, rtol=0
    )


def test_coarse_places_is_refused_without_a_row_encoder():
    with pytest.raises(ValueError, match="need a row encoder"):
        NetworkConfig("sparse", channels=(4, 4, 8, 16), coarse_places=True)
