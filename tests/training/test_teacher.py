from dataclasses import replace

import numpy as np
import pytest
import torch

from unrender.errors import UnrenderError
from unrender.nn.network import Network
from unrender.runtime.manifest import SHIPPED
from unrender.training.batches import Sample, collate
from unrender.training.export.model_folder import load_network
from unrender.training.objective import Objective
from unrender.training.recipe import TrainingConfig, load_recipe
from unrender.training.teacher import Teacher
from unrender.training.warm_start import warm_start

CPU = torch.device("cpu")


def batch_for(network):
    ink = np.random.default_rng(0).random((24, 64), np.float32)
    tokens = [*map(network.vocabulary.index, "x+1"), 0]
    return collate([Sample(ink, tokens, [0] * 4, np.zeros((0, 2), np.float32), 100)])


def taught_part(student):
    config, batch = TrainingConfig(), batch_for(student)
    return Objective(student, config, Teacher(SHIPPED, student, CPU))(batch)[0] - Objective(student, config)(batch)[0]


def test_a_teacher_adds_nothing_for_its_twin_whatever_the_order_of_the_tokens(repository):
    recipe, tokens = load_recipe(repository / "recipes/default.toml"), load_network(SHIPPED).vocabulary
    recipe = replace(recipe, data=replace(recipe.data, vocabulary="data"))
    twin = warm_start(recipe, SHIPPED, [tokens[0], *tokens[:0:-1]], {})
    assert taught_part(twin.train()).item() == pytest.approx(0, abs=1e-3)


def test_it_corrects_another_network_but_not_its_development_loss(recipe):
    student = Network(load_recipe(recipe).network, load_network(SHIPPED).vocabulary)
    (part := taught_part(student)).backward()
    assert part > 1
    assert student.decoder.w_out.weight.grad.abs().sum() > 0.1
    assert taught_part(student.eval()) == 0


def test_a_teacher_that_lacks_a_token_is_refused(recipe):
    student = Network(load_recipe(recipe).network, [*load_network(SHIPPED).vocabulary, r"\mathtt{\varsigma}"])
    with pytest.raises(UnrenderError, match="lacks 1 of the tokens"):
        Teacher(SHIPPED, student, CPU)


def test_the_command_trains_with_a_teacher_on_pictures_that_come_again(cli, recipe, data, tmp_path, monkeypatch):
    monkeypatch.setattr("unrender.training.loop.drawers", lambda *_: 1)
    recipe.write_text(recipe.read_text() + "epochs = 2\nuses = 3\n")
    status, _, _ = cli("train", recipe, "--data", data, "-o", tmp_path, "--teacher", SHIPPED, "--workers", 1)
    assert status == 0
    assert load_network(tmp_path / "model").config.width == 48
