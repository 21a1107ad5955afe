from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.judge import backwards
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.batches import Sample, collate
from unrender.training.export.model_folder import export, load_network
from unrender.training.objective import Objective
from unrender.training.recipe import load_recipe
from unrender.training.warm_start import warm_start

VOCABULARY = [*ESSENTIAL, *(token for token in "abc" if token not in ESSENTIAL)]


@pytest.fixture
def judged(recipe):
    recipe = load_recipe(recipe)
    return replace(recipe, network=replace(recipe.network, judge=True))


def test_a_formula_is_turned_round_before_its_end():
    is_real = torch.tensor([[True, True, True, True], [True, True, False, False]])
    assert backwards(is_real).tolist() == [[2, 1, 0, 3], [0, 1, 2, 3]]


def test_a_new_judge_begins_as_the_decoder_and_a_trained_one_is_kept(recipe, judged, tmp_path):
    export(Network(load_recipe(recipe).network, VOCABULARY), tmp_path / "plain")
    network = warm_start(judged, tmp_path / "plain", VOCABULARY, {})
    assert all(map(torch.equal, network.judge.parameters(), network.decoder.parameters()))
    export(Network(judged.network, VOCABULARY), tmp_path / "judged")
    kept = warm_start(judged, tmp_path / "judged", VOCABULARY, {}).judge
    assert all(map(torch.equal, kept.parameters(), load_network(tmp_path / "judged").judge.parameters()))


@pytest.mark.parametrize("fast", [False, True])
def test_reading_gives_the_scores_that_training_lowers(judged, tmp_path, fast, monkeypatch):
    torch.manual_seed(0)
    export(Network(judged.network, VOCABULARY), tmp_path / "model")
    ink = np.zeros((32, 64), np.float32)
    ink[10:22, 8:56:3] = 1
    formulas, network, seen = ["abc", "cba", "b"], load_network(tmp_path / "model").eval(), []
    original = functional.cross_entropy
    monkeypatch.setattr(functional, "cross_entropy", lambda *a, **k: seen.append(original(*a, **k)) or seen[-1])
    expected = []
    for formula in formulas:
        tokens = [*map(VOCABULARY.index, formula), 0]
        sample = Sample(ink, tokens, [0] * len(tokens), np.empty((0, 2)), 100)
        Objective(network, judged.training)(collate([sample]))[0].backward()
        expected.append(-seen[-1].item())
    model = OnnxModel(tmp_path / "model", fast)
    assert model.judge_scores(model.encode(ink), formulas) == pytest.approx(expected, abs=0.1 if fast else 0.001)
    assert abs(expected[0] - expected[1]) > 0.002 and network.judge.w_out.weight.grad.any()
