import itertools
import math
from collections import defaultdict

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from unrender.latex.tokens import ESSENTIAL
from unrender.nn.attention import KINDS
from unrender.nn.attention.coarse_to_fine import sparsemax
from unrender.nn.attention.scores import Additive
from unrender.nn.config import NetworkConfig
from unrender.nn.ctc import _exclusive_logcumsumexp
from unrender.nn.grid import Grid
from unrender.nn.network import Network
from unrender.reader import load_recognizer
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.export.model_folder import Traits, export, load_network
from unrender.training.reinforce import reinforce, returns


def config(attention):
    return NetworkConfig(
        channels=(4,) * 6, width=8, key=8, embedding=4, hidden=8, attention=attention, score="bilinear"
    )


def random_grid(blocks, size):
    def level(cells, coarse=None):
        return Grid(
            3 * torch.randn(1, cells, 8), torch.ones(1, cells, dtype=bool), torch.zeros(1, cells, 2), None, coarse
        )

    return level(blocks * size, level(blocks))


@given(st.lists(st.floats(-3, 3, allow_subnormal=False), min_size=1, max_size=8))
def test_sparsemax_is_the_projection_onto_the_simplex(values):
    scores = torch.tensor(values)
    weights = sparsemax(scores)
    shifts = (scores - weights)[weights > 0]
    assert weights.min() >= 0
    assert float(weights.sum()) == pytest.approx(1, abs=1e-5)
    assert shifts.max() - shifts.min() < 1e-5
    assert (scores[weights == 0] <= shifts.max() + 1e-5).all()


@torch.no_grad()
def test_the_additive_score_is_the_papers():
    score, cells, h = Additive(config("standard")), 3 * torch.randn(2, 5, 8), 3 * torch.randn(2, 8)
    written = score.beta(torch.tanh(score.w1(h)[:, None] + score.keys(cells)))[..., 0]
    torch.testing.assert_close(score.scorer(score.keys_of(cells))(h), written)


@torch.no_grad()
def test_with_the_fine_scores_whole_say_hierarchical_attention_trains_as_standard_and_reads_as_itself():
    hierarchical, standard = (KINDS[kind](config(kind)) for kind in ("hierarchical", "standard"))
    standard.score, hierarchical.fine_say = hierarchical.score, 1.0
    hierarchical.coarse_score.keys.weight.zero_()
    grid, h = random_grid(5, 4), torch.randn(1, 8)

    def weights(attention):
        return attention.step_fn(attention.precompute(grid))(h, (), None).weights

    torch.testing.assert_close(weights(hierarchical), weights(standard))
    torch.testing.assert_close(weights(hierarchical.eval()).view(5, 4).sum(1), torch.full([5], 0.2))


@pytest.mark.parametrize("kind", ["sparsemax", "hard"])
@torch.no_grad()
def test_reading_touches_only_the_cells_that_it_opens(kind):
    torch.manual_seed(0)
    attention, h = KINDS[kind](config(kind)).eval(), torch.randn(3, 8)
    memory = attention.precompute(random_grid(20, 4))
    dense = attention.step_fn(memory)(h, (), None)
    closed = dense.weights.view(3, 20, 4).sum((0, 2)) == 0
    assert closed.sum() >= 10
    for part in memory[2:]:
        part[:, closed] = math.nan  # a mask would let these through
    sparse = attention.sparse_step_fn(memory)(h, (), None)
    torch.testing.assert_close(sparse.context, dense.context)
    assert len(sparse.opened) == (dense.weights.view(3, 20, 4).sum(2) > 0).sum()


def test_a_model_that_cannot_tell_sizes_reads_at_the_size_that_it_learnt(tmp_path, picture):
    widths = []
    for read_at in ((), (190, 210)):
        export(Network(config("coarse"), ESSENTIAL), tmp_path / "model", traits=Traits(read_at=read_at))
        widths.append(load_recognizer(tmp_path / "model").prepare(picture).scaled.ink.shape[1])
    assert widths[1] == pytest.approx(2 * widths[0], abs=16)


