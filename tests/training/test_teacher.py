from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

from unrender.nn.network import Network
from unrender.preprocess.ink import prepare
from unrender.render.raster import render
from unrender.runtime.manifest import SHIPPED
from unrender.training.batches import Sample, collate
from unrender.training.export.model_folder import load_network
from unrender.training.objective import Objective
from unrender.training.recipe import TrainingConfig, load_recipe
from unrender.training.teacher import Teacher
from unrender.training.warm_start import warm_start

CPU = torch.device("cpu")


@cache
def ink_of(latex):
    pixels = render([latex], dpi=130)[0]
    return prepare(np.pad(pixels, 8, constant_values=255), paper=255)[0]


def taught_part(student, label="x + 1", weight=1.0):
    """What the shipped model adds to the loss for a picture of x + 1."""
    tokens = [*map(student.vocabulary.index, label.split()), 0]
    batch = collate([Sample(ink_of("x+1"), tokens, [0] * 4, np.zeros((0, 2), np.float32), 130)])
    config = TrainingConfig(teacher_loss=weight)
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


def test_a_formula_that_the_teacher_misreads_or_has_no_token_for_is_left_to_its_label(recipe):
    student = Network(load_recipe(recipe).network, [*load_network(SHIPPED).vocabulary, new := r"\mathtt{\varsigma}"])
    assert taught_part(student, "x + 7") == taught_part(student, f"x + {new}") == 0
    assert taught_part(student, weight=3).item() == pytest.approx(3 * taught_part(student).item(), rel=1e-3)
    assert 1 < taught_part(student) < 100


def test_the_command_trains_with_a_teacher_on_pictures_that_come_again(cli, recipe, data, tmp_path, monkeypatch):
    monkeypatch.setattr("unrender.training.loop.drawers", lambda *_: 1)
    recipe.write_text(recipe.read_text() + "epochs = 2\nuses = 3\n")
    status, _, _ = cli("train", recipe, "--data", data, "-o", tmp_path, "--teacher", SHIPPED, "--workers", 1)
    assert status == 0
    assert load_network(tmp_path / "model").config.width == 48
