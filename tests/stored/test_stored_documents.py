"""What an earlier release wrote of documents is still understood. The commands, in the folder `3`, were:

unrender --document blocks.pdf broken.pdf -o blocks.jsonl
unrender --document inputs/ -o out/    # and Ctrl-C after two of the four pages of stopped.pdf
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

STORED = Path(__file__).parent / "3"
FINISH = ("--document", "inputs/", "-o", "out/", "--threads", 1)
LINK = re.compile(r"!\[[^\]]*\]\(([^)]*)\)")
KEPT_PAGES = """
    Rivers. Rain that falls on a hillside does not reach the river all at once. Some of it runs over the surface, and
    some sinks into the soil. A gauge below the hill shows a quick rise after every storm, and then a slow decline that
    may well last for a week or more before the water is back at its usual level. PICTURE Not every storm brings a
    flood, as the counts of one spring show. Month Storms Floods, March 12 3, April 9 1. The height of the peak tells an
    engineer how wide to build the channel, while the length of the tail tells a farmer how long the
"""
MISSING_PAGES = """
    lower meadows will stay too wet to plough. Wheels. A mill takes its power from the fall of the water, and the work
    that it can do grows with the height of that fall: E = mgh. A wheel that is fed from above turns slowly and wastes
    little, whereas one that only dips into the stream lets the greater part of the current pass by unused. PICTURE Most
    old mills were of the second kind.
"""


@pytest.fixture
def out(tmp_path, monkeypatch):
    """The half-finished folder, in a working copy whose files have new times, as after a checkout."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "3", copy_function=shutil.copyfile))
    return Path("out")


def words(markdown):
    return re.findall(r"\w+", LINK.sub(" PICTURE ", markdown))


def size(picture):
    with Image.open(picture) as opened:
        return opened.size


def test_a_half_finished_folder_is_finished_without_loss(cli, out):
    old = {path: path.read_bytes() for path in (out / "finished.md", *out.glob("*-figures/*"))}
    assert cli(*FINISH)[0] == 0
    assert {path: path.read_bytes() for path in old} == old
    assert sorted(path.name for path in out.iterdir() if path.is_file()) == ["finished.md", "stopped.md", "waiting.md"]

    stopped = (out / "stopped.md").read_text()
    assert words(stopped) == words(KEPT_PAGES + MISSING_PAGES)
    for part in ("# Rivers\n", "before the water is back", "| March | 12 | 3 |", "# Wheels\n", "of the current pass"):
        assert part in stopped
    assert words((out / "waiting.md").read_text()) == words(
        "Squares. The diagonal of a square is longer than its side, and the two have no common measure."
    )

    linked = [out / link for file in out.glob("*.md") for link in LINK.findall(file.read_text())]
    assert sorted(linked) == sorted(out.glob("*-figures/*"))
    assert [min(size(figure)) > 100 for figure in linked] == [True] * 3


def test_the_pages_in_its_journal_are_not_read_again(cli, out):
    journal = out / ".unrender/stopped.jsonl"
    journal.write_text(journal.read_text().replace("hillside", "marked").replace("engineer", "marked"))
    assert cli(*FINISH)[0] == 0
    assert words((out / "stopped.md").read_text()).count("marked") == 2


def test_a_finished_document_keeps_what_was_changed_by_hand(cli, out):
    finished = out / "finished.md"
    finished.write_text(edited := finished.read_text().replace("Circles", "My notes on circles"))
    assert cli(*FINISH)[0] == 0
    assert finished.read_text() == edited
    assert sorted(path.name for path in out.iterdir() if path.is_file()) == ["finished.md", "stopped.md", "waiting.md"]


def test_once_it_is_finished_a_further_run_changes_nothing(cli, out):
    def state():
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in out.glob("*.md*")}

    cli(*FINISH)
    finished = state()
    assert (cli(*FINISH)[0], len(finished), state()) == (0, 3, finished)


def assert_means_the_same(old, new):
    """Of a block, a formula or a figure. The new one may have more fields."""
    assert old.keys() <= new.keys()
    for field, was in old.items():
        now = new[field]
        if field in ("formulas", "figures"):
            for pair in zip(was, now, strict=True):
                assert_means_the_same(*pair)
        elif field == "verified":  # it may become known where it was not
            assert now is True or now is was
        elif was is None:
            assert now is None, field
        elif field == "box":
            assert now == pytest.approx(was, abs=3)
        elif field == "confidence":
            assert 0.5 < now <= 1
        elif field == "file":
            assert size(now) == pytest.approx(size(was), rel=0.1)
        elif field == "text":
            assert LINK.sub("PICTURE", now) == LINK.sub("PICTURE", was)
        elif field == "error":  # its wording is free
            assert "PDF" in now
        else:
            assert now == was, field


def test_json_still_has_every_kind_and_field_of_stored_blocks(cli, out):
    stored = [json.loads(line) for line in Path("blocks.jsonl").read_text().splitlines()]
    kinds = {"heading", "paragraph", "item", "display", "code", "table", "figure", "error"}
    assert {block["kind"] for block in stored} == kinds
    status, lines, _ = cli("--document", "blocks.pdf", "broken.pdf", "--json", "--threads", 1)
    assert status == 1
    for old, new in zip(stored, map(json.loads, lines.splitlines()), strict=True):
        assert_means_the_same(old, new)
        assert new["confidence"] == min((formula["confidence"] for formula in new["formulas"]), default=None)
        assert LINK.findall(new["text"]) == [figure["file"] for figure in new["figures"]]
