import errno
import os
import socket
import subprocess
import sys
import time
from collections import Counter

import pytest
import torch

from unrender import UnrenderError
from unrender.data import dataset
from unrender.training import checkpoint
from unrender.training.batches import Sampler, choose_vocabulary, collate, count_tokens
from unrender.training.feed import Chunks
from unrender.training.loop import CHECKPOINT, Trainer
from unrender.training.recipe import load_recipe
from unrender.training.run import Run, _starting_point

# As the command, but in fp32 on every processor.
FP32 = "import sys, torch, unrender.cli as c; torch.cpu._is_avx512_bf16_supported = lambda: False; sys.exit(c.main())"


@pytest.fixture
def nodes(recipe, data, tmp_path):
    """Start two torchrun nodes on the loopback address, each with a folder of its own."""
    started = []

    def start():
        with socket.create_server(("127.0.0.1", 0)) as free:
            meeting = f"--nnodes 2 --master-addr 127.0.0.1 --master-port {free.getsockname()[1]} --no-python".split()
        for rank in "01":
            words = sys.executable, "-c", FP32, "train", recipe, "--data", data, "-o", tmp_path / rank
            command = [sys.executable, "-m", "torch.distributed.run", "--node-rank", rank, *meeting, *words]
            environment = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]}
            started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment))
        return started[-2:]

    yield start
    for node in started:
        node.terminate()


def test_two_nodes_make_the_update_of_one_process_and_resume_after_a_kill(nodes, recipe, data, tmp_path, monkeypatch):
    text = recipe.read_text().replace('"muon"', '"sgd"').replace("batch = 2", "batch = 5") + "scale_loss = 0.3\n"
    recipe.write_text(text + "epochs = 0.001\n")
    assert [node.wait(120) for node in nodes()] == [0, 0]
    assert not (tmp_path / "1").exists()
    path = tmp_path / "0" / CHECKPOINT
    shared = checkpoint.load(path)

    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    settings, formulas = load_recipe(recipe), dataset.load(data, "train")
    torch.manual_seed(0)
    start = _starting_point(Run(settings, [data], tmp_path / "alone"), choose_vocabulary(count_tokens(formulas), 1))
    sampler = Sampler(settings.data, formulas, start.network.vocabulary, count_tokens(formulas), 0)
    before = torch.nn.utils.parameters_to_vector(start.network.parameters()).detach().clone()
    trainer = Trainer(settings, start, sampler, tmp_path / "alone", torch.device("cpu"))
    trainer.step(collate([sample for rank in (0, 1) for sample in Chunks(sampler, rank)[0][0]]))
    alone, together = (torch.nn.utils.parameters_to_vector(c.network.parameters()) - before for c in (start, shared))
    assert (alone - together).norm() < 1e-3 * alone.norm()

    recipe.write_text(text)
    first, second = nodes()
    while checkpoint.load(path).progress.steps < 5:
        assert first.poll() is second.poll() is None
        time.sleep(0.2)
    second.terminate()
    assert "run again to resume" in first.communicate(timeout=120)[1]
    assert checkpoint.load(path).progress.steps >= 5


def test_a_full_disk_leaves_the_previous_checkpoint_whole(recipe, data, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    network = _starting_point(Run(load_recipe(recipe), [data], tmp_path), choose_vocabulary(Counter("x"), 1)).network
    checkpoint.save(path := tmp_path / "run" / CHECKPOINT, network, [], checkpoint.Progress(steps=1))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UnrenderError, match="No space left"):
        checkpoint.save(path, network, [], checkpoint.Progress(steps=2))
    assert checkpoint.load(path).progress.steps == 1
    assert list(path.parent.iterdir()) == [path]


def test_shards_together_are_the_whole_data_set(cli, tmp_path):
    (tmp_path / "train.txt").write_text("a+b\n{a}+b\nx^2\ny_1\nz=3\n")
    (tmp_path / "dev.txt").write_text("y_{1}\n")
    for name, more in {"whole": [], "1": ["--shard", "1/2"], "2": ["--shard", "2/2"]}.items():
        assert (
            cli("dataset", tmp_path / "train.txt", "--dev", tmp_path / "dev.txt", "-o", tmp_path / name, *more)[0] == 0
        )
    for split in ("train", "dev"):
        whole, parts = (dataset.load_shards([tmp_path / n for n in names], split) for names in (["whole"], "12"))
        assert sorted(formula.tokens for formula in parts) == sorted(formula.tokens for formula in whole)
    assert len(dataset.load(tmp_path / "2", "train")) == 1
