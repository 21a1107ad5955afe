import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from PIL import Image

import unrender
from unrender.data.formula import Formula
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import ESSENTIAL, to_tokens
from unrender.nn.network import Network
from unrender.render.raster import as_in_paper, render
from unrender.runtime.onnx_model import OnnxModel
from unrender.training import checkpoint
from unrender.training.batches import Sampler, choose_vocabulary, collate, count_tokens
from unrender.training.export.model_folder import export, load_network
from unrender.training.objective import Objective
from unrender.training.optimiser import clip_gradients, make_optimisers
from unrender.training.recipe import load_recipe
from unrender.training.warm_start import blend

RECIPES = Path(__file__).parents[2] / "recipes"


def test_the_papers_recipe_learns_a_few_formulas_by_heart(tmp_path):
    sources = ["a+b", "x^{2}", "y_{n}", "b=2"]
    recipe = load_recipe(RECIPES / "paper.toml")
    formulas = [Formula("few", source, " ".join(to_tokens(normal_form(source)))) for source in sources]
    counts = count_tokens(formulas)
    torch.manual_seed(0)
    network = Network(recipe.network, choose_vocabulary(counts, 1))
    sampler = Sampler(recipe.data, formulas, network.vocabulary, counts, 0)
    batch = collate(list(sampler.samples(formulas)))
    objective, (sgd,) = Objective(network, recipe.training), make_optimisers(network, recipe.training)
    for _ in range(400):
        loss, _ = objective(batch)
        if loss < 0.1:
            break
        sgd.zero_grad()
        loss.backward()
        clip_gradients(network, recipe.training)
        sgd.step()
    export(network, tmp_path / "model")
    results = unrender.Reader(tmp_path / "model").read_many(map(as_in_paper, render(sources)))
    assert [result.latex for result in results] == sources


def test_training_ends_in_a_model_a_curve_and_falling_scores(cli, recipe, data, tmp_path, picture):
    text = recipe.read_text().replace("[data]", "[data]\ncalibration_formulas = 2")
    recipe.write_text(text + "epochs = 6\nscore_minutes = 0.02\n")
    status, out, err = cli("train", recipe, "--data", data, "-o", tmp_path / "run", "--workers", 1)
    assert (status, out.strip()) == (0, str(tmp_path / "run/model"))
    assert "dev right" in err
    history = json.loads((tmp_path / "run/history.json").read_text())
    assert history[-1]["loss"] < history[0]["loss"]
    assert Image.open(tmp_path / "run/curve.png").width > 500
    assert unrender.Reader(tmp_path / "run/model").read(picture).latex
    assert len(json.loads((tmp_path / "run/model/model.json").read_text())["calibration"]) == 7

    recipe.write_text(recipe.read_text().replace("learning_rate = 0.01", "learning_rate = 1e-9\nseed = 1"))
    words = "--minutes", 0.001, "--init", tmp_path / "run/model", "--workers", 1
    assert cli("train", recipe, "--data", data, "-o", tmp_path / "more", *words)[0] == 0
    before, after = (load_network(tmp_path / name / "model").state_dict() for name in ("run", "more"))
    torch.testing.assert_close(before, after)


def test_init_share_blends_the_exported_weights_with_those_that_the_run_began_with(cli, recipe, data, tmp_path):
    recipe.write_text(recipe.read_text() + "epochs = 0.5\ninit_share = 0.25\n")
    words = "train", recipe, "--data", data, "--workers", 1
    assert cli(*words, "-o", tmp_path / "first")[0] == 0
    words += "--init", tmp_path / "first/model", "-o", tmp_path / "second"
    assert cli(*words)[0] == 0
    start, blended = (load_network(tmp_path / name / "model").decoder.w_c.weight for name in ("first", "second"))
    trained = checkpoint.load(tmp_path / "second/checkpoint.safetensors").network.decoder.w_c.weight
    assert (trained - start).abs().max() > 0.01
    torch.testing.assert_close(blended, 0.25 * start + 0.75 * trained, atol=5e-4, rtol=0)

    assert cli(*words)[0] == 0
    for model, run in ("second/model", "second"), ("second/model", "first"):
        status, _, err = cli(*words, "--init", tmp_path / model, "-o", tmp_path / run)
        assert status
        assert "began with, which is not" in err

    recipe.write_text(recipe.read_text().replace("hidden = 48", "hidden = 32"))
    status, _, err = cli(*words)
    assert status
    assert "init_share needs the network and the vocabulary of the model" in err


