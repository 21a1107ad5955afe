import itertools

import pytest

from unrender.training.dataset import Source, build

TINY = """
[network]
encoder = "sparse"
channels = [16, 16, 16, 16]
width = 48
encoder_layers = 1
attention = "tracking"
key = 24
embedding = 16
hidden = 48
[data]
batch = 2
mutated = 0.5
captured = 0.5
[training]
optimiser = "muon"
learning_rate = 0.01
schedule = "decay"
glyph_loss = 0.3
attention_loss = 0.3
checkpoint_minutes = 0.002
"""


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    formulas = [f"{a}{sign}{b}" for a, sign, b in itertools.product("abxy", "+=^_", "12n")]
    (folder / "train.txt").write_text("\n".join(formulas))
    (folder / "dev.txt").write_text("n+a\nb^x\n")
    build([Source.from_list(split, folder / f"{split}.txt") for split in ("train", "dev")], folder / "set", workers=1)
    return folder / "set"


@pytest.fixture
def recipe(tmp_path):
    path = tmp_path / "tiny.toml"
    path.write_text(TINY)
    return path
