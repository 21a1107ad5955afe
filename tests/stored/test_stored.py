"""What earlier releases stored still opens. Each numbered folder holds the formats of that version."""

import json
import os
import shutil
from pathlib import Path

import pytest

import unrender
from unrender.data import dataset
from unrender.render.raster import as_in_paper, render
from unrender.synthesis.config import DataConfig
from unrender.synthesis.render_samples import SampleRenderer
from unrender.training import checkpoint

FIRST, SECOND = (Path(__file__).parent / version for version in "12")
FORMULAS = ["a+b", "x^{2}", "y"]


def answers(model):
    return [result.latex for result in unrender.Reader(model).read_many(map(as_in_paper, render(FORMULAS)))]


def test_a_model_of_version_1_reads_as_it_did():
    assert answers(FIRST / "run/model") == FORMULAS


def test_a_data_set_of_version_1_has_all_its_formulas():
    sources = {split: [formula.source for formula in dataset.load(FIRST / "data", split)] for split in dataset.SPLITS}
    assert sources == {"train": ["a+b", "x^2", "y"], "dev": ["b+a"], "test": ["y^2"]}


def test_a_run_of_version_1_resumes(cli, tmp_path):
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    recipe, path = tmp_path / "recipe.toml", tmp_path / "run/checkpoint.safetensors"
    steps = checkpoint.load(path).progress.steps
    recipe.write_text(recipe.read_text().replace("epochs = 200", "epochs = 205"))
    assert cli("train", recipe, "--data", tmp_path / "data", "-o", tmp_path / "run", "--workers", 1)[0] == 0
    resumed = checkpoint.load(path)
    assert resumed.optimiser_state["optimiser/AdamW/0/step"] == resumed.progress.steps > steps
    assert answers(tmp_path / "run/model") == FORMULAS


def test_a_data_set_of_version_2_has_its_formulas_its_strokes_and_its_pictures_own_size():
    splits = {split: dataset.load(SECOND / "data", split) for split in dataset.SPLITS}
    sources = {split: [formula.source for formula in formulas] for split, formulas in splits.items()}
    assert sources == {"train": ["x^2", "y", "1+1", "a+b"], "dev": ["b+a"], "test": ["y^2"]}
    own = [formula for formula in splits["train"] if formula.picture]
    (written, strokes), (_, printed) = SampleRenderer(DataConfig(), [], own).pictures(own, "cm", None)
    assert (written.is_handwritten, strokes.ink.any(), printed.ink.any(), round(printed.dpi)) == (True, True, True, 150)


@pytest.fixture
def results(tmp_path, monkeypatch):
    """The stored results, made no older than their pictures, with a mark on each answer that a new reading loses."""
    monkeypatch.chdir(shutil.copytree(SECOND, tmp_path / "2"))
    path = Path("results.jsonl")
    path.write_text(path.read_text().replace('"latex": "', '"latex": "kept '))
    return path


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_results_without_checksums_resume_and_keep_every_field(cli, results):
    shutil.copy("crops/a.png", "crops/broken.png")
    a, b, _, region = rows(results)
    status, _, err = cli("crops", "-o", results)
    assert (status, "already has 2 of the 3" in err) == (0, True)
    *resumed, mended = rows(results)
    assert [old.items() <= new.items() for old, new in zip((region, a, b), resumed, strict=True)] == [True] * 3
    assert (mended["source"], mended["latex"]) == ("crops/broken.png", "a+b")


def test_a_result_without_a_checksum_is_stale_if_its_picture_changed_before_another_run(cli, results):
    shutil.copy("crops/a.png", "crops/b.png")
    os.utime("crops/b.png", (results.stat().st_mtime + 1,) * 2)
    cli("crops/broken.png", "-o", results)
    os.utime(results, (results.stat().st_mtime + 2,) * 2)
    cli("crops/a.png", "crops/b.png", "-o", results)
    assert [row["latex"] for row in rows(results)[-2:]] == ["kept a+b", "a+b"]
