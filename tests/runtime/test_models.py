"""The models in the repository, outside the wheel."""

from unrender.inputs import inkml


def test_the_handwriting_model_reads_inkml(cli, repository):
    path = repository / "examples/handwriting.inkml"
    status, out, _ = cli(path, "--model", repository / "models/handwriting")
    assert (status, out) == (0, inkml.parse(path.read_bytes()).label + "\n")


def test_the_coarse_to_fine_model_reads_print(cli, repository, tmp_path, picture, formula):
    picture.save(tmp_path / "a.png")
    assert cli(tmp_path / "a.png", "--model", repository / "models/coarse-to-fine")[:2] == (0, formula + "\n")
