import random
from itertools import islice

import numpy as np
import pytest
import torch

from unrender.document.layout.network.answers import ROLES, Relation
from unrender.nn.layout import LayoutNetwork
from unrender.runtime.onnx_model import run_graph
from unrender.synthesis.web.labels import Part
from unrender.training.export.lone_graph import load_weights
from unrender.training.layout import examples, pages
from unrender.training.layout.__main__ import export, main
from unrender.training.layout.objective import losses
from unrender.training.layout.variation import varied
from unrender.training.optimiser import Descent


@pytest.fixture(scope="module")
def printed(passages_and_tables):
    """Six pages or more, of which one has a table."""
    found = []
    for page in islice(pages.printed(passages_and_tables, random.Random(0)), 60):
        found.append(page)
        if len(found) >= 6 and any(own.truth["row"].max() > 1 for own in found):
            break
    return found


@pytest.fixture(scope="module")
def with_table(printed):
    return min((page for page in printed if page.truth["row"].max() > 1), key=lambda page: len(page.truth))


def test_nearly_every_phrase_of_a_printed_page_has_its_truth(printed):
    assert np.concatenate([page.truth["block"] >= 0 for page in printed]).mean() > 0.9


def test_a_cell_lies_beneath_those_of_earlier_rows(with_table):
    cells = with_table.only(np.flatnonzero(with_table.truth["table"] == with_table.truth["table"].max()))
    middles, truth = cells.graph.boxes[:, 1:4:2].mean(1), cells.truth
    is_earlier = truth["row_end"][:, None] <= truth["row"]
    assert is_earlier.any() and (middles[:, None] < middles)[is_earlier].all()


def test_a_paragraph_is_a_new_block_in_the_next_column():
    boxes = [(0, 80, 40, 90), (0, 90, 40, 100), (50, 0, 90, 10)]
    assert pages._truth_of([Part(box, "text", 7) for box in boxes])["block"].tolist() == [0, 0, 1]


def test_examples_are_saved_whole(printed, tmp_path):
    examples.save(tmp_path / "pages.npz", printed)
    for saved, loaded in zip(printed, examples.load(tmp_path / "pages.npz"), strict=True):
        assert all(map(np.array_equal, (*saved.graph, saved.truth), (*loaded.graph, loaded.truth)))


def test_the_network_learns_a_page_and_its_export_answers_alike(with_table, tmp_path):
    torch.manual_seed(0)
    network, rng, totals = LayoutNetwork(), np.random.default_rng(0), []
    descent = Descent(network, [network.embed[0].weight], 3e-3, 0, 0.5)
    for _ in range(50):
        totals.append(sum(losses(network, varied(with_table, rng)).values()))
        descent.step(totals[-1], 1)
    assert max(totals[-3:]) < totals[0] / 2
    (path := tmp_path / "layout.onnx").write_bytes(export(network))
    roles, _, relations = run_graph(path, with_table.graph._asdict())
    scores = load_weights(LayoutNetwork(), path)(*map(torch.from_numpy, with_table.graph))
    assert roles.shape == (len(with_table.truth), len(ROLES))
    assert np.allclose(relations, scores.relations.detach(), atol=0.01)
    assert np.allclose(relations[Relation.BEFORE], -relations[Relation.BEFORE].T)


def test_training_on_an_empty_folder_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("unrender.training.layout.__main__.tune_process", lambda: None)
    with pytest.raises(SystemExit):
        main(["train", str(tmp_path), "-o", str(tmp_path / "layout.onnx")])
    assert "holds no pages" in capsys.readouterr().err
