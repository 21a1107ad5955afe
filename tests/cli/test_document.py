import io
import json
import os
import re
import signal
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from unrender.document.model.page import PageResult
from unrender.inputs import pdf

BOOK = ("--document", "book.tif", "-o", "out/")


@pytest.fixture(autouse=True)
def files(tmp_path, tiff_of, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {"book.tif": tiff_of(3), "a/x.tif": tiff_of(1), "b/X.tif": tiff_of(2), "bad.pdf": b"no"}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(data)


def parts(text):
    return [int(number) for number in re.findall(r"# Part (\d+)", text)]


def links(text):
    return [unquote(link) for link in re.findall(r"!\[Figure\]\((.*)\)", text)]


def failing(number):
    return lambda page: PageResult.failed(number, "it is torn") if page.number == number else page


def test_stdout_gets_the_chosen_pages_and_stderr_the_doubts_and_where_the_figures_are(cli, fake_pages):
    status, out, err = cli("--document", "book.tif", "--pages", "3,1")
    assert (status, parts(out)) == (0, [1, 3])
    assert [Path(link).read_bytes()[:4] for link in links(out)] == [b"\x89PNG"] * 2
    assert err.splitlines() == [
        "unrender: book.tif, page 1: check $y$; its confidence is only 0.20",
        "unrender: book.tif, page 3: check $y$; its confidence is only 0.20",
        f"unrender: saved 2 figures in unrender-figures{os.sep}",
    ]


def test_a_figure_that_cannot_be_saved_is_embedded(cli, fake_pages):
    Path("unrender-figures").touch()
    _, out, err = cli("--document", "a/x.tif")
    assert links(out)[0].startswith("data:image/png;base64,") and "embedded instead" in err


def test_a_page_is_printed_before_the_next_is_read(cli, fake_pages, capsys):
    seen = []
    fake_pages.change = lambda page: seen.append(parts(capsys.readouterr().out)) or page
    cli("--document", "book.tif")
    assert seen == [[], [1], [2]]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_bad_file_or_page_costs_only_itself(cli, fake_pages, threads):
    fake_pages.change = failing(2)
    status, out, err = cli("--document", "bad.pdf", "book.tif", "a/x.tif", "--threads", threads)
    assert (status, parts(out)) == (1, [1, 3, 1])
    assert re.findall(r"^(?:# \S+$|> [^:]*)", out, re.M) == [
        *("# bad.pdf", "> The file could not be read"),
        *("# book.tif", "> Page 2 could not be read"),
        "# a/x.tif",
    ]
    assert "bad.pdf: not a PNG" in err and "book.tif, page 2: it is torn" in err


def test_json_has_a_line_for_each_block_and_for_a_bad_file(cli, fake_pages, tiff_of, monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(tiff_of(1))))
    _, _, display, _, _, figure, bad = map(json.loads, cli("--document", "--json", "-", "bad.pdf")[1].splitlines())
    formula = {"latex": r"\frac{a}{b}", "display": True, "number": "1.2", "page": 1, "box": [100, 20, 160, 40]}
    assert display == {
        **{"source": "-", "page": 1, "kind": "display", "box": [10, 20, 310, 60]},
        **{"text": "$$\n\\frac{a}{b}\\tag{1.2}\n$$", "formulas": [formula | {"confidence": 0.9, "verified": None}]},
        **{"figures": [], "confidence": 0.9, "error": None},
        **{"places": [{"page": 1, "box": [10, 20, 310, 60]}], "depth": 0, "environment": None},
        **{"marker": None, "level": None, "ocr": False, "ocr_confidence": None, "cells": [], "table_confidence": None},
    }
    assert Path(figure["figures"][0]["file"]).is_file()
    assert (bad["source"], bad["page"], bad["kind"]) == ("bad.pdf", None, "error")


def test_a_file_has_its_figures_beside_it_and_outlasts_a_run_that_reads_nothing(cli, fake_pages):
    assert cli("--document", "book.tif", "-o", "out/my notes.md")[:2] == (0, "")
    text = Path("out/my notes.md").read_text()
    assert [Path("out", link).is_file() for link in links(text)] == [True] * 3
    status, _, err = cli("--document", "bad.pdf", "-o", "out/my notes.md")
    assert (status, "left as it was" in err, Path("out/my notes.md").read_text()) == (1, True, text)


