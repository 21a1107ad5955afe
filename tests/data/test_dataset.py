import gzip
import json

import pytest
from PIL import Image, ImageOps

from unrender.data.dataset import load
from unrender.errors import UnrenderError
from unrender.render.raster import as_in_paper, render


def test_a_data_set_is_normalised_and_reports_what_it_dropped(cli, tmp_path):
    lines = [r"a\le b", r"{a}\leq b\,.", r"x^2_i", r"{p\over q}", r"\nonesuch", r"\,", r"x\limits", "y" * 1100, "c"]
    (tmp_path / "some.txt").write_text("\n".join(lines))
    (tmp_path / "dev.txt").write_text("x_{i}^{2}\nz\n")
    (tmp_path / "test.tsv").write_text("1.png\t\\frac { p } { q }\n2.png\tz\n")
    folder = tmp_path / "set"
    held_out = "--dev", tmp_path / "dev.txt", "--test", tmp_path / "test.tsv"
    status, out, _ = cli("dataset", tmp_path / "some.txt", "-o", folder, *held_out)
    assert status == 0
    assert "1  dropped: duplicate" in out
    assert [formula.tokens for formula in load(folder, "train")] == [r"a \leq b", "c"]
    assert [formula.tokens for formula in load(folder, "dev")] == ["x ^{ 2 } _{ i }"]
    dropped = map(json.loads, gzip.decompress((folder / "dropped.jsonl.gz").read_bytes()).splitlines())
    assert {(row["corpus"], row["name"]): row["reason"] for row in dropped} == {
        ("dev", "2"): "already in test",
        ("some", "2"): "duplicate",
        ("some", "3"): "already in dev",
        ("some", "4"): "already in test",
        ("some", "5"): "does not normalise",
        ("some", "6"): "empty",
        ("some", "7"): "does not compile",
        ("some", "8"): "too long",
    }


def test_without_held_out_lists_the_splits_are_drawn_and_do_not_overlap(cli, tmp_path):
    (tmp_path / "all.txt").write_text("".join(f"x^{{{n}}}\n{{x}}^{{{n}}}\n" for n in range(700)))
    assert cli("dataset", tmp_path / "all.txt", "-o", tmp_path / "set", "--workers", 2)[0] == 0
    splits = [[formula.tokens for formula in load(tmp_path / "set", split)] for split in ("train", "dev", "test")]
    assert all(splits)
    assert sum(map(len, splits)) == len(set().union(*splits)) == 700


def test_a_list_with_nothing_usable_is_an_error(cli, tmp_path):
    (tmp_path / "bad.txt").write_text("\\nonesuch\n")
    status, _, err = cli("dataset", tmp_path / "bad.txt", "-o", tmp_path / "set")
    assert status == 1
    assert "no usable training formula" in err
    assert not (tmp_path / "set").exists()


def test_without_compiling_a_data_set_needs_no_tex_and_keeps_what_tex_would_refuse(cli, tmp_path, monkeypatch):
    (tmp_path / "some.txt").write_text("x\\limits\n\\nonesuch\nc\n")
    monkeypatch.setenv("PATH", "")
    assert cli("dataset", tmp_path / "some.txt", "-o", tmp_path / "set", "--no-compile", "--workers", 1)[0] == 0
    assert [formula.source for formula in load(tmp_path / "set", "train")] == [r"x\limits", "c"]


def test_a_data_set_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "dataset.json").write_text('{"format": "unrender-dataset", "version": 99}')
    with pytest.raises(UnrenderError, match="upgrade unrender"):
        load(tmp_path, "train")


def test_the_im2latex_release_is_imported_and_trained_on_without_tex(cli, recipe, tmp_path, monkeypatch):
    formulas, release = ["a+b", "x^2", "y_n", "b=2", "c"], tmp_path / "release"
    (release / "formula_images").mkdir(parents=True)
    pictures = render(formulas[:4])
    for index, pixels in enumerate(pictures):
        page = Image.new("RGBA", (800, 1000))
        page.paste("black", (300, 200), ImageOps.invert(Image.fromarray(pixels)))
        page.save(release / f"formula_images/p{index}.png")
    (release / "im2latex_formulas.lst").write_bytes(b"%a+\rb\\label{caf\xe9}\n" + "\n".join(formulas[1:]).encode())
    for name, indices in {"train": (0, 1, 4), "validate": (2,), "test": (3,)}.items():
        (release / f"im2latex_{name}.lst").write_text("".join(f"{i} p{i} basic\n" for i in indices))
    monkeypatch.setenv("PATH", "")
    status, out, _ = cli("dataset", "--im2latex", release, "-o", tmp_path / "set")
    assert status == 0
    assert "1  dropped: bad picture" in out
    train = load(tmp_path / "set", "train")
    assert [formula.tokens for formula in train] == ["a + b", "x ^{ 2 }"]
    assert Image.open(train[1].picture).tobytes() == as_in_paper(pictures[1]).tobytes()
    words = "--data", tmp_path / "set", "-o", tmp_path / "run", "--workers", 1, "--minutes", 0.001
    assert cli("train", recipe, *words)[0] == 0
