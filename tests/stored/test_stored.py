"""What earlier releases stored still opens. Each numbered folder holds the formats of that version."""

import shutil
from pathlib import Path

import unrender
from unrender.data import dataset
from unrender.render.raster import as_in_paper, render
from unrender.training import checkpoint

FIRST = Path(__file__).parent / "1"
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
