import asyncio
import os
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters

from unrender.document.model.page import PageResult
from unrender.mcp_server import tools
from unrender.mcp_server.folder import Folder
from unrender.reader import load_recognizer


@pytest.fixture
def folder(tmp_path, png, tiff_of):
    (folder := tmp_path / "papers").joinpath("more").mkdir(parents=True)
    (folder / "more/a.png").write_bytes(png)
    (folder / "book.tif").write_bytes(tiff_of(3))
    return folder


@pytest.fixture
def server(folder, page_of, monkeypatch):
    """Page 3 of any document fails, and the others are those of `page_of`."""

    def read_opened(recognizer, opened, *_):
        return (PageResult.failed(3, "it is torn") if number == 3 else page_of(number) for number in opened.numbers)

    monkeypatch.setattr(tools, "read_opened", read_opened)
    return tools.create_server(Folder(folder), load_recognizer(), 1)


@pytest.fixture
def call(server):
    """Returns a tool's reply, or the text of its refusal."""

    async def ask(tool, arguments):
        async with Client(server) as client:
            result = await client.call_tool(tool, arguments)
        return result.content[0].text if result.is_error else result.structured_content

    return lambda tool, **arguments: asyncio.run(ask(tool, arguments))


def test_the_sdks_client_starts_the_command_and_reads_a_formula_and_a_page(folder, notes, formula):
    (folder / "notes.pdf").write_bytes(notes.read_bytes())
    words = ["-m", "unrender", "mcp", str(folder), "--threads", "1"]

    async def use():
        async with Client(StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))) as client:
            offered = (await client.list_tools()).tools
            assert len(offered) == 4 and all(tool.annotations.read_only_hint for tool in offered)
            read = await client.call_tool("read_formula", {"path": "more/a.png"})
            assert read.structured_content["latex"] == formula
            read = await client.call_tool("read_pages", {"path": "notes.pdf", "pages": "1"})
            assert read.structured_content["page_count"] == 2 and "$a>0$" in read.structured_content["markdown"]

    asyncio.run(use())


def test_pages_and_tables_come_with_what_is_doubtful_or_failed(call):
    reply = call("read_pages", path="book.tif", pages="2-")
    assert "Part 2" in reply["markdown"] and "Part 1" not in reply["markdown"]
    assert reply["doubtful_formulas"] == [{"page": 2, "latex": "y", "confidence": 0.2}]
    assert reply["warnings"] == ["page 3 could not be read: it is torn"]
    tables = call("read_tables", path="book.tif", pages="1-2")["tables"]
    assert [(table["page"], table["rows"]) for table in tables] == [(1, [["n", "$n^2$"]]), (2, [["n", "$n^2$"]])]


def test_nothing_is_listed_or_read_outside_the_folder(call, folder, png, formula):
    outside = folder.with_name("papers-private")
    outside.mkdir()
    for path in (outside / "b.png", folder / ".hidden.png", folder / "c.txt"):
        path.write_bytes(png)
    for name, target in {
        "out.png": outside / "b.png",
        "out": outside,
        "loop.png": "loop.png",
        "in.png": "more/a.png",
    }.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.png")
    assert call("list_files")["files"] == ["book.tif", "in.png", "more/a.png"]
    assert "no such subfolder" in call("list_files", subfolder="out")
    refusal = call("read_formula", path="missing.png")
    names = [str(outside / "b.png"), "../papers-private/b.png", "out.png", "out/b.png", "loop.png", "pipe.png"]
    for name in [*names, ".hidden.png", "c.txt", "more", "", "a\0.png", "a" * 4000 + ".png"]:
        assert call("read_formula", path=name) == refusal, name
    assert "no such picture" in refusal and "no such picture" in call("read_tables", path="out.png")
    assert call("read_formula", path=str(folder / "in.png"))["latex"] == formula


def test_limits_and_bad_input_are_named(call, cli, folder, monkeypatch):
    monkeypatch.setattr(tools, "MAX_PAGES", 2)
    monkeypatch.setattr(tools, "MAX_FILES", 1)
    assert "has 3 pages; choose at most 2" in call("read_pages", path="book.tif")
    assert "no page 9" in call("read_pages", path="book.tif", pages="9")
    assert "choose a page," in call("read_formula", path="book.tif")
    assert "four numbers" in call("read_formula", path="more/a.png", region=[1, 2])
    assert call("list_files") == {"files": ["book.tif"], "next_start": 1}
    assert call("list_files", start=1) == {"files": ["more/a.png"], "next_start": None}
    assert cli("mcp", folder / "book.tif") == (1, "", f"unrender: {folder / 'book.tif'} is not a folder\n")


def test_reading_ends_when_its_call_is_cancelled(server, monkeypatch):
    begun, ended = threading.Event(), threading.Event()

    def read_opened(recognizer, opened, threads, is_cancelled, language):
        begun.set()
        for _ in range(3000):
            if is_cancelled():
                ended.set()
            if ended.wait(0.01):
                break
        return []

    async def use():
        async with Client(server) as client:
            reading = asyncio.create_task(client.call_tool("read_pages", {"path": "book.tif"}))
            assert await asyncio.to_thread(begun.wait, 20)
            reading.cancel()
            assert await asyncio.to_thread(ended.wait, 20)

    monkeypatch.setattr(tools, "read_opened", read_opened)
    asyncio.run(use())
