import io
import json
import os
import subprocess
import sys

import pytest

import unrender


@pytest.fixture
def good(tmp_path, picture):
    picture.save(tmp_path / "good.png")
    return tmp_path / "good.png"


def test_a_failed_picture_leaves_an_empty_line_and_the_rest_are_read(cli, good, formula):
    status, out, err = cli(good, "no\nsuch.png", good)
    assert (status, out) == (1, f"{formula}\n\n{formula}\n")
    assert err == "unrender: no\\nsuch.png: cannot open the file: No such file or directory\n"


def test_json_has_a_line_for_each_picture_in_order(cli, good, formula):
    status, out, _ = cli("absent.png", "--json", good, "--beam", 2, "--threads", 2)
    failed, read = map(json.loads, out.splitlines())
    assert status == 1
    assert list(read) == list(failed) == ["source", "latex", "confidence", "error", "number"]
    assert (read["source"], read["latex"], read["error"]) == (str(good), formula, None)
    assert (failed["latex"], failed["confidence"]) == (None, None)


def test_a_folder_is_read_in_order_of_name_without_hidden_or_other_files(cli, tmp_path, picture):
    (tmp_path / "sub").mkdir()
    for name in ("b.PNG", "a.jpg", "sub/c.png", "._a.jpg"):
        picture.save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("x")
    status, out, _ = cli(tmp_path, "--json")
    assert status == 0
    names = ["a.jpg", "b.PNG", "sub/c.png"]
    assert [json.loads(line)["source"] for line in out.splitlines()] == [str(tmp_path / name) for name in names]


def test_linked_folders_are_read_once_and_whatever_is_passed_over_is_named(cli, tmp_path, picture, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("crops/real/a.avif", "elsewhere/b.png", "beside/c.png", "crops/.d.png"):
        os.makedirs(os.path.dirname(name), exist_ok=True)
        picture.save(name)
    for link, target in {"alias": "real", "linked": "../elsewhere", "up": ".."}.items():
        os.symlink(target, f"crops/{link}")
    for name in "abcd":
        (tmp_path / f"crops/{name}.jxl").touch()
    os.mkfifo("crops/pipe.png")
    status, out, err = cli("crops", "--json")
    assert status == 0
    assert [json.loads(line)["source"] for line in out.splitlines()] == ["crops/linked/b.png", "crops/real/a.avif"]
    assert [line.removeprefix("unrender: crops: passed over ") for line in err.splitlines()] == [
        "1 file (hidden): .d.png",
        "4 files (not in a format that is read): a.jxl, b.jxl, c.jxl, ...",
        "1 file (a pipe or a device): pipe.png",
        "2 files (linked twice or in a loop): alias, up",
    ]


@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_answers_come_in_utf8_whatever_the_code_page_and_without_a_stderr(good, redirection):
    command = [sys.executable, "-m", "unrender", "absent.png", good, "--format", "mathml"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(["sh", "-c", f'exec "$@" {redirection}', "sh", *command], env=environment, capture_output=True)
    assert (run.returncode, ["≥" in line for line in run.stdout.decode().splitlines()]) == (1, [False, True])


def test_the_version_is_the_packages(cli):
    assert cli("--version") == (0, f"unrender {unrender.__version__}\n", "")


def test_shards_share_out_a_folder(cli, tmp_path, picture):
    for name in "abc":
        picture.save(tmp_path / f"{name}.png")
    outs = [cli(tmp_path, "--json", "--shard", shard)[1] for shard in ("1/2", "2/2", "4/4")]
    assert [[json.loads(line)["source"][-5] for line in out.splitlines()] for out in outs] == [["a", "c"], ["b"], []]
    assert cli(tmp_path, "--shard", "3/2")[0] == 2


def test_an_empty_folder_is_an_error(cli, tmp_path):
    assert cli(tmp_path) == (1, "\n", f"unrender: {tmp_path}: the folder holds no pictures\n")


def test_a_dash_reads_stdin(cli, good, formula, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(good.read_bytes())))
    assert cli("-") == (0, formula + "\n", "")


@pytest.mark.parametrize("words", [[], ["x.png", "--beam", "0"], ["x.png", "--threads", "many"], ["x.png", "--what"]])
def test_wrong_usage_exits_with_2(cli, words):
    status, out, err = cli(*words)
    assert (status, out) == (2, "")
    assert "usage:" in err
