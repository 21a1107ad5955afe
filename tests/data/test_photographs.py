import json
import random
import shutil

import numpy as np
import pytest
from PIL import Image

from unrender.data.build import build, photographed_corpora
from unrender.data.cut_outs import cut_out_symbols
from unrender.data.dataset import load
from unrender.data.photograph import open_photograph
from unrender.errors import UnrenderError
from unrender.inputs.strokes import DPI, SIZE, draw
from unrender.runtime.manifest import SHIPPED
from unrender.synthesis.config import DataConfig
from unrender.synthesis.handwriting.symbol_bank import SymbolBank
from unrender.synthesis.render_samples import SampleRenderer

SHAPES = {
    "x": [[(0, 0.3), (0.6, 1)], [(0.6, 0.3), (0, 1)]],
    "+": [[(0, 0.6), (0.6, 0.6)], [(0.3, 0.3), (0.3, 0.9)]],
    "=": [[(0, 0.45), (0.6, 0.45)], [(0, 0.75), (0.6, 0.75)]],
    "7": [[(0, 0), (0.6, 0), (0.2, 1)]],
}


def written(text, starts=None):
    """The pixels of some symbols, and the y and x of each one's middle."""
    starts = starts or range(len(text))
    strokes = [np.add(own, (x, 0)) for name, x in zip(text, starts, strict=True) for own in SHAPES[name]]
    image, origin = draw(strokes, 1.0, 4)
    return np.asarray(image), np.array([origin[::-1] + SIZE * np.array([0.6, x + 0.3]) for x in starts])


@pytest.fixture(scope="module")
def folder(tmp_path_factory, repository):
    """A data set of photographs, in grey on grey and at half the size at which they were drawn."""
    folder = tmp_path_factory.mktemp("photographs")
    labels = {"a": "x+7=x", "b": "x+7=x", "c": "7+x=7", "d": "x+x=7", "e": "x=7+x", "f": "x+x=x"}
    for name, label in labels.items():
        Image.fromarray(60 + written(label)[0] // 2).reduce(2).save(folder / f"{name}.jpg", quality=90)
    shutil.copy(folder / "a.jpg", folder / "held.jpg")
    labels |= {"held": "x=1", "missing": "7+7"}
    (folder / "labels.tsv").write_text("".join(f"{name}.jpg\t{label}\tline\n" for name, label in labels.items()))
    build(photographed_corpora(folder / "labels.tsv", repository / "models/handwriting"), folder / "set", workers=1)
    return folder


def test_each_photograph_of_a_formula_is_kept_and_some_formulas_are_held_out(folder):
    assert [formula.source for formula in load(folder / "set", "dev")] == ["x=1"]
    assert [formula.source for formula in load(folder / "set", "train")].count("x+7=x") == 2
    assert json.loads((folder / "set/dataset.json").read_text())["dropped"] == {"bad picture": 1}


def test_a_stored_photograph_is_clean_and_knows_its_size_and_its_symbols(folder):
    pixels, dpi, places, symbols = open_photograph(load(folder / "set", "train")[0].picture)
    assert np.median(pixels) == 255 and pixels.min() == 0
    assert dpi == pytest.approx(DPI / 2, rel=0.2)
    assert np.diff(places[:, 1]) == pytest.approx([SIZE / 2] * 4, abs=2)
    assert [name for name, _ in symbols] == [*"x+7=x"]


def test_a_varied_photograph_keeps_its_ink_where_its_symbols_are(folder):
    formula = load(folder / "set", "train")[0]
    renderer = SampleRenderer(DataConfig(read_at=(140, 190)), [])
    images = [image for _, image in renderer.pictures([formula] * 60, "handwriting", random.Random(0))]
    assert len({image.ink.tobytes() for image in images}) > 55
    crosses = [(ink, y, x) for ink, points, _ in images for y, x in points[[0, 1, 4]].round().astype(int)]
    assert np.mean([ink[y - 1 : y + 2, x - 1 : x + 2].max() > 0.3 for ink, y, x in crosses]) > 0.95


def test_a_symbol_that_only_photographs_have_can_be_written(folder):
    bank = SymbolBank([], [open_photograph(formula.picture) for formula in load(folder / "set", "train")])
    assert "=" in bank and "y" not in bank
    assert len(bank.sample("=", random.Random(0), is_on_paper=True).strokes) == 2


def test_symbols_that_touch_are_not_cut_out():
    pixels, places = written("7++=", (0, 1, 1.58, 2.6))
    found = cut_out_symbols(pixels, "7++=", places, 1.2 * SIZE)
    assert [own.name for own in found.symbols] == ["7", "="]
    assert 1.05 * SIZE < found.digit < 1.19 * SIZE


def test_bad_tables_models_and_stored_photographs_get_an_error(folder, repository, cli):
    with pytest.raises(UnrenderError, match="no model of handwriting"):
        photographed_corpora(folder / "labels.tsv", SHIPPED)
    with pytest.raises(UnrenderError, match=r"must be a \.tsv"):
        photographed_corpora(folder, repository / "models/handwriting")
    with pytest.raises(UnrenderError, match="damaged"):
        open_photograph(str(folder / "a.jpg"))
    status, _, error = cli("dataset", "--handwriting", folder, "--photographs", folder / "labels.tsv", "-o", folder)
    assert status == 2 and "go together" in error
