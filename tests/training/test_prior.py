import numpy as np
import pytest

from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.latex.tokens import ESSENTIAL
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training import prior
from unrender.training.export.model_folder import export
from unrender.training.recipe import load_recipe


@pytest.fixture
def folder(recipe, tmp_path, monkeypatch):
    """A model whose prior has only seen a letter on both sides of an equals sign."""
    monkeypatch.setattr(prior, "_BATCH", 100)
    formulas = [Formula("few", "", f"{x} + {n} = \\, {x}") for x in "abcde" for n in "12345"]
    export(
        Network(load_recipe(recipe).network, ESSENTIAL), tmp_path / "model", prior=prior.train_prior(formulas, 80, 0)
    )
    return tmp_path / "model"


def test_a_prior_prefers_what_it_learnt_and_scores_any_length_and_token(folder):
    model, formulas = OnnxModel(folder), ["a+1=a", "a+1=b", "a+1=", "a+?=a", "a+1" * 100]
    usual, other, cut, unknown, long = model.prior_scores(formulas)
    assert usual.sum() > max(other.sum(), cut.sum(), unknown.sum()) + 2
    assert (len(usual), len(long)) == (6, 301)
    assert usual[:4] == pytest.approx(other[:4])  # a token's score does not depend on what follows it
    assert np.allclose(model.prior_scores(formulas[:1])[0], usual, atol=1e-4)


def test_a_damaged_prior_is_named(folder):
    (folder / "prior.onnx").write_bytes(b"")
    with pytest.raises(UnrenderError, match=r"prior\.onnx does not match its checksum"):
        OnnxModel(folder)


def test_a_recipe_of_print_cannot_ask_for_one(recipe):
    recipe.write_text(recipe.read_text() + "prior_steps = 10\n")
    with pytest.raises(UnrenderError, match="only for a model of handwriting"):
        load_recipe(recipe)
