import random
from itertools import islice

import numpy as np
import pytest
import torch

from unrender.runtime import line_network
from unrender.runtime.onnx_model import run_graph
from unrender.training import lines
from unrender.training.export.lone_graph import load_weights


@pytest.fixture(scope="module")
def batch(passages_and_tables):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_POOL", 1)
        return list(islice(lines.shuffled(passages_and_tables, random.Random(0)), 48))


def test_the_labels_are_what_the_shipped_network_reads_in_most_lines(batch):
    read = ("".join(character.text for character in line_network.read_line(255 - line.ink)) for line in batch)
    assert (
        np.mean(
            [text == "".join(letter.text for letter in line.letters) for text, line in zip(read, batch, strict=True)]
        )
        > 0.5
    )


def test_a_run_goes_on_from_the_shipped_weights_and_writes_what_it_has_learnt(batch, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "shuffled", lambda *_: iter(batch * 1000))
    monkeypatch.setattr(lines, "tune_process", lambda: None)
    output = tmp_path / "lines.onnx"
    lines.main(["data", "-o", str(output), "--minutes", "0.03", "--rate", "1e-3", "--init", str(line_network.WEIGHTS)])
    before, after = (load_weights(lines.new_network(), path) for path in (line_network.WEIGHTS, output))
    covering = torch.nn.Linear(after.head.in_features, after.head.out_features)
    assert lines.losses(after, covering, batch[:24])[0] < lines.losses(before, covering, batch[:24])[0]
    ink = np.float32(batch[0].ink[None, :, :120]) / 255
    assert np.allclose(run_graph(output, {"ink": ink})[0], after(torch.from_numpy(ink)).detach(), atol=1e-3)
