"""A bundle trains a network on a machine that has no programs and no fonts."""

import os
import random
import re
import tarfile

import pytest
from PIL import Image

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.render.tex import run_pdflatex, typeset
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
    monkeypatch.setattr(bundle, "_TO_TRY", 40)
    archive = tmp_path / "small.tar.xz"
    dataset.save(tmp_path / "scans", {"train": [Formula("scans", "1", "1", "1.png")], "dev": [], "test": []}, [])
    Image.linear_gradient("L").resize((20, 20)).save(tmp_path / "scans/1.png")
    sets = "--data", data, "--data", tmp_path / "scans"
    assert cli("train", recipe, *sets, "--bundle", archive)[0] == 0
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path, filter="data")
    monkeypatch.setattr(os, "environ", {"PATH": str(tmp_path / "small/tex/bin")})
    typefaces.glyph_of.cache_clear()
    typefaces._opened.cache_clear()
    yield tmp_path / "small"
    typefaces.glyph_of.cache_clear()
    typefaces._opened.cache_clear()


def test_a_bundle_has_its_own_tex_and_trains_with_no_program_installed(cli, recipe, unpacked, tmp_path):
    *formulas, scan = dataset.load(unpacked, "train")
    assert (unpacked / scan.picture).read_bytes() == (tmp_path / "scans/1.png").read_bytes()
    log, _ = run_pdflatex({"job.tex": r"\documentclass{article}\begin{document}a\end{document}"}, "pdf", 60)
    read = re.findall(r"[(<{](/[^\s)>}]+)", log)
    assert len(read) > 3 and all(path.startswith(str(unpacked)) for path in read)
    done = typeset([*(formula.source for formula in formulas), r"\cancel{x}", r"\input{/etc/hostname}"])
    assert done.errors.keys() == {len(formulas), len(formulas) + 1}  # no formula has needed that package

    fonts = '[data]\nfonts = {composed-office = 1, cm = 1}\ndev_fonts = ["composed-office"]'
    recipe.write_text(recipe.read_text().replace("[data]", fonts) + "epochs = 0.2\n")
    assert cli("train", recipe, "--data", unpacked, "-o", tmp_path / "run", "--workers", 1)[0] == 0
    assert "dev loss" in checkpoint.load(tmp_path / "run/checkpoint.safetensors").progress.history[-1]


def test_a_data_set_may_have_pages_that_were_typeset_beforehand(tmp_path):
    (tmp_path / "cm.pdf").write_bytes(typeset(["x"]).documents[0].data)
    (tmp_path / "cm.json").write_text('{"font": "cm", "anchors": {"0": [[30], [30]]}}')
    formula, renderer = Formula("typeset", "", "x", str(tmp_path / "cm.pdf#0")), SampleRenderer(DataConfig(), [])
    ((_, (ink, anchors, _)),) = renderer.pictures([formula], "cm", random.Random(0))
    row, column = anchors[0].astype(int)
    assert ink[max(row - 3, 0) : row + 4, max(column - 3, 0) : column + 4].any()
    with pytest.raises(UnrenderError, match=r"gone\.pdf or its \.json is missing"):
        list(renderer.pictures([formula._replace(picture=str(tmp_path / "gone.pdf#0"))], "cm", None))