def test_a_folder_goes_on_at_the_page_where_it_stopped(cli, fake_pages):
    def interrupt(page):
        if page.number == 3:
            raise KeyboardInterrupt
        return page

    fake_pages.change, command = interrupt, ["--document", "a/x.tif", "book.tif", "-o", "out/", "--threads", 1]
    assert cli(*command)[0] == 130
    assert not Path("out/book.md").exists()
    with open("out/.unrender/book.jsonl", "a") as journal:
        journal.write('{"page": 3, "mark')
    fake_pages.change, fake_pages.read = lambda page: page, []
    assert "already has 1 of the 2" in cli(*command)[2]
    assert (fake_pages.read, parts(text := Path("out/book.md").read_text())) == ([3], [1, 2, 3])
    assert all(Path("out", link).is_file() for link in links(text))


def test_a_folder_reads_again_only_what_failed_changed_or_was_deleted(cli, fake_pages, tiff_of):
    def read_by(*words):
        fake_pages.read = []
        cli("--document", "book.tif", "-o", "out/", *words)
        return fake_pages.read

    fake_pages.change = failing(2)
    assert (read_by(), parts(Path("out/book.md").read_text())) == ([1, 2, 3], [1, 3])
    fake_pages.change = lambda page: page
    assert (read_by(), read_by(), parts(Path("out/book.md").read_text())) == ([2], [], [1, 2, 3])
    Path("out/book.md").unlink()
    assert read_by() == [1, 2, 3]
    Path("out/book.md").write_text("mine")
    Path("book.tif").write_bytes(tiff_of(2))
    assert (read_by(), read_by("--pages", "2")) == ([1, 2], [2])
    assert Path("out/book.md.1.bak").read_text() == "mine"


@pytest.mark.parametrize(
    "runs", [[["a", "b", "a/x.tif"]], [["a"], ["b"]], [["a", "b", "--shard", "2/2"], ["a", "b", "--shard", "1/2"]]]
)
def test_two_inputs_of_one_name_get_a_file_each(cli, fake_pages, runs):
    err = "".join(cli("--document", *words, "-o", "out/")[2] for words in runs)
    assert {path.name: parts(path.read_text()) for path in Path("out").glob("*.md")} == {"x.md": [1], "X-2.md": [1, 2]}
    assert sorted(fake_pages.read) == [1, 1, 2] and "is written as out/X-2.md" in err


def parts_in(folder):
    return {path.name: parts(path.read_text()) for path in Path(folder).glob("*.md*")}


def during_page(fake_pages, number, action):
    """Do something once, while that page is read."""

    def change(page):
        if page.number == number:
            fake_pages.change = lambda page: page
            action()
        return page

    fake_pages.change = change


@pytest.mark.parametrize(("page", "names"), [(1, ("book-2.md", "book.md")), (2, ("book.md", "book-2.md"))])
def test_overlapping_runs_keep_both_documents_of_one_name(cli, fake_pages, tiff_of, page, names):
    Path("a/book.tif").write_bytes(tiff_of(1))
    during_page(fake_pages, page, lambda: cli("--document", "a/book.tif", "-o", "out/"))
    assert cli("--document", "book.tif", "-o", "out/")[0] == 0
    assert parts_in("out") == dict(zip(names, ([1, 2, 3], [1]), strict=True))
    assert "already has 2 of the 2" in cli("--document", "book.tif", "a/book.tif", "-o", "out/")[2]


def test_some_pages_of_a_finished_book_are_written_beside_it(cli, fake_pages):
    cli(*BOOK)
    assert "is written as out/book-pages-2.md" in cli(*BOOK, "--pages", "2")[2]
    assert ["already has 1" in cli(*BOOK, *words)[2] for words in ([], ["--pages", "2"])] == [True, True]
    assert parts_in("out") == {"book.md": [1, 2, 3], "book-pages-2.md": [2]}


@pytest.mark.parametrize("choice", [[], ["--pages", "1-3"]])
def test_some_pages_of_an_interrupted_book_leave_it_what_it_has(cli, fake_pages, choice):
    during_page(fake_pages, 3, lambda: signal.raise_signal(signal.SIGINT))
    assert [cli(*BOOK, *words)[0] for words in (choice, ["--pages", "2"], choice)] == [130, 0, 0]
    assert (parts_in("out"), fake_pages.read) == ({"book.md": [1, 2, 3], "book-pages-2.md": [2]}, [1, 2, 3, 2, 3])


@pytest.mark.parametrize("page", [1, 2])
def test_some_pages_give_way_to_a_whole_book_that_is_read_meanwhile(cli, fake_pages, page):
    during_page(fake_pages, page, lambda: cli(*BOOK))
    cli(*BOOK, "--pages", "1-2")
    assert parts_in("out") == {"book.md": [1, 2, 3], "book-pages-1-2.md": [1, 2]}


