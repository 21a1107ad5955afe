import multiprocessing
import shutil

import pypdfium2
import pytest

from unrender.cli import page_processes


@pytest.fixture
def folder(tmp_path, drawn_pdf, repository):
    """A PDF of seven pages, a picture, and two damaged files amid them."""
    (folder := tmp_path / "in").mkdir()
    book = pypdfium2.PdfDocument.new()
    for word in "one two three four five six seven".split():
        page = drawn_pdf(f"BT /F 11 Tf 50 300 Td (This is all that stands on leaf {word} of the book.) Tj ET")
        book.import_pages(pypdfium2.PdfDocument(page))
    book.save(folder / "b.pdf")
    (folder / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n cut off")
    (folder / "c.pdf").write_bytes(b"%PDF-1.4 cut off")
    shutil.copy(repository / "tests/documents/pages/web-answer.png", folder / "d.png")
    return folder


@pytest.fixture
def pools(monkeypatch):
    sizes, original = [], page_processes.map_in_processes
    monkeypatch.setattr(page_processes, "map_in_processes", lambda *given: sizes.append(given[3]) or original(*given))
    return sizes


def test_processes_write_what_one_thread_does(cli, folder, pools):
    files = sorted(folder.iterdir())
    alone = cli("--document", *files, "--json", "--threads", 1)
    assert not pools and alone[0] == 1 and "leaf seven" in alone[1] and alone[2].count("cut off") == 2
    assert cli("--document", *files, "--json", "--threads", 4) == alone
    assert pools == [2] and not multiprocessing.active_children()


def test_a_few_pages_start_no_process(cli, folder, pools):
    assert "leaf seven" in cli("--document", folder / "b.pdf", "--threads", 4)[1]
    assert not pools