def test_returns_are_discounted_from_each_step():
    assert returns(torch.tensor([[1.0, 2.0, 4.0]]), 0.5).tolist() == [[3, 4, 4]]


def test_the_baseline_moves_slowly_towards_the_mean_return_of_each_step():
    baseline, real = torch.tensor([1.0, 0.0, 7.0]), torch.tensor([[True, True], [True, False]])
    reinforce(torch.zeros(2, 2), torch.tensor([[-1.0, -2.0], [-4.0, -9.0]]), real, baseline, 0.5)
    torch.testing.assert_close(baseline, torch.tensor([0.99 - 0.03, -0.02, 7.0]))


def test_reinforce_is_unbiased_and_its_baseline_lowers_the_variance(monkeypatch):
    """Three coarse cells and three steps: all 27 sequences of choices can be listed."""
    torch.manual_seed(0)
    decoder, grid = Network(config("hard"), ESSENTIAL).decoder, random_grid(3, 2)
    previous, targets, real = torch.tensor([[0, 3, 1]]), torch.tensor([[3, 1, 0]]), torch.ones(1, 3, dtype=bool)

    def follow(path):
        forced = iter(path)
        monkeypatch.setattr(torch, "multinomial", lambda *_: torch.tensor([[next(forced)]]))
        steps = decoder(grid, previous, previous)
        log_p = decoder.logits(steps.outputs, steps.contexts).log_softmax(-1)
        return steps.choices, log_p.gather(2, targets[..., None])[..., 0]

    def gradient(value):
        return torch.cat([part.flatten() for part in torch.autograd.grad(value, list(decoder.parameters()))])

    paths = list(itertools.product(range(3), repeat=3))
    exact = gradient(sum(choices.sum().exp() * rewards.sum() for choices, rewards in map(follow, paths)))
    with torch.no_grad():
        odds = torch.stack([follow(path)[0].sum().exp() for path in paths])
        mean_return = odds @ torch.cat([returns(follow(path)[1], 1) for path in paths])
    variances = []
    for baseline in (torch.zeros(3), mean_return):
        gains = (r.sum() - reinforce(c, r.detach(), real, baseline.clone(), 1) for c, r in map(follow, paths))
        estimates = torch.stack([gradient(gain) for gain in gains])
        torch.testing.assert_close(odds @ estimates, exact, atol=1e-4, rtol=1e-3)
        variances.append(odds @ (estimates - exact).square().sum(1))
    assert variances[1] < variances[0] / 2


@pytest.mark.parametrize("frames", [1, 15, 16, 17, 50])
def test_ctcs_scan_sums_all_earlier_frames(frames):
    values = 300 * torch.randn(2, frames, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(_exclusive_logcumsumexp(values)[:, 1:], values.logcumsumexp(1)[:, :-1])


@torch.no_grad()
def test_ctc_steps_multiply_to_the_probability_of_all_paths_that_spell_a_label(tmp_path):
    torch.manual_seed(0)
    export(Network(config("ctc"), ESSENTIAL), tmp_path / "model")
    network, model, ink = load_network(tmp_path / "model").eval(), OnnxModel(tmp_path / "model"), torch.rand(16, 8)
    frames = network.decoder(network.encoder(ink[None], torch.tensor([[16, 8]])))[0][0].exp().numpy()
    totals = defaultdict(float)
    for path in itertools.product(range(len(ESSENTIAL)), repeat=len(frames)):
        totals[tuple(token for token, _ in itertools.groupby(path) if token)] += frames[range(len(path)), path].prod()
    encoded = model.encode(ink.numpy())
    for label in ((), (2,), (1, 1), (3, 1, 4), (2, 2, 1)):
        state, log_p = encoded.state, 0.0
        for last, token in itertools.pairwise((0, *label, 0)):
            scores, state, *_ = model.step(encoded, state, [last], [0])
            log_p += scores[0, token]
        assert np.exp(log_p) == pytest.approx(totals[label], rel=1e-3)
