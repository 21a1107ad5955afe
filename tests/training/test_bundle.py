"""A bundle trains a network on a machine that has no programs and no fonts."""

import os
import random
import tarfile

import numpy as np
import pytest
from PIL import Image

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.latex.tokens import has_glyph
from unrender.synthesis.compose import house_style, sorts, typefaces
from unrender.synthesis.config import DataConfig
from unrender.synthesis.render_samples import SampleRenderer
from unrender.training import bundle, checkpoint

MATHS = "texgyretermes-math.otf"


@pytest.fixture
def unpacked(cli, recipe, data, tmp_path, monkeypatch):
    family = typefaces.TIMES[0]
    monkeypatch.setattr(typefaces, "all_files", lambda: (set(family), {MATHS}, set()))
    monkeypatch.setattr(house_style, "_typefaces", lambda *_: ([family], (MATHS,)))
    monkeypatch.setattr(sorts, "COMPLETE", MATHS)
    monkeypatch.setattr(bundle, "_TEXT", range(0x20, 0x7F))
    monkeypatch.setattr(bundle, "_MATHS", [*range(0x20, 0x7F), 0x2212])
    archive = tmp_path / "small.tar.xz"
    dataset.save(tmp_path / "scans", {"train": [Formula("scans", "1", "1", "1.png")], "dev": [], "test": []}, [])
    Image.linear_gradient("L").resize((20, 20)).save(tmp_path / "scans/1.png")
    sets = "--data", data, "--data", tmp_path / "scans"
    assert cli("train", recipe, *sets, "--bundle", archive, "--bundle-pages", 20, "--workers", 1)[0] == 0
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    monkeypatch.setattr(os, "environ", {"PATH": ""})
    typefaces.glyph_of.cache_clear()
    typefaces._opened.cache_clear()
    yield tmp_path / "small"
    typefaces.glyph_of.cache_clear()
    typefaces._opened.cache_clear()


def test_a_bundle_has_anchored_pages_and_trains_with_no_program_installed(cli, recipe, unpacked, tmp_path):
    pages = [formula for formula in dataset.load(unpacked, "train") if formula.corpus == bundle.TYPESET]
    drawn = list(SampleRenderer(DataConfig(captured=0.5), []).pictures(pages, "cm", random.Random(0)))
    assert len(drawn) == 20
    (scan,) = (formula for formula in dataset.load(unpacked, "train") if formula.corpus == "scans")
    assert (unpacked / scan.picture).read_bytes() == (tmp_path / "scans/1.png").read_bytes()
    for formula, (ink, anchors, _) in drawn:
        assert np.isfinite(anchors[:, 0]).tolist() == list(map(has_glyph, formula.tokens.split()))
        for row, column in anchors[np.isfinite(anchors[:, 0])].astype(int):
            assert ink[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5].any()

    fonts = '[data]\nfonts = {composed-office = 1}\ndev_fonts = ["composed-office"]'
    recipe.write_text(recipe.read_text().replace("[data]", fonts) + "epochs = 0.2\n")
    assert cli("train", recipe, "--data", unpacked, "-o", tmp_path / "run", "--workers", 1)[0] == 0
    assert "dev loss" in checkpoint.load(tmp_path / "run/checkpoint.safetensors").progress.history[-1]

    missing = pages[0]._replace(picture=str(tmp_path / "gone.pdf#0"))
    with pytest.raises(UnrenderError, match=r"gone\.pdf or its \.json is missing"):
        list(SampleRenderer(DataConfig(), []).pictures([missing], "cm", None))
