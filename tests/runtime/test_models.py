"""The models in the repository, outside the wheel."""

import pytest
from PIL import Image

from unrender import Reader
from unrender.inputs import inkml
from unrender.runtime.manifest import verified_description


def test_the_coarse_to_fine_model_reads_print(cli, repository, tmp_path, picture, formula):
    picture.save(tmp_path / "a.png")
    assert cli(tmp_path / "a.png", "--model", repository / "models/coarse-to-fine")[:2] == (0, formula + "\n")


@pytest.mark.parametrize("zoom", [0.6, 1, 2])
def test_the_papers_network_reads_type_of_any_size(repository, zoom):
    with Image.open(repository / "examples/formula.png") as example:
        picture = example.convert("L").resize([round(zoom * side) for side in example.size], Image.Resampling.LANCZOS)
        assert Reader(repository / "models/paper").read(picture).latex == Reader().read(example).latex


@pytest.mark.parametrize(
    "folder", ["src/unrender/weights", "src/unrender/specialist", "models/coarse-to-fine", "models/handwriting"]
)
@pytest.mark.parametrize("search", [[], ["--beam", 2]])
def test_each_model_folder_of_version_1_reads_with_either_search(cli, repository, folder, search):
    assert verified_description(repository / folder)["version"] == 1
    path, label = repository / "tests/faults/lone-symbol.png", r"\lambda"
    if "handwriting" in folder:
        label = inkml.parse((path := repository / "examples/handwriting.inkml").read_bytes()).label
    assert cli(path, "--model", repository / folder, *search)[:2] == (0, label + "\n")
