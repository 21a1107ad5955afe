import pytest
import safetensors
import safetensors.torch

from unrender import UnrenderError
from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.reader import load_recognizer
from unrender.training import checkpoint
from unrender.training.export.model_folder import export, load_network
from unrender.training.recipe import load_recipe

CONFIG = NetworkConfig(channels=(4,) * 6, width=8, key=8, hidden=8, embedding=4, attention="hierarchical")


def as_mixed(text):
    assert text.count('"hierarchical"') == 1
    return text.replace('"hierarchical"', '"mixed"')


@pytest.mark.parametrize("switch", ["true", "false"])
def test_a_recipe_may_name_or_inherit_former_settings(tmp_path, switch):
    (tmp_path / "base.toml").write_text(f'[training]\nschedule = "halve"\n[data]\ntyped_spaces = {switch}\nbatch = 7')
    (tmp_path / "recipe.toml").write_text('extends = "base.toml"\n[network]\nattention = "mixed"')
    found = load_recipe(tmp_path / "recipe.toml")
    assert (found.network.attention, found.training.schedule, found.data.batch) == ("hierarchical", "halve-by-epoch", 7)


@pytest.mark.parametrize("text", ["data = 3", "[network]\nattention = ['mixed']"])
def test_a_damaged_recipe_still_gets_its_error(tmp_path, text):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(UnrenderError, match="must be"):
        load_recipe(tmp_path / "recipe.toml")


def test_a_model_with_mixed_attention_reads_and_trains_as_hierarchical(tmp_path):
    export(Network(CONFIG, ESSENTIAL), folder := tmp_path / "model")
    (folder / "model.json").write_text(as_mixed((folder / "model.json").read_text()))
    assert load_network(folder).config == CONFIG
    assert load_recognizer(folder).backend.capabilities.attention == "hierarchical"


def test_a_checkpoint_with_mixed_attention_resumes_as_hierarchical(tmp_path):
    checkpoint.save(path := tmp_path / "checkpoint", Network(CONFIG, ESSENTIAL), [], checkpoint.Progress(steps=5))
    with safetensors.safe_open(path, "pt") as file:
        description = as_mixed(file.metadata()["description"])
    path.write_bytes(safetensors.torch.save(safetensors.torch.load_file(path), {"description": description}))
    resumed = checkpoint.load(path)
    assert (resumed.network.config, resumed.progress.steps) == (CONFIG, 5)
