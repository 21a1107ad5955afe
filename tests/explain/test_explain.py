import numpy as np
import pytest
import torch
from PIL import Image

from unrender.explain.attention import replay
from unrender.latex.tokens import ESSENTIAL
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.runtime.onnx_model import OnnxModel
from unrender.training.export.model_folder import export


@pytest.fixture
def path(tmp_path, picture):
    picture.save(tmp_path / "in.png")
    return tmp_path / "in.png"


def test_pointing_at_a_token_lights_its_place(cli, page, path, formula):
    assert cli("explain", path, "-o", path.with_suffix(".html")) == (0, formula + "\n", "")
    page.goto(path.with_suffix(".html").as_uri())
    assert page.locator("g:visible").count() == 0
    centres = []
    for token in ("a", "2", "x"):
        page.get_by_role("button", name=token, exact=True).first.hover()
        box = page.locator("g:visible").bounding_box()
        centres.append((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
    numerator, denominator, last = centres
    assert numerator[1] < last[1] < denominator[1]
    assert numerator[0] < denominator[0] < last[0]


def test_the_sheet_is_a_png_with_shaded_cells(cli, path, tmp_path):
    assert cli("explain", path, "-o", tmp_path / "out.png")[0] == 0
    red, _, blue = np.asarray(Image.open(tmp_path / "out.png"), int).T
    assert (red - blue > 60).sum() > 10 * 64


def test_the_picture_is_never_overwritten(cli, path):
    before = path.read_bytes()
    assert cli("explain", path, "-o", path)[0] == 1
    assert cli("explain", path, "-o", path.with_suffix(".pdf"))[0] == 2
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("attention", "block", "outlined", "coarse", "fine"),
    [
        ("standard", 4, 0, 0, 96),
        ("hierarchical", 4, 1, 6, 96),
        ("hierarchical", 8, 1, 2, 96),
        ("hard", 4, 1, 6, 16),
        ("hard", 2, 1, 24, 4),
        ("coarse", 4, 1, 6, 0),
        ("coarse", 8, 1, 2, 0),
    ],
)
def test_each_kind_reports_the_cells_that_it_scored(tmp_path, attention, block, outlined, coarse, fine):
    config = NetworkConfig(channels=(4,) * 6, width=8, key=8, embedding=4, hidden=8, attention=attention, block=block)
    export(Network(config, [*ESSENTIAL, "x"]), tmp_path / "model")
    model = OnnxModel(tmp_path / "model")
    (look,) = replay(model, model.encode(torch.rand(64, 96).numpy()), ["x"])
    assert (len(look.outlined), look.coarse_scored, look.fine_scored) == (outlined, coarse, fine)
    side = 8 * block
    assert all(left % side == top % side == 0 and right - left == side for left, top, right, _ in look.outlined)


def test_a_pages_regions_are_drawn_in_the_colours_of_their_kinds(cli, repository, tmp_path):
    def colours(name):
        assert (
            cli("explain", "--document", repository / "tests/documents/pages" / name, "-o", tmp_path / "a.png")[0] == 0
        )
        with Image.open(tmp_path / "a.png") as drawn:
            return {colour for count, colour in drawn.getcolors(2**24) if count > 1000}

    table, display = (0, 0x87, 0x4F), (0xD5, 0x5E, 0)
    assert ({table, display} & colours("table-merged.pdf"), {table, display} & colours("displays.pdf")) == (
        {table},
        {display},
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [("-o a.html", "as a .png"), ("-o a.png --page 9", "no page 9"), ("-o a.png --region 0,0,9,9", "whole page")],
)
def test_what_cannot_be_drawn_of_a_document_is_refused(cli, notes, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("explain", "--document", notes, *words.split())
    assert (status, cause in err, list(tmp_path.iterdir())) == (1, True, [])
