from dataclasses import replace

import numpy as np
import pytest
import torch

from unrender.errors import UnrenderError
from unrender.nn.network import Network
from unrender.runtime.manifest import SHIPPED
from unrender.training.batches import Sample, collate
from unrender.training.export.model_folder import load_network
from unrender.training.fixed_shapes import rounded_up
from unrender.training.objective import Objective
from unrender.training.recipe import TrainingConfig, load_recipe
from unrender.training.teacher import Teacher

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def batch_of(seed, *lengths):
    rng, samples = np.random.default_rng(seed), []
    for length in lengths:
        ink = (rng.random((24, 8 * length)) < 0.03).astype(np.float32)
        tokens, anchors = [*rng.integers(1, 50, length), 0], rng.uniform(1, 20, (length, 2)).astype(np.float32)
        samples.append(Sample(ink, tokens, [0] * (length + 1), anchors, 130))
    return collate(samples)


def loss_and_gradients(objective, batch):
    objective.zero_grad()
    (loss := objective(batch)[0]).backward()
    return loss, {name: own.grad.clone() for name, own in objective.named_parameters() if own.grad is not None}


@pytest.mark.parametrize("device", DEVICES)
def test_the_losses_and_gradients_are_the_same_with_a_judge_and_a_teacher(device):
    torch.manual_seed(0)
    shipped, device = load_network(SHIPPED), torch.device(device)
    network = Network(replace(shipped.config, judge=True), shipped.vocabulary).to(device)
    plain, fixed = (
        Objective(
            network, TrainingConfig(attention_loss=1, fixed_shapes=is_on), Teacher(SHIPPED, network, device, is_on)
        )
        for is_on in (False, True)
    )
    for batch in (batch_of(0, 3, 7), batch_of(1, 19, 4, 2), batch_of(2, 5)):  # the last has the first one's shape
        expected = loss_and_gradients(plain, batch.to(device))
        assert expected[1]["network.judge.recurrent_gates.weight"].any()
        torch.testing.assert_close(loss_and_gradients(fixed, batch.to(device)), expected, rtol=1e-3, atol=1e-4)


def test_there_are_few_sizes_and_each_has_room():
    sides = range(1, 3000)
    assert all(side <= rounded_up(side) <= max(1.5 * side + 1, 16) for side in sides)
    assert len(set(map(rounded_up, sides))) < 15


def test_a_coarse_grid_is_refused(repository, tmp_path):
    base = (repository / "recipes/full-size/hard.toml").as_posix()
    (recipe := tmp_path / "recipe.toml").write_text(f'extends = "{base}"\n[training]\nfixed_shapes = true\n')
    with pytest.raises(UnrenderError, match="fixed_shapes is not for a network with a coarse grid"):
        load_recipe(recipe)
