import csv
import json
import os
import sys

import pypdfium2
import pytest
from PIL import Image

from unrender import reader
from unrender.render.raster import as_in_paper, render

NAMES = ["=1+1.png", r"a_b $x$ \input{y} <i>`%.png", "broken.png", "é\n.png"]
NEGATIVE = "-x+y"


@pytest.fixture
def folder(tmp_path, png, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(as_in_paper(render([NEGATIVE])[0])).save(NAMES[0])
    for name, data in zip(NAMES[1:], (png, b"no", png), strict=True):
        (tmp_path / name).write_bytes(data)
    return tmp_path


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_format_replaces_the_line_and_adds_a_field_to_json(cli, folder):
    assert cli(NAMES[0], "--format", "display")[1] == "$$-x+y$$\n"
    record = json.loads(cli(NAMES[0], "--format", "typst", "--json")[1])
    assert (record["latex"], record["typst"]) == (NEGATIVE, "- x + y")


def test_no_cell_of_a_csv_is_a_spreadsheet_formula(cli, folder, formula):
    assert cli(*NAMES, "-o", "out.csv", "--format", "typst")[:2] == (1, "")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [rows[0][field] for field in ("source", "latex", "typst")] == ["./=1+1.png", "{-x+y}", "'- x + y"]
    assert [row["latex"] for row in rows[1:]] == [formula, "", formula]
    assert "not a PNG" in rows[2]["error"]


def test_markdown_keeps_names_in_code_spans(cli, folder, formula):
    cli(*NAMES, "-o", "out.md")
    assert f"`` {NAMES[1]} ``\n\n$$\n{formula}\n$$\n\n` broken.png: not a PNG" in (folder / "out.md").read_text()


def test_the_tex_file_compiles_and_shows_names_as_text(cli, folder, compile_latex):
    cli(*NAMES, "-o", "out.tex")
    text = pypdfium2.PdfDocument(compile_latex((folder / "out.tex").read_text()))[0].get_textpage().get_text_range()
    assert r"a_b $x$ \input{y} <i>" in text
    assert text.count("≥") == 2


def test_an_interrupted_run_goes_on_where_it_stopped(cli, folder):
    out = folder / "out.jsonl"
    cli(*NAMES, "-o", out)
    whole, (first, second, *_) = lines(out), out.read_text().splitlines()
    assert [record["source"] for record in whole] == NAMES
    out.write_text(first.replace(NEGATIVE, "kept") + "\n" + second[:40])
    assert "already has 1 of the 4" in cli(*NAMES, "-o", out)[2]
    assert lines(out) == [whole[0] | {"latex": "kept"}, *whole[1:]]


def test_failed_and_changed_pictures_are_read_again_in_their_place(cli, folder, png, formula):
    out = folder / "out.jsonl"
    cli(*NAMES, "-o", out)
    for name in (NAMES[0], NAMES[2]):
        (folder / name).write_bytes(png)
    assert cli(*NAMES, "-o", out)[0] == 0
    assert [(record["source"], record["latex"]) for record in lines(out)] == [(name, formula) for name in NAMES]


def test_a_picture_that_changes_during_the_run_is_read_again(cli, folder, png, formula, monkeypatch):
    def take_and_change(path, take=reader.snapshot):
        taken = take(path)
        (folder / path).write_bytes(png)
        return taken

    monkeypatch.setattr(reader, "snapshot", take_and_change)
    for answer in (NEGATIVE, formula):
        cli(NAMES[0], "-o", "out.jsonl")
        assert [line["latex"] for line in lines(folder / "out.jsonl")] == [answer]


def test_a_row_is_judged_by_its_own_picture_and_not_by_any_time(cli, folder, png, formula):
    cli(*NAMES[:2], "-o", "out.jsonl")
    for name in NAMES[:2]:  # the second with what it held before
        (folder / name).write_bytes(png)
    cli(NAMES[3], "-o", "out.jsonl")
    assert "already has 1 of the 2" in cli(*NAMES[:2], "-o", "out.jsonl")[2]
    assert [line["latex"] for line in lines(folder / "out.jsonl")] == [formula] * 3


def test_corrections_by_hand_outlive_any_number_of_runs(cli, folder):
    out, corrected = folder / "labels.csv", []
    cli(NAMES[0], "-o", out)
    out.chmod(0o600)
    for number in (1, 2):
        out.write_text(out.read_text().replace(NEGATIVE, f"mine {number}"))
        corrected.append(out.read_text())
        status, _, err = cli(NAMES[0], "-o", out)
        assert (status, f"kept in {out}.{number}.bak" in err, NEGATIVE in out.read_text()) == (0, True, True)
        cli(NAMES[0], "-o", out)
    backups = sorted(folder.glob("*.bak"))
    assert [path.read_text() for path in backups] == corrected
    assert {path.stat().st_mode & 0o777 for path in (out, *backups)} == {0o600}


@pytest.mark.parametrize("name", ["out.csv", "out.docx"])
def test_a_script_that_overwrites_its_own_output_gets_no_backup(cli, folder, name):
    (folder / name).touch()
    assert [cli(picture, "-o", name) for picture in NAMES[:2]] == [(0, "", "")] * 2
    assert not list(folder.glob("*.bak"))


def test_another_place_in_the_same_file_is_a_new_line(cli, folder, paper, formula):
    for region in ("200,200,410,260", "200,201,410,260", "200,200,410,260"):
        cli(paper, "--page", 2, "--region", region, "-o", "out.jsonl")
    assert [(line["region"][1], line["latex"]) for line in lines(folder / "out.jsonl")] == [
        (201, formula),
        (200, formula),
    ]


@pytest.mark.parametrize("text", ['{"id": 1}\n', "notes\n", '{"source": "a"}\n'])
def test_someone_elses_file_is_left_as_it_is(cli, folder, text):
    (folder / "out.jsonl").write_text(text)
    status, _, err = cli(NAMES[0], "-o", "out.jsonl")
    assert (status, "line 1: not one of" in err, (folder / "out.jsonl").read_text()) == (1, True, text)


def test_a_document_is_not_replaced_by_its_own_failure_or_by_nothing(cli, folder):
    (paper := folder / "paper.tex").write_text("my paper")
    assert cli(NAMES[0], paper, "-o", "paper.tex")[0] == 2
    assert "paper.tex is left as it was" in cli("typo.png", "-o", paper)[2]
    assert paper.read_text() == "my paper"


def test_resuming_keeps_a_deleted_pictures_answer_and_sees_one_moved_into_place(cli, folder, png, formula):
    (folder / "old.png").write_bytes(png)
    (folder / "gone.png").write_bytes(png)
    cli("gone.png", NAMES[0], "-o", "out.jsonl")
    os.remove("gone.png")
    os.replace("old.png", NAMES[0])
    assert cli("./gone.png", f"./{NAMES[0]}", "-o", "out.jsonl")[0] == 0
    assert [line["latex"] for line in lines(folder / "out.jsonl")] == [formula] * 2


def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli, folder):
    assert cli("broken.png", "-o", "broken.png/out.csv")[2].startswith("unrender: cannot write")


@pytest.mark.parametrize("words", [["-o", "out.txt"], ["-o", "out.docx", "--format", "typst"], ["--region", "1,2,3"]])
def test_wrong_usage_exits_with_2(cli, folder, words):
    assert cli(NAMES[0], *words)[0] == 2


def test_a_folder_shows_its_progress_on_a_terminal(cli, folder, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "4/4" in cli(".", "-o", "out.md")[2]
