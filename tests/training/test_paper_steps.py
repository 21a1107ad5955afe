from types import SimpleNamespace

import numpy as np
import pytest
import torch

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.training import checkpoint, loop
from unrender.training.batches import Sample, collate, group_by_size
from unrender.training.objective import Objective
from unrender.training.optimiser import clip_gradients
from unrender.training.recipe import Recipe, TrainingConfig


def sample(tokens=3, height=16, width=80):
    ink = np.random.default_rng(tokens).random((height, width), np.float32)
    return Sample(ink, [1] * (tokens - 1) + [0], [0] * tokens, np.empty((0, 2)), 100.0)


def network(attention="standard"):
    torch.manual_seed(0)
    return Network(NetworkConfig(channels=(4,) * 6, width=8, key=8, hidden=8, attention=attention), ESSENTIAL)


def gradients(network, **settings):
    torch.manual_seed(0)
    network.zero_grad()
    Objective(network, TrainingConfig(**settings))(collate([sample(3), sample(7)]))[0].backward()
    return {name: weights.grad.clone() for name, weights in network.named_parameters() if weights.grad is not None}


def test_the_loss_per_formula_is_larger_by_the_mean_length():
    per_token, per_formula = (gradients(network(), loss_per=unit) for unit in ("token", "formula"))
    torch.testing.assert_close(per_formula, {name: 5 * gradient for name, gradient in per_token.items()})


@pytest.mark.parametrize(("clip_parts", "norm"), [(False, 5), (True, 10)])
def test_gradients_are_clipped_as_a_whole_or_in_four_parts(clip_parts, norm):
    clipped = network()
    for weights in clipped.parameters():
        weights.grad = torch.full_like(weights, 100.0)
    assert clip_gradients(clipped, TrainingConfig(clip_parts=clip_parts))
    assert torch.cat([weights.grad.flatten() for weights in clipped.parameters()]).norm() == pytest.approx(norm, 1e-3)


def test_batches_by_size_have_as_many_pictures_and_little_padding():
    rng = np.random.default_rng(0)
    samples = [sample(rng.integers(2, 99), 8 * rng.integers(3, 8), 8 * rng.integers(10, 60)) for _ in range(960)]
    batches = group_by_size(samples, 48)
    assert sorted(id(own) for batch in batches for own in batch) == sorted(map(id, samples))
    assert {len(batch) for batch in batches} == {20}
    assert sum(collate(batch).ink.numel() for batch in batches) < 1.1 * sum(own.ink.size for own in samples)


def test_only_the_policy_gradient_or_the_straight_one_teaches_hard_attention_where_to_look():
    def of_choice(**settings):
        hard = network("hard")
        hard.decoder.attention.baseline.fill_(-3)
        found = gradients(hard, **settings)
        assert found["decoder.w_out.weight"].any()
        chooser = torch.cat([gradient.flatten() for name, gradient in found.items() if "coarse" in name])
        return chooser, float(hard.decoder.attention.baseline[0])

    (full, moved), (plain, kept), (none, _) = of_choice(), of_choice(baseline=False), of_choice(policy_gradient=False)
    assert full.any() and plain.any() and not none.any()
    assert not torch.allclose(full, plain, atol=1e-6)
    assert moved != kept == -3
    assert of_choice(policy_gradient=False, straight_through=True)[0].any()


class ScriptedTrainer(loop.Trainer):
    """Trains on one sample a step, and gets each step's development loss from a list."""

    def _batches(self):
        return iter(lambda: collate([sample()]), None)

    def _development_batches(self, formulas):
        return {"dev": [None]}

    def _forward(self, objective, batch, share=None):
        if batch:
            return super()._forward(objective, batch, share)
        self.rates.append(self.optimisers[0].param_groups[0]["lr"])
        return None, torch.tensor([self.losses[self.progress.steps - 1], 1.0, 0.0, 1.0])


@pytest.mark.parametrize(("score_minutes", "rates"), [(0, [8, 8, 8, 8, 8, 8, 4, 4]), (60, [8, 8, 8, 4])])
def test_the_rate_is_halved_when_the_development_loss_stops_falling(score_minutes, rates, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "report_scores", lambda *_: None)
    sampler, start, seen = SimpleNamespace(epoch_size=2), checkpoint.Checkpoint(network(), checkpoint.Progress()), []
    for epochs in (2, 4):  # resumed halfway
        config = TrainingConfig(epochs=epochs, learning_rate=0.008, score_minutes=score_minutes)
        trainer = ScriptedTrainer(Recipe(training=config), start, sampler, tmp_path, torch.device("cpu"))
        trainer.losses, trainer.rates = [5, 6, 3, 4, 2, 4.5, 5, 1], seen
        trainer.run([])
        start = checkpoint.load(tmp_path / loop.CHECKPOINT)
    assert seen == pytest.approx([rate / 1000 for rate in rates])