def test_pages_are_copied_before_others_replace_them_but_not_before_the_whole_book_does(cli, fake_pages):
    cli(*BOOK, "--pages", "1")
    assert "other pages; they are kept in out/book.md.1.bak" in cli(*BOOK, "--pages", "2")[2]
    assert parts_in("out") == {"book.md": [2], "book.md.1.bak": [1]}
    cli(*BOOK)
    assert parts_in("out") == {"book.md": [1, 2, 3], "book.md.1.bak": [1]}


def test_saved_figures_are_not_taken_for_documents(cli, fake_pages):
    for _ in range(2):
        cli("--document", "a", "-o", "a")
    assert fake_pages.read == [1]


def test_the_clipboard_gets_markdown_with_its_figures_inside(cli, fake_pages, picture, monkeypatch):
    copied = []
    monkeypatch.setattr("unrender.cli.clipboard.paste", lambda: [picture])
    monkeypatch.setattr("unrender.cli.clipboard.copy", copied.append)
    status, out, _ = cli("--clipboard", "--document")
    assert (status, copied, links(out)[0][:10]) == (0, [out.strip()], "data:image")
    assert cli("--clipboard", "--document", "bad.pdf")[:2] == (1, "") and len(copied) == 1


def test_a_terminal_gets_a_bar_that_counts_pages(cli, fake_pages, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "3/3" in cli("--document", "book.tif", "-o", "a.docx")[2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--pages 1", "only for --document"),
        ("-o out/", "only --document writes to a folder"),
        ("--document --pages 3-1", "1-3,7"),
        ("--document --page 2", "choose pages with --pages"),
        ("--document --region 0,0,9,9", "whole pages"),
        ("--document --format typst", "name the format with -o"),
        ("--document --verify", "text layer"),
        ("--document -o bad.pdf/", "not a folder"),
        ("--document -o a.pdf", "must end in"),
        ("--furniture", "only for --document"),
        ("--document --maths github -o a.tex", "only for Markdown"),
        ("--document --page-markers --json", "only for Markdown"),
        ("--document --json -o out/", "NAME.jsonl"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(cli, words, cause):
    status, _, err = cli("book.tif", *words.split())
    assert (status, cause in err) == (2, True)


def test_the_example_is_read_with_its_prose_and_its_maths(cli, notes):
    status, out, _ = cli("--document", notes, "--pages", "1")
    assert status == 0
    assert "has no elementary antiderivative" in out and "$a>0$" in out and r"\tag{1}" in out
    assert [Path(link).is_file() for link in links(out)] == [True]


def test_prose_gets_one_hint_and_a_formula_none(cli, notes, screenshot, png, formula, monkeypatch):
    Path("a.png").write_bytes(png)
    assert cli("a.png") == (0, formula + "\n", "")
    status, out, err = cli(notes, notes)
    assert (status, out, err.count("holds prose; to read that with its maths, use --document\n")) == (1, "\n\n", 1)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(screenshot)))
    assert "- holds prose" in cli("a.png", "-")[2]


def test_pdfs_share_a_worker_until_one_fails_and_none_outlasts_the_run(cli, notes, monkeypatch):
    started, start = [], pdf.Worker
    monkeypatch.setattr(pdf, "Worker", lambda kind: started.append(start(kind)) or started[-1])
    Path("cut.pdf").write_bytes(notes.read_bytes()[:200])
    status, out, _ = cli("--document", notes, notes, "cut.pdf", notes, "--json", "--threads", 1)
    before, after = out.split(next(line for line in out.splitlines(True) if "cut.pdf" in line))
    assert status == 1 and before == 2 * after != ""
    assert [worker.is_open for worker in started] == [False, False]


def test_a_language_is_passed_on_and_is_in_a_journal_only_if_given(cli, fake_pages):
    def header():
        return json.loads(next(Path("out").rglob("book.jsonl")).read_text().splitlines()[0])

    assert cli(*BOOK)[0] == 0 and "language" not in header()
    assert cli(*BOOK, "--language", "rus+eng")[0] == 0
    assert (fake_pages.language, header()["language"], fake_pages.read) == ("rus+eng", "rus+eng", [1, 2, 3] * 2)


@pytest.mark.parametrize(
    ("options", "message"), [(["--document"], "no language 'klingon'; it has"), ([], "only for --document")]
)
def test_a_language_that_cannot_be_used_is_refused_before_any_page_is_read(cli, fake_pages, options, message):
    status, _, err = cli(*options, "book.tif", "--language", "klingon")
    assert (status, fake_pages.read) == (2, []) and message in err