def test_a_mean_with_the_starting_weights_leaves_a_new_tokens_rows(recipe):
    start, trained = (Network(load_recipe(recipe).network, [*ESSENTIAL, *more]) for more in ("x", "xy"))
    before = trained.decoder.w_out.weight.detach().clone()
    blend(trained, start, 0.25)
    expected = torch.cat([0.25 * start.decoder.w_out.weight + 0.75 * before[:-1], before[-1:]])
    torch.testing.assert_close(trained.decoder.w_out.weight, expected)


def test_a_killed_run_of_two_workers_resumes_from_its_checkpoint(cli, recipe, data, tmp_path):
    words, path = ["train", recipe, "--data", data, "-o", tmp_path], tmp_path / "checkpoint.safetensors"
    process = subprocess.Popen([sys.executable, "-m", "unrender", *words, "--workers", "2"], stdout=subprocess.PIPE)
    try:
        while not path.exists() or checkpoint.load(path).progress.steps < 20:
            assert process.poll() is None
            time.sleep(0.2)
    finally:
        process.kill()
        process.communicate(timeout=60)  # returns once the workers, which share the pipe, have gone too
    killed = checkpoint.load(path).progress
    assert cli(*words, "--workers", 1, "--minutes", killed.seconds / 60 + 1e-6)[0] == 0
    resumed = checkpoint.load(path)
    assert resumed.progress.steps == resumed.optimiser_state["optimiser/AdamW/0/step"] == killed.steps + 1


def test_a_damaged_checkpoint_is_reported_and_kept(cli, recipe, data, tmp_path):
    (tmp_path / "checkpoint.safetensors").write_bytes(b"rubbish")
    status, _, err = cli("train", recipe, "--data", data, "-o", tmp_path, "--workers", 1)
    assert status == 1
    assert "checkpoint.safetensors is damaged" in err
    assert (tmp_path / "checkpoint.safetensors").read_bytes() == b"rubbish"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[network]\nwidht = 8", "unknown setting widht"),
        ("[network]\nattention = 'soft'", "attention must be standard or"),
        ("[data]\nbatch = '20'", "batch must be of type int"),
        ("[data.fonts]\ncomic = 1", "unknown font comic"),
        ("[training]\nminutes = 0", "must be positive"),
        ("[network", "line 1"),
        ("extends = 'tiny.toml'", "extends itself"),
        ("extends = 'absent.toml'", "absent.toml: No such file"),
    ],
)
def test_a_bad_recipe_names_its_fault(cli, recipe, data, text, cause):
    recipe.write_text(text + "\n")
    status, _, err = cli("train", recipe, "--data", data)
    assert status == 1
    assert cause in err


@pytest.mark.parametrize("path", sorted(RECIPES.rglob("*.toml")), ids=lambda path: path.stem)
def test_every_recipe_builds_its_network(path):
    assert Network(load_recipe(path).network, ["x"]).decoder.w_out.out_features == 1


def test_every_kind_trains_from_a_hierarchical_model_and_keeps_its_weights(cli, data, tmp_path):
    def train(attention, *more):
        recipe = tmp_path / f"{attention}.toml"
        network = f"channels = [4, 4, 8, 8, 8, 8]\nwidth = 16\nkey = 8\nhidden = 16\nattention = '{attention}'"
        training = f"epochs = 0.2\nlearning_rate = 1e-3\nseed = {len(more)}"  # so that only --init gives equal weights
        recipe.write_text(f"[network]\n{network}\n[data]\nbatch = 2\n[training]\n{training}")
        assert cli("train", recipe, "--data", data, "-o", tmp_path / attention, "--workers", 1, *more)[0] == 0
        return load_network(tmp_path / attention / "model").state_dict()

    base = train("hierarchical")
    for attention in ("sparsemax", "hard", "coarse", "ctc"):
        weights = train(attention, "--init", tmp_path / "hierarchical/model")
        torch.testing.assert_close(weights["encoder.cnn.0.weight"], base["encoder.cnn.0.weight"], atol=0.01, rtol=0)
        assert attention != "hard" or weights["decoder.attention.baseline"][0] < 0


