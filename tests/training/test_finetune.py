import itertools
import json

import numpy as np
import pytest
from PIL import Image

import unrender
from unrender.latex.normalise import normal_form
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.render.raster import render
from unrender.runtime.manifest import SHIPPED, verified_description


@pytest.mark.parametrize("source", [r"\R^{n}+\foo x", r"\dv{y+1}{x}", r"\abs{\abs{x}_{1}}^{2}"])
def test_a_users_own_commands_keep_their_arguments(source):
    assert to_latex(from_tokens(to_tokens(normal_form(source, own_commands=True)))) == source


def test_fine_tuning_teaches_a_new_command_and_keeps_the_rest(cli, tmp_path, picture, formula):
    pairs = list(itertools.product("abxyn", "1247"))
    rows = [f"{number}.png;${a}\\joins {b}$" for number, (a, b) in enumerate(pairs)]
    (tmp_path / "crops").mkdir()
    for number, pixels in enumerate(render([rf"{a}\bowtie {b}" for a, b in [*pairs, "z3"]], 130)):
        Image.fromarray(np.pad(pixels, 9, constant_values=255)).save(tmp_path / f"crops/{number}.png")
    (tmp_path / "crops/empty.png").touch()
    (tmp_path / "labels.csv").write_text("\n".join(["empty.png;x", "20.png;x^", *rows]))
    words = "finetune", tmp_path / "crops", tmp_path / "labels.csv", "-o", tmp_path / "mine", "--workers", 1
    status, out, err = cli(*words)
    assert status == 0
    assert "line 1: empty.png: the file is empty" in err
    assert "line 2: the label cannot be used" in err
    assert "New in the vocabulary: \\joins\nBefore: Exact 0.0, 0 of the 3 held out\nAfter:  Exact 100.0" in out
    reader = unrender.Reader(tmp_path / "mine")
    assert [reader.read(seen).latex for seen in (tmp_path / "crops/20.png", picture)] == [r"z\joins3", formula]
    calibration = json.loads((tmp_path / "mine/model.json").read_text())["calibration"]
    assert calibration != verified_description(SHIPPED)["calibration"]
    assert "already exists" in cli(*words)[2]


def test_too_few_pictures_are_refused_before_training(cli, tmp_path, picture):
    picture.save(tmp_path / "a.png")
    (tmp_path / "labels.tsv").write_text("a.png\tx\n")
    status, _, err = cli("finetune", tmp_path, tmp_path / "labels.tsv", "-o", tmp_path / "mine")
    assert (status, (tmp_path / "mine").exists()) == (1, False)
    assert "at least 10 formulas, and has 1" in err