def test_sparse_rows_trains_with_a_frozen_cnn_and_reads_as_its_network_does(cli, data, tmp_path):
    start, recipe = tmp_path / "start", tmp_path / "short.toml"
    export(Network(load_recipe(RECIPES / "coarse-to-fine/hard.toml").network, [*ESSENTIAL, *"abxy+=12n"]), start)
    settings = "[data]\nbatch = 2\ncorpora = {}\n[training]\nepochs = 0.1\nwarmup_steps = 0"
    recipe.write_text(f"extends = '{RECIPES / 'coarse-to-fine/hard.toml'}'\n{settings}")
    assert cli("train", recipe, "--data", data, "-o", tmp_path, "--init", start, "--workers", 1)[0] == 0
    before, after = load_network(start), load_network(tmp_path / "model").eval()
    assert (after.config.encoder, after.config.block) == ("sparse-rows", 4)
    torch.testing.assert_close(before.encoder.cnn.state_dict(), after.encoder.cnn.state_dict())
    for name in ("encoder.rows.rnn.weight_hh_l0", "encoder.coarse_cnn.0.weight"):
        assert 0 < (before.get_parameter(name) - after.get_parameter(name)).abs().max() < 0.05

    ink, start_token = (torch.rand(40, 104) > 0.8).float(), torch.zeros(1, 1, dtype=torch.long)
    steps = after.decoder(after.encoder(ink[None], torch.tensor([ink.shape])), start_token, start_token)
    expected = after.decoder.logits(steps.outputs, steps.contexts)[0].log_softmax(-1)
    model = OnnxModel(tmp_path / "model")
    encoded = model.encode(ink.numpy())
    exported = model.step(encoded, encoded.state, [0], [0])[0]
    torch.testing.assert_close(torch.from_numpy(exported), expected, atol=0.02, rtol=0)


def test_a_frozen_dense_cnn_keeps_its_statistics_while_attention_is_handed_over(cli, recipe, data, tmp_path):
    dense = 'encoder = "rows"\nchannels = [4, 4, 4, 4, 8, 48]'
    text = recipe.read_text().replace('encoder = "sparse"\nchannels = [16, 16, 16, 16]', dense)
    recipe.write_text(text.replace("tracking", "standard").replace("0.01", "0.002") + "epochs = 0.3\n")
    assert cli("train", recipe, "--data", data, "-o", tmp_path / "standard", "--workers", 1)[0] == 0
    network = "[network]\nattention = 'hierarchical'\nfrozen_cnn = true\ncoarse_places = true"
    (child := recipe.with_name("child.toml")).write_text(
        f"extends = 'tiny.toml'\n{network}\n[training]\nhandover_steps = 3\nborrows_scale = true"
    )
    start = tmp_path / "standard/model"
    assert cli("train", child, "--data", data, "-o", tmp_path / "coarse", "--init", start, "--workers", 1)[0] == 0
    before, after = load_network(start).encoder, load_network(tmp_path / "coarse/model").encoder
    torch.testing.assert_close(before.cnn.state_dict(), after.cnn.state_dict(), atol=0, rtol=0)
    assert OnnxModel(tmp_path / "coarse/model").capabilities.borrows_scale
    assert not torch.equal(before.rows.rnn.weight_hh_l0, after.coarse_rows.rnn.weight_hh_l0)
    torch.testing.assert_close(before.rows.rnn.weight_hh_l0, after.coarse_rows.rnn.weight_hh_l0, atol=0.05, rtol=0)


def test_a_recipe_keeps_the_settings_that_it_extends(recipe):
    child = recipe.with_name("child.toml")
    child.write_text("extends = 'tiny.toml'\n[network]\nhidden = 8\n")
    parent = load_recipe(recipe)
    assert load_recipe(child) == replace(parent, network=replace(parent.network, hidden=8))


def test_training_runs_in_bf16_where_the_processor_has_it(cli, recipe, data, tmp_path, monkeypatch):
    losses = []
    recipe.write_text(recipe.read_text() + "epochs = 0.5\n")
    for has_it in (False, True):
        for feature in ("_is_avx512_bf16_supported", "_is_amx_tile_supported"):
            monkeypatch.setattr(torch.cpu, feature, lambda answer=has_it: answer)
        assert cli("train", recipe, "--data", data, "-o", tmp_path / str(has_it), "--workers", 1)[0] == 0
        losses.append(json.loads((tmp_path / str(has_it) / "history.json").read_text())[-1]["loss"])
    assert losses[0] != losses[1]
    assert losses[1] == pytest.approx(losses[0], rel=0.05)
